namespace Protocol
{
    using System;
    using System.Buffers.Binary;
    using System.Globalization;
    using System.Net;
    using System.Net.Sockets;
    using System.Numerics;
    using System.Runtime.CompilerServices;
    using System.Runtime.InteropServices;
#if NET8_0_OR_GREATER
    using System.Runtime.Intrinsics;
#endif

    // Numbers and addresses, to and from bytes.
    internal static partial class Wire
    {
        [MethodImpl(Inline)] internal static byte U8(ReadOnlySpan<byte> b, int at) => b[at];
        [MethodImpl(Inline)] internal static sbyte I8(ReadOnlySpan<byte> b, int at) => unchecked((sbyte)b[at]);
        [MethodImpl(Inline)] internal static void I8(Span<byte> b, int at, int value) => b[at] = unchecked((byte)value);

#if NET8_0_OR_GREATER
        [MethodImpl(Inline)] internal static ushort U16Le(ReadOnlySpan<byte> b, int at) => BinaryPrimitives.ReadUInt16LittleEndian(b.Slice(at, 2));
        [MethodImpl(Inline)] internal static ushort U16Be(ReadOnlySpan<byte> b, int at) => BinaryPrimitives.ReadUInt16BigEndian(b.Slice(at, 2));
        [MethodImpl(Inline)] internal static int I32Le(ReadOnlySpan<byte> b, int at) => BinaryPrimitives.ReadInt32LittleEndian(b.Slice(at, 4));
        [MethodImpl(Inline)] internal static int I32Be(ReadOnlySpan<byte> b, int at) => BinaryPrimitives.ReadInt32BigEndian(b.Slice(at, 4));
        [MethodImpl(Inline)] internal static long I64Le(ReadOnlySpan<byte> b, int at) => BinaryPrimitives.ReadInt64LittleEndian(b.Slice(at, 8));
        [MethodImpl(Inline)] internal static long I64Be(ReadOnlySpan<byte> b, int at) => BinaryPrimitives.ReadInt64BigEndian(b.Slice(at, 8));
        [MethodImpl(Inline)] internal static float F32Le(ReadOnlySpan<byte> b, int at) => BinaryPrimitives.ReadSingleLittleEndian(b.Slice(at, 4));

        [MethodImpl(Inline)] internal static void I16Le(Span<byte> b, int at, int value) => BinaryPrimitives.WriteInt16LittleEndian(b.Slice(at, 2), unchecked((short)value));
        [MethodImpl(Inline)] internal static void I16Be(Span<byte> b, int at, int value) => BinaryPrimitives.WriteInt16BigEndian(b.Slice(at, 2), unchecked((short)value));
        [MethodImpl(Inline)] internal static void I32Le(Span<byte> b, int at, int value) => BinaryPrimitives.WriteInt32LittleEndian(b.Slice(at, 4), value);
        [MethodImpl(Inline)] internal static void I32Be(Span<byte> b, int at, int value) => BinaryPrimitives.WriteInt32BigEndian(b.Slice(at, 4), value);
        [MethodImpl(Inline)] internal static void I64Le(Span<byte> b, int at, long value) => BinaryPrimitives.WriteInt64LittleEndian(b.Slice(at, 8), value);
        [MethodImpl(Inline)] internal static void I64Be(Span<byte> b, int at, long value) => BinaryPrimitives.WriteInt64BigEndian(b.Slice(at, 8), value);
        [MethodImpl(Inline)] internal static void F32Le(Span<byte> b, int at, float value) => BinaryPrimitives.WriteSingleLittleEndian(b.Slice(at, 4), value);
#else
        // On Mono, a slice costs more than indexing each byte.
        [MethodImpl(Inline)] internal static ushort U16Le(ReadOnlySpan<byte> b, int at) => (ushort)(b[at] | b[at + 1] << 8);
        [MethodImpl(Inline)] internal static ushort U16Be(ReadOnlySpan<byte> b, int at) => (ushort)(b[at] << 8 | b[at + 1]);
        [MethodImpl(Inline)] internal static int I32Le(ReadOnlySpan<byte> b, int at) => b[at] | b[at + 1] << 8 | b[at + 2] << 16 | b[at + 3] << 24;
        [MethodImpl(Inline)] internal static int I32Be(ReadOnlySpan<byte> b, int at) => b[at] << 24 | b[at + 1] << 16 | b[at + 2] << 8 | b[at + 3];
        [MethodImpl(Inline)] internal static long I64Le(ReadOnlySpan<byte> b, int at) => U32Le(b, at) | (long)I32Le(b, at + 4) << 32;
        [MethodImpl(Inline)] internal static long I64Be(ReadOnlySpan<byte> b, int at) => (long)I32Be(b, at) << 32 | U32Be(b, at + 4);
        [MethodImpl(Inline)] internal static float F32Le(ReadOnlySpan<byte> b, int at) => FloatOf(I32Le(b, at));

        [MethodImpl(Inline)] internal static void I16Le(Span<byte> b, int at, int value) { b[at] = Low(value); b[at + 1] = Low(value >> 8); }
        [MethodImpl(Inline)] internal static void I16Be(Span<byte> b, int at, int value) { b[at] = Low(value >> 8); b[at + 1] = Low(value); }
        [MethodImpl(Inline)] internal static void I32Le(Span<byte> b, int at, int value) { b[at] = Low(value); b[at + 1] = Low(value >> 8); b[at + 2] = Low(value >> 16); b[at + 3] = Low(value >> 24); }
        [MethodImpl(Inline)] internal static void I32Be(Span<byte> b, int at, int value) { b[at] = Low(value >> 24); b[at + 1] = Low(value >> 16); b[at + 2] = Low(value >> 8); b[at + 3] = Low(value); }
        [MethodImpl(Inline)] internal static void I64Le(Span<byte> b, int at, long value) { I32Le(b, at, unchecked((int)value)); I32Le(b, at + 4, (int)(value >> 32)); }
        [MethodImpl(Inline)] internal static void I64Be(Span<byte> b, int at, long value) { I32Be(b, at, (int)(value >> 32)); I32Be(b, at + 4, unchecked((int)value)); }
        [MethodImpl(Inline)] internal static void F32Le(Span<byte> b, int at, float value) => I32Le(b, at, BitsOf(value));
#endif

        [MethodImpl(Inline)] internal static short I16Le(ReadOnlySpan<byte> b, int at) => unchecked((short)U16Le(b, at));
        [MethodImpl(Inline)] internal static short I16Be(ReadOnlySpan<byte> b, int at) => unchecked((short)U16Be(b, at));
        [MethodImpl(Inline)] internal static uint U32Le(ReadOnlySpan<byte> b, int at) => unchecked((uint)I32Le(b, at));
        [MethodImpl(Inline)] internal static uint U32Be(ReadOnlySpan<byte> b, int at) => unchecked((uint)I32Be(b, at));
        [MethodImpl(Inline)] internal static ulong U64Le(ReadOnlySpan<byte> b, int at) => unchecked((ulong)I64Le(b, at));
        [MethodImpl(Inline)] internal static ulong U64Be(ReadOnlySpan<byte> b, int at) => unchecked((ulong)I64Be(b, at));
        [MethodImpl(Inline)] internal static float F32Be(ReadOnlySpan<byte> b, int at) => FloatOf(I32Be(b, at));
        [MethodImpl(Inline)] internal static double F64Le(ReadOnlySpan<byte> b, int at) => FloatOf(I64Le(b, at));
        [MethodImpl(Inline)] internal static double F64Be(ReadOnlySpan<byte> b, int at) => FloatOf(I64Be(b, at));

        [MethodImpl(Inline)] internal static void F32Be(Span<byte> b, int at, float value) => I32Be(b, at, BitsOf(value));
        [MethodImpl(Inline)] internal static void F64Le(Span<byte> b, int at, double value) => I64Le(b, at, BitsOf(value));
        [MethodImpl(Inline)] internal static void F64Be(Span<byte> b, int at, double value) => I64Be(b, at, BitsOf(value));

        [MethodImpl(Inline)] internal static int BitsOf(float value) => BitConverter.SingleToInt32Bits(value);
        [MethodImpl(Inline)] internal static long BitsOf(double value) => BitConverter.DoubleToInt64Bits(value);
        [MethodImpl(Inline)] internal static float FloatOf(int bits) => BitConverter.Int32BitsToSingle(bits);
        [MethodImpl(Inline)] internal static double FloatOf(long bits) => BitConverter.Int64BitsToDouble(bits);
        [MethodImpl(Inline)] internal static byte Low(int value) => unchecked((byte)value);
        [MethodImpl(Inline)] internal static int Capped(long size) => size > int.MaxValue ? int.MaxValue : (int)size;

        /// <summary>Copies numbers of <paramref name="size"/> bytes between this machine's byte order and the given one.</summary>
        [MethodImpl(Inline)]
        internal static void CopyNumbers(ReadOnlySpan<byte> from, Span<byte> to, int size, bool isBig)
        {
            if (size == 1 || isBig != BitConverter.IsLittleEndian)
            {
                from.CopyTo(to);
                return;
            }
            int at = 0;
#if NET8_0_OR_GREATER
            if (Vector128.IsHardwareAccelerated)
            {
                for (; at <= from.Length - 16; at += 16) Reversed(Vector128.Create(from.Slice(at, 16)), size).CopyTo(to.Slice(at, 16));
            }
#endif
            for (; at < from.Length; at += size)
            {
                if (size == 2) I16Be(to, at, U16Le(from, at));
                else if (size == 4) I32Be(to, at, I32Le(from, at));
                else I64Be(to, at, I64Le(from, at));
            }
        }

#if NET8_0_OR_GREATER
        [MethodImpl(Inline)]
        private static Vector128<byte> Reversed(Vector128<byte> block, int size)
        {
            if (size == 2) return Vector128.Shuffle(block, Vector128.Create((byte)1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14));
            if (size == 4) return Vector128.Shuffle(block, Vector128.Create((byte)3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
            return Vector128.Shuffle(block, Vector128.Create((byte)7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8));
        }
#endif

        internal static BigInteger Big(string digits) => BigInteger.Parse(digits, CultureInfo.InvariantCulture);

#if NET8_0_OR_GREATER
        internal static long LowBits(BigInteger value) => long.CreateTruncating(value);
#else
        internal static long LowBits(BigInteger value) => unchecked((long)(ulong)(value & ulong.MaxValue));
#endif

        // The casts truncate or round twice, so these keep enough bits to round once, with any others in the lowest.
        internal static double ToDouble(BigInteger value) => Narrowed(value, 62, out double scale) * scale;

        internal static float ToSingle(BigInteger value) => (float)(Narrowed(value, 52, out double scale) * scale);

        private static long Narrowed(BigInteger value, int bits, out double scale)
        {
            BigInteger rest = BigInteger.Abs(value);
            long dropped = 0;
            for (scale = 1; rest >= 1L << bits; rest >>= 1, scale *= 2) dropped |= rest.IsEven ? 0L : 1L;
            return value.Sign * ((long)rest | dropped);
        }

        internal static IPAddress Ip(ReadOnlySpan<byte> octets) => new IPAddress(octets);

        internal static bool IsIpv4(IPAddress address) => address.AddressFamily == AddressFamily.InterNetwork;

        internal static bool IsIpv6(IPAddress address) => address.AddressFamily == AddressFamily.InterNetworkV6 && address.ScopeId == 0;

        internal static Guid Uuid(ReadOnlySpan<byte> b) =>
            new Guid(I32Be(b, 0), I16Be(b, 4), I16Be(b, 6), b[8], b[9], b[10], b[11], b[12], b[13], b[14], b[15]);

        internal static byte[] Octets(Guid uuid)
        {
            // The first three groups come in little-endian order.
            byte[] b = uuid.ToByteArray();
            I32Be(b, 0, I32Le(b, 0));
            I16Be(b, 4, U16Le(b, 4));
            I16Be(b, 6, U16Le(b, 6));
            return b;
        }
    }
}
