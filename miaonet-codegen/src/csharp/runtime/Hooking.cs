namespace Protocol
{
    using System;
    using System.Runtime.InteropServices;

    // What a codec's hook may do. Each generated type adds `ReadFrom`, `WriteTo` and `ToBytes(ref w)`.
    internal ref partial struct WireReader
    {
        private const int CostOfALook = 16, DefaultMaxMemory = 16 << 20;

        /// <summary>How many bytes of the message have been read. Inside a transform, the message is what that gave.</summary>
        public readonly int Position => position;

        /// <summary>The bytes not read yet, up to the end of the enclosing region.</summary>
        public readonly ReadOnlySpan<byte> Peek() => buffer.Slice(position, Left);

        /// <summary>Takes that many bytes.</summary>
        public ReadOnlySpan<byte> ReadBytes(long length)
        {
            if (length < 0) throw Fail("", position, "{} gives no valid length", length);
            return buffer.Slice(Take((int)Math.Min(length, int.MaxValue), ""), (int)length);
        }

        /// <summary>Takes one byte.</summary>
        public byte ReadByte() => buffer[Take(1, "")];

        /// <summary>Reads an integer or a float, with its lowest byte first.</summary>
        public T ReadLittleEndian<T>() where T : unmanaged, IConvertible => ReadNumber<T>(false);

        /// <summary>Reads an integer or a float, with its highest byte first.</summary>
        public T ReadBigEndian<T>() where T : unmanaged, IConvertible => ReadNumber<T>(true);

        /// <summary>Reads a LEB128 number of up to 64 bits.</summary>
        public ulong ReadVarint() => unchecked((ulong)Varint64(64, false, ""));

        /// <summary>
        /// Bytes that have been read already. Each look counts its length, and 16 more, towards the message's
        /// memory, so even a loop of pointers ends.
        /// </summary>
        public ReadOnlySpan<byte> Earlier(long at, long length)
        {
            if (at < 0 || length < 0 || length > position - at) throw Fail("", position, "a pointer does not lead backwards");
            Spend(length + CostOfALook, DefaultMaxMemory, "");
            return buffer.Slice((int)at, (int)length);
        }

        /// <summary>The <typeparamref name="T"/> that all hooks share for this message. It starts anew where positions do.</summary>
        public T State<T>() where T : class, new() => (scope ??= new Scope()).Get<T>();

        /// <summary>Closes the container that a generated type counts as, and gives back its value.</summary>
        internal T Ascend<T>(T value)
        {
            Ascend();
            return value;
        }

        internal readonly long Spent => spent;

        /// <summary>Takes over what a reader of other bytes spent, and gives back its value.</summary>
        internal T Settle<T>(T value, long spentWithin)
        {
            spent = spentWithin;
            return value;
        }

        private T ReadNumber<T>(bool isBig) where T : unmanaged
        {
            Span<T> number = stackalloc T[1];
            Span<byte> bytes = MemoryMarshal.AsBytes(number);
            Wire.CopyNumbers(ReadBytes(bytes.Length), bytes, bytes.Length, isBig);
            return number[0];
        }
    }

    internal ref partial struct WireWriter
    {
        /// <summary>How many bytes of the message have been written. If a varint before here then outgrows one byte, encoding fails.</summary>
        public int Position => (scope ??= new Scope()).Positioned = position;

        /// <summary>Appends bytes.</summary>
        public void WriteBytes(ReadOnlySpan<byte> bytes) => bytes.CopyTo(Add(bytes.Length));

        /// <summary>Appends one byte.</summary>
        public void WriteByte(byte value) => Add(1)[0] = value;

        /// <summary>Appends an integer or a float, with its lowest byte first.</summary>
        public void WriteLittleEndian<T>(T number) where T : unmanaged, IConvertible => WriteNumber(number, false);

        /// <summary>Appends an integer or a float, with its highest byte first.</summary>
        public void WriteBigEndian<T>(T number) where T : unmanaged, IConvertible => WriteNumber(number, true);

        /// <summary>Appends a LEB128 number.</summary>
        public void WriteVarint(ulong number) => Varint64(unchecked((long)number), false);

        /// <summary>The <typeparamref name="T"/> that all hooks share for this message. It starts anew where positions do.</summary>
        public T State<T>() where T : class, new() => (scope ??= new Scope()).Get<T>();

        private void WriteNumber<T>(T number, bool isBig) where T : unmanaged
        {
            Span<byte> bytes = MemoryMarshal.AsBytes(stackalloc T[] { number });
            Wire.CopyNumbers(bytes, Add(bytes.Length), bytes.Length, isBig);
        }
    }
}
