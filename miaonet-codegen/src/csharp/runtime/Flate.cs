namespace Protocol
{
    using System;
    using System.IO;
    using System.IO.Compression;

    // DEFLATE, bare and in the envelopes of RFC 1950 and RFC 1952.
    internal ref partial struct WireReader
    {
        internal byte[] Deflate(ReadOnlySpan<byte> stored, int limit, string name)
        {
            var inflater = new Wire.Inflater(stored, limit);
            return Inflated(inflater.TakeBlocks(), inflater, "invalid DEFLATE", name);
        }

        internal byte[] Zlib(ReadOnlySpan<byte> stored, int limit, string name)
        {
            const int Dictionary = 0x20;

            var inflater = new Wire.Inflater(stored, limit);
            bool isSound = inflater.Take(2, out var head)
                && (head[0] & 0x8f) == 8 && (head[1] & Dictionary) == 0 && Wire.U16Be(head, 0) % 31 == 0
                && inflater.TakeBlocks()
                && inflater.Take(4, out var sum) && Wire.U32Be(sum, 0) == Wire.Adler32(inflater.Output);
            return Inflated(isSound, inflater, "invalid zlib", name);
        }

        internal byte[] Gzip(ReadOnlySpan<byte> stored, int limit, string name)
        {
            var inflater = new Wire.Inflater(stored, limit);
            bool isSound;
            do
            {
                int start = inflater.Output.Length;
                isSound = TakeGzipHeader(ref inflater) && inflater.TakeBlocks() && inflater.Take(8, out var foot)
                    && Wire.U32Le(foot, 0) == Wire.GzipSum.Crc.Of(inflater.Output.Slice(start))
                    && Wire.I32Le(foot, 4) == inflater.Output.Length - start;
            }
            while (isSound && !inflater.Rest.IsEmpty);
            return Inflated(isSound, inflater, "invalid gzip", name);
        }

        private static bool TakeGzipHeader(ref Wire.Inflater input)
        {
            const int HasSum = 2, HasExtra = 4, HasName = 8, HasComment = 16, Reserved = 0xe0;

            ReadOnlySpan<byte> start = input.Rest;
            if (!input.Take(10, out var head) || Wire.U16Be(head, 0) != 0x1f8b || head[2] != 8) return false;
            int flags = head[3];
            if ((flags & Reserved) != 0) return false;
            if ((flags & HasExtra) != 0 && !(input.Take(2, out var size) && input.Take(Wire.U16Le(size, 0), out _))) return false;
            for (int flag = HasName; flag <= HasComment; flag *= 2)
            {
                if ((flags & flag) != 0 && !(input.Rest.IndexOf((byte)0) is >= 0 and int zero && input.Take(zero + 1, out _))) return false;
            }
            ReadOnlySpan<byte> header = start.Slice(0, start.Length - input.Rest.Length);
            return (flags & HasSum) == 0 || input.Take(2, out var sum) && Wire.U16Le(sum, 0) == (Wire.GzipSum.Crc.Of(header) & 0xffff);
        }

        private byte[] Inflated(bool isSound, Wire.Inflater inflater, string refusal, string name)
        {
            if (isSound && inflater.Rest.IsEmpty) return inflater.Output.ToArray();
            throw Fail(name, position, inflater.IsOverLimit ? "it inflates to more than max_memory allows" : refusal);
        }
    }

    internal ref partial struct WireWriter
    {
        internal readonly byte[] Deflate(byte[] plain, string name) => Wire.Deflated(default, plain, 0);

        internal readonly byte[] Zlib(byte[] plain, string name)
        {
            byte[] stored = Wire.Deflated(new byte[] { 0x78, 0x9c }, plain, 4);
            Wire.I32Be(stored, stored.Length - 4, unchecked((int)Wire.Adler32(plain)));
            return stored;
        }

        internal readonly byte[] Gzip(byte[] plain, string name)
        {
            byte[] stored = Wire.Deflated(new byte[] { 0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff }, plain, 8);
            Wire.I32Le(stored, stored.Length - 8, unchecked((int)Wire.GzipSum.Crc.Of(plain)));
            Wire.I32Le(stored, stored.Length - 4, plain.Length);
            return stored;
        }
    }

    internal static partial class Wire
    {
        /// <summary>The header, the compressed bytes, and room for a footer.</summary>
        internal static byte[] Deflated(ReadOnlySpan<byte> header, byte[] plain, int footer)
        {
            var stored = new MemoryStream();
            stored.Write(header);
            if (plain.Length == 0)
            {
                // An empty last block, where the library would write nothing.
                stored.Write(new byte[] { 3, 0 }, 0, 2);
            }
            else
            {
                using var deflater = new DeflateStream(stored, CompressionMode.Compress, leaveOpen: true);
                deflater.Write(plain, 0, plain.Length);
            }
            stored.SetLength(stored.Length + footer);
            return stored.ToArray();
        }

        internal static uint Adler32(ReadOnlySpan<byte> bytes)
        {
            const int Modulus = 65521, WithoutOverflow = 1 << 20;

            long low = 1, high = 0;
            while (!bytes.IsEmpty)
            {
                ReadOnlySpan<byte> block = bytes.Slice(0, Math.Min(bytes.Length, WithoutOverflow));
                foreach (byte each in block) high += low += each;
                (low, high) = (low % Modulus, high % Modulus);
                bytes = bytes.Slice(block.Length);
            }
            return (uint)(high << 16 | low);
        }

        internal static class GzipSum
        {
            internal static readonly Crc Crc = new Crc(32, 0x04c11db7, uint.MaxValue, true, true, uint.MaxValue);
        }
    }
}
