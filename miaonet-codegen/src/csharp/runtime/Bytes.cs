namespace Protocol
{
    using System;
    using System.Buffers.Binary;
    using System.Runtime.CompilerServices;

    // Searching and summing bytes. A sum's hole lies in its range, and counts as zeros.
    internal static partial class Wire
    {
        internal const int LongestArray = 0x7fffffc7, LongestVarint = 10;

        [MethodImpl(Inline)]
        internal static int Swapped(int word) => BinaryPrimitives.ReverseEndianness(word);

        /// <summary>Stores LEB128 of unsigned <paramref name="bits"/>, and gives its length.</summary>
        [MethodImpl(Inline)]
        internal static int Varint(Span<byte> to, long bits)
        {
            int length = 0;
            ulong rest = unchecked((ulong)bits);
            for (; rest >= 0x80; rest >>= 7) to[length++] = unchecked((byte)(rest | 0x80));
            to[length] = (byte)rest;
            return length + 1;
        }

        internal static int Find(ReadOnlySpan<byte> within, ReadOnlySpan<byte> bytes, int unit)
        {
            if (unit == 1) return bytes.Length == 1 ? within.IndexOf(bytes[0]) : within.IndexOf(bytes);
            for (int at = 0; at <= within.Length - bytes.Length; at += unit)
            {
                if (Matching(within, bytes, at) == bytes.Length) return at;
            }
            return -1;
        }

        [MethodImpl(Inline)]
        internal static int Matching(ReadOnlySpan<byte> within, ReadOnlySpan<byte> bytes, int at)
        {
            int count = 0, most = Math.Min(bytes.Length, within.Length - at);
            while (count < most && within[at + count] == bytes[count]) count++;
            return count;
        }

        internal static int Trim(ReadOnlySpan<byte> b, ReadOnlySpan<byte> unit, int from, int to)
        {
            while (to - from >= unit.Length && Matching(b, unit, to - unit.Length) == unit.Length) to -= unit.Length;
            return to;
        }

        internal static int InternetSum(ReadOnlySpan<byte> b, int from, int to, int hole, int holeLength)
        {
            // Carries wrap around, so little-endian words of any even width give the sum, with its bytes swapped.
            if (holeLength == 0) hole = to;
            int after = hole + holeLength;
            long sum = Words(b.Slice(from, hole - from)) + (Words(b.Slice(after, to - after)) << 8 * ((after - from) & 1));
            return ~Swapped(Folded(sum)) >> 16 & 0xffff;
        }

        private static long Words(ReadOnlySpan<byte> b)
        {
            long sum = 0;
            int at = 0;
            for (; at <= b.Length - 8; at += 8)
            {
                long pair = I64Le(b, at);
                sum += (pair & uint.MaxValue) + (pair >> 32 & uint.MaxValue);
            }
            for (; at < b.Length; at++) sum += b[at] << 8 * (at & 1);
            return Folded(sum);
        }

        private static int Folded(long sum)
        {
            while (sum > 0xffff) sum = (sum & 0xffff) + (sum >> 16);
            return (int)sum;
        }

        internal static long AddSum(ReadOnlySpan<byte> b, int from, int to, int hole, int holeLength)
        {
            long sum = 0;
            foreach (byte each in b.Slice(from, to - from)) sum += each;
            for (int i = 0; i < holeLength; i++) sum -= b[hole + i];
            return sum;
        }

        internal static int XorSum(ReadOnlySpan<byte> b, int from, int to, int hole, int holeLength)
        {
            int sum = 0;
            foreach (byte each in b.Slice(from, to - from)) sum ^= each;
            for (int i = 0; i < holeLength; i++) sum ^= b[hole + i];
            return sum;
        }

        internal static int Crc32(ReadOnlySpan<byte> b, Crc crc, int from, int to, int hole, int holeLength) =>
            unchecked((int)Crc64(b, crc, from, to, hole, holeLength));

        internal static long Crc64(ReadOnlySpan<byte> b, Crc crc, int from, int to, int hole, int holeLength)
        {
            if (holeLength == 0) hole = to;
            return unchecked((long)crc.Of(b.Slice(from, hole - from), holeLength, b.Slice(hole + holeLength, to - hole - holeLength)));
        }

        internal static byte[] Covered(ReadOnlySpan<byte> b, int from, int to, int hole, int holeLength)
        {
            byte[] copy = b.Slice(from, to - from).ToArray();
            if (holeLength > 0) copy.AsSpan(hole - from, holeLength).Clear();
            return copy;
        }
    }
}
