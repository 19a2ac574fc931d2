namespace Protocol
{
    using System;
    using System.Buffers;
    using System.Collections.Generic;
    using System.Numerics;
    using System.Runtime.CompilerServices;
    using System.Runtime.InteropServices;

    /// <summary>Where a message is written. Its public members are for hooks, and the others for generated code.</summary>
    internal ref partial struct WireWriter
    {
        private readonly string label;
        private readonly bool isRegistry;

        // The caller's room at first, and a pooled array once that is outgrown.
        private Span<byte> buffer;
        private int position, bit;
        private Wire.Nesting nesting;
        private Scope? scope;

        // How many regions are open, and the innermost tail that says anything.
        private int level;
        private Tail tail;

        [MethodImpl(Wire.Inline)]
        internal WireWriter(Span<byte> room, string label, bool isRegistry = false)
        {
            this = default;
            buffer = room;
            level = 1;
            this.label = label;
            this.isRegistry = isRegistry;
        }

        internal readonly Span<byte> Buffer => buffer;
        internal readonly int Offset => position;
        internal readonly int Bit => bit;

        private WireException.Origin Origin => new WireException.Origin(scope ??= new Scope(), label, isRegistry);

        /// <summary>Ends the message, and hands it to the <paramref name="output"/> whose room it began in.</summary>
        [MethodImpl(Wire.Inline)]
        internal void Commit(IBufferWriter<byte> output)
        {
            if (tail.Level != 0) CloseTail("");
            if (scope?.Rented is null) output.Advance(position);
            else CopyOut(output);
        }

        private void CopyOut(IBufferWriter<byte> output)
        {
            // Asking for all of it at once lets the next such message be written in place.
            output.GetSpan(position);
            output.Write(buffer.Slice(0, position));
            scope?.GiveBack();
        }

        /// <summary>Ends the message, or the transformed bytes, and gives a copy.</summary>
        internal byte[] ToArray(string name = "")
        {
            CloseRegion(name);
            byte[] bytes = buffer.Slice(0, position).ToArray();
            scope?.GiveBack();
            return bytes;
        }

        [MethodImpl(Wire.Inline)]
        internal int Take(int length)
        {
            int at = position;
            if (length > buffer.Length - at) Grow(length);
            position = at + length;
            return at;
        }

        /// <summary>Bytes that were taken, until more are. With a constant length, storing them needs no more checks.</summary>
        [MethodImpl(Wire.Inline)]
        internal readonly Span<byte> Run(int at, int length) => buffer.Slice(at, length);

        [MethodImpl(Wire.Inline)]
        private Span<byte> Add(long length)
        {
            Reserve(length);
            Span<byte> added = buffer.Slice(position, (int)length);
            position += (int)length;
            return added;
        }

        [MethodImpl(Wire.Inline)]
        private void Reserve(long length)
        {
            if (length > buffer.Length - position) Grow(length);
        }

        [MethodImpl(Wire.Apart)]
        private void Grow(long length)
        {
            if (position + length > Wire.LongestArray) throw Fail("", position, "the message is too long for an array");
            long wanted = Math.Max(position + length, Math.Max(2L * buffer.Length, 4096));
            byte[] larger = ArrayPool<byte>.Shared.Rent((int)Math.Min(wanted, Wire.LongestArray));
            buffer.Slice(0, position + Math.Min(bit, 1)).CopyTo(larger);
            (scope ??= new Scope()).GiveBack();
            buffer = scope.Rented = larger;
        }

        [MethodImpl(Wire.Inline)]
        internal void Bytes(byte[] bytes) => new ReadOnlySpan<byte>(bytes).CopyTo(Add(bytes.Length));

        [MethodImpl(Wire.Inline)]
        internal void Numbers<T>(T[] list, int size, bool isBig) where T : struct
        {
            Span<byte> target = Add((long)list.Length * size);
            Wire.CopyNumbers(MemoryMarshal.AsBytes(new ReadOnlySpan<T>(list)), target, size, isBig);
        }

        internal void Repeat(byte[] bytes, int times)
        {
            Span<byte> added = Add((long)bytes.Length * times);
            if (bytes.Length == 1) added.Fill(bytes[0]);
            else for (int at = 0; at < added.Length; at += bytes.Length) bytes.CopyTo(added.Slice(at));
        }

        [MethodImpl(Wire.Inline)]
        internal void Bits(int bits, int width, bool isBig)
        {
            Reserve(4);
            int at = position, skip = bit, reach = skip + width;
            Span<byte> word = buffer.Slice(at, 4);
            if (isBig) Wire.I32Be(word, 0, (word[0] & (0xff00 >> skip)) << 24 | bits << (32 - reach));
            else Wire.I32Le(word, 0, word[0] & ((1 << skip) - 1) | bits << skip);
            position = at + (reach >> 3);
            bit = reach & 7;
        }

        internal void Unaligned(byte[] bytes, bool isBig)
        {
            if (bit == 0) Bytes(bytes);
            else foreach (byte each in bytes) Bits(each, 8, isBig);
        }

        internal readonly void FillBits(int at, int skip, int bits, int width, bool isBig)
        {
            at += skip >> 3;
            skip &= 7;
            int reach = skip + width, word = isBig ? Wire.Swapped(bits << (32 - reach)) : bits << skip;
            for (int i = 0; 8 * i < reach; i++) buffer[at + i] |= Wire.Low(word >> (8 * i));
        }

        [MethodImpl(Wire.Inline)]
        internal void Varint32(int bits, bool isBig) => Varint64(unchecked((uint)bits), isBig);

        [MethodImpl(Wire.Inline)]
        internal void Varint64(long bits, bool isBig)
        {
            int at = position;
            if (unchecked((ulong)bits) >= 0x80 || bit != 0 || at >= buffer.Length)
            {
                LongVarint(bits, isBig);
                return;
            }
            buffer[at] = (byte)bits;
            position = at + 1;
        }

        private void LongVarint(long bits, bool isBig)
        {
            Reserve(Wire.LongestVarint);
            if (bit == 0)
            {
                position += Wire.Varint(buffer.Slice(position, Wire.LongestVarint), bits);
                return;
            }
            ulong rest = unchecked((ulong)bits);
            for (; rest >= 0x80; rest >>= 7) Bits((int)(rest & 0x7f) | 0x80, 8, isBig);
            Bits((int)rest, 8, isBig);
        }

        internal void VarintBig(BigInteger bits, bool isBig)
        {
            for (; bits >= 0x80; bits >>= 7) Bits((int)(bits & 0x7f) | 0x80, 8, isBig);
            Bits((int)bits, 8, isBig);
        }

        [MethodImpl(Wire.Inline)]
        internal int FillVarint(int at, int bits, string name)
        {
            if (unchecked((uint)bits) >= 0x80) return FillLongVarint(at, unchecked((uint)bits), name);
            buffer[at] = (byte)bits;
            return 0;
        }

        private int FillLongVarint(int at, long bits, string name)
        {
            Span<byte> bytes = stackalloc byte[Wire.LongestVarint];
            bytes = bytes.Slice(0, Wire.Varint(bytes, bits));
            Widen(at, bytes.Length - 1, name);
            bytes.CopyTo(buffer.Slice(at));
            return bytes.Length - 1;
        }

        internal int Fill(int at, byte[] bytes, string name)
        {
            if (bytes.Length != 1) Widen(at, bytes.Length - 1, name);
            bytes.CopyTo(buffer.Slice(at));
            return bytes.Length - 1;
        }

        internal int FillUnaligned(int at, int skip, byte[] bytes, bool isBig, string name)
        {
            int growth = bytes.Length - 1;
            if (growth != 0) Widen(at, growth, name);
            buffer.Slice(at + 1, growth).Clear();
            for (int i = 0; i <= growth; i++) FillBits(at + i, skip, bytes[i], 8, isBig);
            return growth;
        }

        private void Widen(int at, int growth, string name)
        {
            if (scope != null && scope.Positioned > at)
            {
                throw Fail(name, position, "a hook took its position, and then a prefix before it grew: give that prefix a fixed width");
            }
            Reserve(growth + 1);
            buffer.Slice(at + 1, position + Math.Min(bit, 1) - at - 1).CopyTo(buffer.Slice(at + 1 + growth));
            position += growth;
            if (tail.HasSeal && tail.Seal > at) tail.Seal += growth;
            if (tail.TerminatorEnd > at) tail.TerminatorEnd += growth;
        }

        internal readonly int Find(ReadOnlySpan<byte> bytes, int unit, int from) => Wire.Find(buffer.Slice(from, position - from), bytes, unit);
        internal readonly int Matching(ReadOnlySpan<byte> bytes, int at) => Wire.Matching(buffer.Slice(0, position), bytes, at);

        [MethodImpl(Wire.Inline)]
        internal void Descend(string name)
        {
            if (nesting.Descend() is string refusal) throw Fail(name, position, refusal);
        }

        internal void Ascend() => nesting.Ascend();
        internal int LimitDepth(int max) => nesting.Limit(max);
        internal void RestoreDepth(int token) => nesting.Restore(token);

        /// <summary>A writer of other bytes that are a part of this message. It starts in the room that is left here.</summary>
        internal WireWriter Within() => new WireWriter(buffer.Slice(position + Math.Min(bit, 1)), label, isRegistry)
        {
            nesting = nesting.Copy(),
            scope = new Scope { Start = Placed(position) },
        };

        internal WireWriter Enter()
        {
            WireWriter outer = this;
            this = outer.Within();
            return outer;
        }

        internal byte[] Leave(WireWriter outer, string name)
        {
            byte[] bytes = ToArray(name);
            this = outer;
            return bytes;
        }

        [MethodImpl(Wire.Apart)]
        internal WireException Fail(string name, int at, string reason) => new WireException(Origin, name, Placed(at), reason, 0);

        [MethodImpl(Wire.Apart)]
        internal WireException Fail(string name, int at, string reason, long number) => Fail(name, at, Wire.Filled(reason, number));

        [MethodImpl(Wire.Apart)]
        internal WireException Fail(string name, int at, string reason, BigInteger number) => Fail(name, at, Wire.Filled(reason, number));

        /// <summary>See <see cref="WireException.PassesThrough"/>.</summary>
        [MethodImpl(Wire.Apart)]
        internal bool Label(WireException error, string field, params int[] indexes) =>
            error.PassesThrough(Origin, Placed(position), field, indexes);

        private readonly int Placed(int at) => scope?.Start ?? at;

        /// <summary>What few messages need, for the bytes at hand: the message's own, or those for a transform.</summary>
        private sealed class Scope : Wire.Shared
        {
            internal byte[]? Rented;
            internal Stack<Tail>? OuterTails;

            // The latest position that a hook asked for.
            internal int Positioned { get; set; }

            // Where in the message the transformed field is.
            internal int? Start;

            internal void GiveBack()
            {
                if (Rented != null) ArrayPool<byte>.Shared.Return(Rented);
                Rented = null;
            }
        }
    }
}
