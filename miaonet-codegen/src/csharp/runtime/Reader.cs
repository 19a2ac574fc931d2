namespace Protocol
{
    using System;
    using System.Numerics;
    using System.Runtime.CompilerServices;
    using System.Runtime.InteropServices;

    /// <summary>Where a message is read. Its public members are for hooks, and the others for generated code.</summary>
    internal ref partial struct WireReader
    {
        private const int MemoryPerByte = 64;

        private readonly string label;
        private readonly bool isRegistry;
        private readonly ReadOnlySpan<byte> buffer;
        private int inputLength;
        private int position, bit, end;

        // Whether more input could not move the end.
        private bool isBounded;
        private Wire.Nesting nesting;
        private long spent;
        private Scope? scope;

        [MethodImpl(Wire.Inline)]
        internal WireReader(ReadOnlySpan<byte> bytes, string label, bool isRegistry = false)
        {
            this = default;
            buffer = bytes;
            inputLength = end = bytes.Length;
            this.label = label;
            this.isRegistry = isRegistry;
        }

        internal readonly ReadOnlySpan<byte> Buffer => buffer;
        internal readonly int Offset => position;
        internal readonly int Bit => bit;
        internal readonly int Left => end - position;
        internal readonly bool IsInflated => scope != null && scope.IsInflated;

        private WireException.Origin Origin => new WireException.Origin(scope ??= new Scope(), label, isRegistry);

        [MethodImpl(Wire.Inline)]
        internal void Need(int length, string name)
        {
            if (length > end - position) throw RanOut(length, name);
        }

        [MethodImpl(Wire.Inline)]
        internal int Take(int length, string name)
        {
            int at = position;
            if (length > end - at) throw RanOut(length, name);
            position = at + length;
            return at;
        }

        [MethodImpl(Wire.Inline)]
        internal int TakeRun(int length, string parts)
        {
            int at = position;
            if (length > end - at) throw RanOutInRun(length, parts);
            position = at + length;
            return at;
        }

        [MethodImpl(Wire.Inline)]
        internal int TakeItems(int count, int size, string name)
        {
            int at = position;
            if ((long)count * size > end - at) throw RanOutInItems(count, size, name);
            position = at + count * size;
            return at;
        }

        /// <summary>Bytes that were taken. With a constant length, reading them needs no more checks.</summary>
        [MethodImpl(Wire.Inline)]
        internal readonly ReadOnlySpan<byte> Run(int at, int length) => buffer.Slice(at, length);

        internal readonly byte[] Bytes(int at, int length) => buffer.Slice(at, length).ToArray();

        /// <summary>Fills <paramref name="list"/> with numbers of <paramref name="size"/> bytes.</summary>
        [MethodImpl(Wire.Inline)]
        internal readonly T[] Numbers<T>(int at, T[] list, int size, bool isBig) where T : struct
        {
            Span<byte> target = MemoryMarshal.AsBytes(new Span<T>(list));
            Wire.CopyNumbers(buffer.Slice(at, target.Length), target, size, isBig);
            return list;
        }

        internal void Seek(int at, int bits) => (position, bit) = (at, bits);

        [MethodImpl(Wire.Inline)]
        internal int Confine(int length, bool bounds, string name)
        {
            Need(length, name);
            int token = isBounded ? ~end : end;
            end = position + length;
            isBounded |= bounds;
            return token;
        }

        [MethodImpl(Wire.Inline)]
        internal void Release(int token, string name)
        {
            if (position != end) throw LeftOver(name);
            isBounded = token < 0;
            end = token < 0 ? ~token : token;
        }

        /// <summary>Gives back <paramref name="value"/> if it took all of the bytes.</summary>
        [MethodImpl(Wire.Inline)]
        internal T Whole<T>(T value) => position == end ? value : throw LeftOver("");

        /// <summary>A reader of other bytes that are a part of this message.</summary>
        internal WireReader Within(ReadOnlySpan<byte> bytes) => new WireReader(bytes, label, isRegistry)
        {
            inputLength = inputLength,
            isBounded = true,
            nesting = nesting.Copy(),
            spent = spent,
            scope = new Scope { IsInflated = IsInflated, Start = Placed(position) },
        };

        internal WireReader Enter(byte[] bytes, bool isInflated, int at)
        {
            WireReader outer = this;
            this = outer.Within(bytes);
            scope!.IsInflated |= isInflated;
            scope.Start = outer.Placed(at);
            return outer;
        }

        internal void Leave(WireReader outer)
        {
            outer.spent = spent;
            this = outer;
        }

        [MethodImpl(Wire.Inline)]
        internal void Descend(string name)
        {
            if (nesting.Descend() is string refusal) throw Fail(name, position, refusal);
        }

        internal void Ascend() => nesting.Ascend();
        internal int LimitDepth(int max) => nesting.Limit(max);
        internal void RestoreDepth(int token) => nesting.Restore(token);

        internal readonly int Allowance(long max) => (int)Math.Max(0, Math.Min(Unspent(max), Wire.LongestArray));

        [MethodImpl(Wire.Inline)]
        internal void Spend(long size, long max, string name)
        {
            spent += size;
            if (Unspent(max) < 0) throw Fail(name, position, "it takes more memory than the max_memory of {} allows", max);
        }

        private readonly long Unspent(long max) => max + (long)inputLength * MemoryPerByte - spent;

        internal readonly int Find(ReadOnlySpan<byte> bytes, int unit, int from) => Wire.Find(buffer.Slice(from, end - from), bytes, unit);
        internal readonly int Matching(ReadOnlySpan<byte> bytes, int at) => Wire.Matching(buffer.Slice(0, end), bytes, at);

        [MethodImpl(Wire.Inline)]
        internal int Bits(int width, bool isBig, string name)
        {
            int at = position, skip = bit, reach = skip + width;
            int word = end - at >= 4 ? Wire.I32Le(buffer, at) : LastBytes((reach + 7) >> 3, name);
            position = at + (reach >> 3);
            bit = reach & 7;
            return (isBig ? Wire.Swapped(word) >> (32 - reach) : word >> skip) & ((1 << width) - 1);
        }

        private int LastBytes(int length, string name)
        {
            Need(length, name);
            int word = 0;
            for (int i = 0; i < length; i++) word |= buffer[position + i] << (8 * i);
            return word;
        }

        internal byte[] Unaligned(int length, bool isBig, string name)
        {
            if (bit == 0) return Bytes(Take(length, name), length);
            Need(Math.Min(length, int.MaxValue - 1) + 1, name);
            var bytes = new byte[length];
            for (int i = 0; i < length; i++) bytes[i] = (byte)Bits(8, isBig, name);
            return bytes;
        }

        [MethodImpl(Wire.Inline)]
        internal int Varint32(int width, bool isBig, string name) => unchecked((int)Varint64(width, isBig, name));

        [MethodImpl(Wire.Inline)]
        internal long Varint64(int width, bool isBig, string name)
        {
            int at = position;
            if (width < 7 || at >= end || bit != 0 || buffer[at] >= 0x80) return LongVarint(width, isBig, name);
            position = at + 1;
            return buffer[at];
        }

        /// <summary>How many bytes too few are left for <paramref name="length"/>.</summary>
        internal readonly int Lacking(int length) => Math.Max(0, length - Left);

        /// <summary>One if the bytes end within a varint that could still be sound, and otherwise none.</summary>
        internal readonly int LackingOfVarint(int width)
        {
            if (Left >= (width + 6) / 7) return 0;
            foreach (byte group in buffer.Slice(position, Left))
            {
                if (group < 0x80) return 0;
            }
            return 1;
        }

        private long LongVarint(int width, bool isBig, string name)
        {
            ReadOnlySpan<byte> groups = bit == 0 ? buffer.Slice(position, Left) : default;
            long value = 0;
            for (int i = 0, shift = 0; i < groups.Length; i++, shift += 7)
            {
                int group = groups[i];
                if (Overflows(group, width - shift)) break;
                value |= (long)(group & 0x7f) << shift;
                if (group >= 0x80) continue;
                position += i + 1;
                return value;
            }
            return OddVarint(width, isBig, name);
        }

        /// <summary>One that starts within a byte, is cut short or is too large.</summary>
        private long OddVarint(int width, bool isBig, string name)
        {
            int start = position;
            long value = 0;
            for (int shift = 0; ; shift += 7)
            {
                int group = Group(width - shift, start, isBig, name);
                value |= (long)(group & 0x7f) << shift;
                if (group < 0x80) return value;
            }
        }

        internal BigInteger VarintBig(int width, bool isBig, string name)
        {
            int start = position;
            BigInteger value = 0;
            for (int shift = 0; ; shift += 7)
            {
                int group = Group(width - shift, start, isBig, name);
                value |= (BigInteger)(group & 0x7f) << shift;
                if (group < 0x80) return value;
            }
        }

        /// <summary>The next byte of a varint that has <paramref name="room"/> for that many more bits.</summary>
        [MethodImpl(Wire.Inline)]
        private int Group(int room, int start, bool isBig, string name)
        {
            int group = bit == 0 ? buffer[Take(1, name)] : Bits(8, isBig, name);
            return Overflows(group, room) ? throw Fail(name, start, "the varint overflows its type") : group;
        }

        [MethodImpl(Wire.Inline)]
        private static bool Overflows(int group, int room) => room <= 7 && group >> room != 0;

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

        [MethodImpl(Wire.Apart)]
        private WireException LeftOver(string name) =>
            Fail(name, position, Left == 1 ? "1 byte is left over" : "{} bytes are left over", Left);

        [MethodImpl(Wire.Apart)]
        private WireException RanOut(int length, string name)
        {
            if (isBounded) return Fail(name, position, "the value runs past the length declared for it");
            int needed = length - Left;
            return new WireException(Origin, name, position, $"the input ends at least {needed} byte{(needed == 1 ? "" : "s")} early", needed);
        }

        [MethodImpl(Wire.Apart)]
        private WireException RanOutInItems(int count, int size, string name)
        {
            int whole = Left / size;
            position += whole * size;
            return RanOut((int)Math.Min((long)(count - whole) * size, int.MaxValue), $"{name}[{whole}]");
        }

        [MethodImpl(Wire.Apart)]
        private WireException RanOutInRun(int length, string parts)
        {
            foreach (string part in parts.Split(','))
            {
                int space = part.LastIndexOf(' '), size = (int)Wire.Big(part.Substring(space + 1));
                if (size > Left) return RanOut(length, part.Substring(0, space));
                position += size;
                length -= size;
            }
            return RanOut(length, "");
        }

        /// <summary>What is known of the bytes at hand: the message's own, or those that a transform made.</summary>
        private sealed class Scope : Wire.Shared
        {
            internal bool IsInflated;

            // Where in the message the transformed field is.
            internal int? Start;
        }
    }
}
