namespace Protocol
{
    using System;
    using System.Buffers.Binary;

    /// <summary>A CRC of up to 64 bits, with the parameters of the RevEng catalogue.</summary>
    internal sealed class Crc
    {
        // Table `n` gives the effect of a byte that `n` more follow. The register is kept so that its
        // lowest byte meets the next of the input: reflected, or else at the top with its bytes swapped.
        private readonly ulong[] tables = new ulong[8 * 256];
        private readonly ulong start, xorOut;
        private readonly int width;
        private readonly bool reflectIn, reflectOut;

        internal Crc(int width, ulong poly, ulong init, bool reflectIn, bool reflectOut, ulong xorOut)
        {
            (this.width, this.reflectIn, this.reflectOut, this.xorOut) = (width, reflectIn, reflectOut, xorOut);
            start = Kept(init << (64 - width));
            for (int i = 0; i < 256; i++)
            {
                ulong register = reflectIn ? Reflected((ulong)i) : (ulong)i << 56;
                for (int step = 0; step < 8; step++) register = register << 1 ^ (register >> 63) * (poly << (64 - width));
                tables[i] = Kept(register);
            }
            for (int i = 256; i < tables.Length; i++) tables[i] = Next(tables[i - 256], 0);
        }

        /// <summary>The CRC of some bytes, then some zeros, and then more bytes.</summary>
        internal ulong Of(ReadOnlySpan<byte> first, int zeros = 0, ReadOnlySpan<byte> last = default)
        {
            ulong register = Next(start, first);
            for (int i = 0; i < zeros; i++) register = Next(register, 0);
            register = Next(register, last);
            if (reflectIn && reflectOut) return register ^ xorOut;
            register = Kept(register);
            return (reflectOut ? Reflected(register) : register >> (64 - width)) ^ xorOut;
        }

        private ulong Next(ulong register, byte next) => tables[(register ^ next) & 0xff] ^ register >> 8;

        private ulong Next(ulong register, ReadOnlySpan<byte> bytes)
        {
            ulong[] t = tables;
            int at = 0;
            for (; at <= bytes.Length - 8; at += 8)
            {
                ulong x = register ^ Wire.U64Le(bytes, at);
                register = t[0x700 + (x & 0xff)] ^ t[0x600 + (x >> 8 & 0xff)] ^ t[0x500 + (x >> 16 & 0xff)] ^ t[0x400 + (x >> 24 & 0xff)]
                    ^ t[0x300 + (x >> 32 & 0xff)] ^ t[0x200 + (x >> 40 & 0xff)] ^ t[0x100 + (x >> 48 & 0xff)] ^ t[x >> 56];
            }
            for (; at < bytes.Length; at++) register = Next(register, bytes[at]);
            return register;
        }

        /// <summary>From a register at the top of 64 bits to how it is kept, or back.</summary>
        private ulong Kept(ulong register) => reflectIn ? Reflected(register) : BinaryPrimitives.ReverseEndianness(register);

        private static ulong Reflected(ulong bits)
        {
            ulong reflected = 0;
            for (int i = 0; i < 64; i++) reflected = reflected << 1 | bits >> i & 1;
            return reflected;
        }
    }
}
