namespace Protocol
{
    using System;

    // The transforms that escape, mask or trim bytes.
    internal ref partial struct WireReader
    {
        internal byte[] Cobs(ReadOnlySpan<byte> stored, string name)
        {
            if (stored.IsEmpty || stored.IndexOf((byte)0) >= 0) throw Fail(name, position, "invalid COBS");
            var plain = new byte[stored.Length - 1];
            int length = 0;
            for (int at = 0; at < stored.Length;)
            {
                int code = stored[at];
                if (code > stored.Length - at) throw Fail(name, position, "invalid COBS");
                stored.Slice(at + 1, code - 1).CopyTo(plain.AsSpan(length));
                at += code;
                length += code == 0xff || at == stored.Length ? code - 1 : code;
            }
            return Wire.Cut(plain, length);
        }

        internal byte[] Slip(ReadOnlySpan<byte> stored, string name)
        {
            var plain = new byte[stored.Length];
            int length = 0;
            for (int at = 0; at < stored.Length; at++)
            {
                byte next = stored[at];
                if (next == Wire.SlipEnd) throw Fail(name, position, "invalid SLIP");
                if (next == Wire.SlipEscape)
                {
                    int escaped = ++at < stored.Length ? stored[at] : 0;
                    if (escaped == Wire.SlipEscapedEnd) next = Wire.SlipEnd;
                    else if (escaped != Wire.SlipEscapedEscape) throw Fail(name, position, "invalid SLIP");
                }
                plain[length++] = next;
            }
            return Wire.Cut(plain, length);
        }

        internal readonly byte[] Xor(ReadOnlySpan<byte> stored, byte[] key, string name) => Wire.Xor(stored, key);

        internal byte[] TrimZeros(ReadOnlySpan<byte> stored, int zeros, string name)
        {
            if (stored.IsEmpty) throw Fail(name, position, "invalid trimmed data, which keeps a byte");
            var plain = new byte[stored.Length + zeros];
            stored.CopyTo(plain);
            return plain;
        }
    }

    internal ref partial struct WireWriter
    {
        internal readonly byte[] Cobs(byte[] plain, string name)
        {
            const int LongestBlock = 254;

            var stored = new byte[plain.Length + plain.Length / LongestBlock + 1];
            int length = 0;
            for (int at = 0; ;)
            {
                ReadOnlySpan<byte> block = plain.AsSpan(at, Math.Min(LongestBlock, plain.Length - at));
                int zero = block.IndexOf((byte)0);
                if (zero >= 0) block = block.Slice(0, zero);
                stored[length] = (byte)(block.Length + 1);
                block.CopyTo(stored.AsSpan(length + 1));
                length += block.Length + 1;
                at += zero >= 0 ? zero + 1 : block.Length;
                if (zero < 0 && at == plain.Length) return Wire.Cut(stored, length);
            }
        }

        internal readonly byte[] Slip(byte[] plain, string name)
        {
            int length = plain.Length;
            foreach (byte next in plain) length += next == Wire.SlipEnd || next == Wire.SlipEscape ? 1 : 0;
            var stored = new byte[length];
            int at = 0;
            foreach (byte next in plain)
            {
                if (next == Wire.SlipEnd || next == Wire.SlipEscape) stored[at++] = Wire.SlipEscape;
                stored[at++] = next == Wire.SlipEnd ? Wire.SlipEscapedEnd : next == Wire.SlipEscape ? Wire.SlipEscapedEscape : next;
            }
            return stored;
        }

        internal byte[] Xor(byte[] plain, byte[] key, string name) =>
            key.Length > 0 ? Wire.Xor(plain, key) : throw Fail(name, position, "the key is empty");

        internal byte[] TrimZeros(byte[] plain, int most, string name)
        {
            if (plain.Length == 0) throw Fail(name, position, "the value takes no bytes, so it cannot be trimmed");
            int length = plain.Length;
            while (length > 1 && plain.Length - length < most && plain[length - 1] == 0) length--;
            return Wire.Cut(plain, length);
        }
    }

    internal static partial class Wire
    {
        internal const byte SlipEnd = 0xc0, SlipEscape = 0xdb, SlipEscapedEnd = 0xdc, SlipEscapedEscape = 0xdd;

        internal static byte[] Xor(ReadOnlySpan<byte> bytes, byte[] key)
        {
            byte[] masked = bytes.ToArray();
            for (int at = 0, k = 0; at < masked.Length; at++)
            {
                masked[at] ^= key[k];
                if (++k == key.Length) k = 0;
            }
            return masked;
        }

        internal static byte[] Cut(byte[] bytes, int length) => length == bytes.Length ? bytes : bytes.AsSpan(0, length).ToArray();
    }
}
