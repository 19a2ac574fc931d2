namespace Protocol
{
    using System;
    using System.Runtime.CompilerServices;

    internal static partial class Wire
    {
        /// <summary>The rounds of SipHash-1-3, from a state that is drawn for each process.</summary>
        private struct SipHash
        {
            private static readonly SipHash Key = new SipHash { a = Draw(), b = Draw(), c = Draw(), d = Draw() };

            private ulong a, b, c, d;

            internal static int Of(int hash, long number)
            {
                SipHash state = Key;
                state.Add(number);
                return state.Finish(hash, sizeof(long));
            }

            internal static int Of(int hash, ReadOnlySpan<byte> bytes)
            {
                SipHash state = Key;
                int at = 0;
                for (; at <= bytes.Length - 8; at += 8) state.Add(I64Le(bytes, at));
                long last = 0;
                for (; at < bytes.Length; at++) last = last << 8 | bytes[at];
                state.Add(last);
                return state.Finish(hash, bytes.Length);
            }

            private static ulong Draw()
            {
                byte[] random = Guid.NewGuid().ToByteArray();
                return U64Le(random, 0) ^ U64Le(random, 8);
            }

            [MethodImpl(Inline)]
            private static ulong Rotated(ulong bits, int by) => bits << by | bits >> (64 - by);

            [MethodImpl(Inline)]
            private void Add(long word)
            {
                d ^= unchecked((ulong)word);
                Round();
                a ^= unchecked((ulong)word);
            }

            [MethodImpl(Inline)]
            private int Finish(int hash, int length)
            {
                Add((long)length << 32 | unchecked((uint)hash));
                c ^= 0xff;
                for (int i = 0; i < 3; i++) Round();
                return unchecked((int)(a ^ b ^ c ^ d));
            }

            [MethodImpl(Inline)]
            private void Round()
            {
                unchecked
                {
                    a += b; b = Rotated(b, 13) ^ a; a = Rotated(a, 32);
                    c += d; d = Rotated(d, 16) ^ c;
                    a += d; d = Rotated(d, 21) ^ a;
                    c += b; b = Rotated(b, 17) ^ c; c = Rotated(c, 32);
                }
            }
        }
    }
}
