using System;
using System.IO;
using System.IO.Compression;
using System.Linq;
using EdgesProtocol;
using static Driver.Stacks;
using static Tests.Check;

namespace Tests
{
    internal static class HostileTests
    {
        public static void TheDeepestValueFitsAUsualStack()
        {
            byte[] deepest = Nested(1000);
            Equal(null, FailureOn(WindowsStack, () => True(Deep.Decode(deepest).ToBytes().SequenceEqual(deepest))));
        }

        public static void DeeperInputIsAnErrorOnAUsualStack()
        {
            // A size of 0 is the platform's default.
            foreach (int stack in new[] { 0, WindowsStack })
            {
                True(FailureOn(stack, () => Deep.Decode(Nested(100_000))) is WireException { Message: { Length: < 400 } });
                True(FailureOn(stack, () => Big.Tall.Decode(Nested(1_000_000))) is Big.WireException);
            }
        }

        public static void ASmallStackIsAnErrorBothWays()
        {
            var loop = new Big.Tall();
            loop.Next = loop;
            foreach (Action work in new Action[] { () => Big.Tall.Decode(Nested(1_000_000)), () => loop.ToBytes() })
            {
                Exception? failure = FailureOn(192 << 10, () =>
                {
#if !NETCOREAPP
                    Big.Wire.MaxStack = 16 << 10;
#endif
                    work();
                });
                True(failure is Big.WireException { Reason: "nested too deep for this thread's stack" });
            }
        }

        public static void ACountWithNothingBehindItAllocatesLittle()
        {
            for (int tag = 0; tag < 8; tag++)
            {
                byte[] claim = Hex($"{tag:x2} 01000000 01000000 01000000 01");
                Throws<WireException>(() => Claim.Decode(claim));
                True(Allocated(() => Throws<WireException>(() => Claim.Decode(claim))) < 50_000);
            }
        }

        public static void ABombStopsAtTheLimit()
        {
            const int MaxMemory = 1 << 20;

            byte[] bomb = Stored(new byte[64 << 20], CompressionLevel.Optimal);
            long allowed = MaxMemory + 64L * bomb.Length;

            // The buffers that it outgrew count too.
            True(Allocated(() => True(Throws<WireException>(() => Packed.Decode(bomb)).Reason.Contains("max_memory"))) < 3 * allowed);
        }

        public static void InflatingAgreesWithThePlatform()
        {
            var random = new Random(1);
            for (int round = 0; round < 150; round++)
            {
                byte[] plain = Compressible(random, random.Next(1 << random.Next(18)) + 1);
                byte[] stored = Stored(plain, (CompressionLevel)(round % 3));
                True(((Packed.Deflate)Packed.Decode(stored)).Value.SequenceEqual(plain));
            }
        }

        public static void CompressedBytesMustEndJustWhereTheirFieldDoes()
        {
            byte[] plain = Compressible(new Random(2), 600);
            foreach (Packed value in new Packed[] { new Packed.Deflate(plain), new Packed.Zlib(plain), new Packed.Gzip(plain), new Packed.Zlib() })
            {
                byte[] bytes = value.ToBytes();
                Equal(value, Packed.Decode(bytes));
                Throws<WireException>(() => Packed.Decode(bytes.Append((byte)0).ToArray()));
                for (int cut = 1; cut < bytes.Length; cut++) Throws<WireException>(() => Packed.Decode(bytes.AsSpan(0, cut)));
            }
        }

        public static void GzipTakesSeveralMembersAndEveryPartOfAHeader()
        {
            // An extra field, a name, a comment and the header's own sum; then a plain member.
            byte[] bytes = Hex("02 1f8b081e0000000000ff020061626e0063000abbcbc80400ac2a93d802000000 1f8b0800000000000203530400d3ff6b9e01000000");
            Bytes("6869 21", ((Packed.Gzip)Packed.Decode(bytes)).Value);
            bytes[5] ^= 1;
            Throws<WireException>(() => Packed.Decode(bytes));
        }

        public static void CorruptCompressedBytesGiveAValueOrTheWireError()
        {
            var random = new Random(3);
            byte[] sound = Stored(Compressible(random, 2000), CompressionLevel.Optimal);
            int refused = 0;
            for (int round = 0; round < 3000; round++)
            {
                byte[] bytes = sound.ToArray();
                bytes[1 + random.Next(round % 2 == 0 ? 60 : bytes.Length - 1)] ^= (byte)(1 << random.Next(8));
                try
                {
                    var inflated = new MemoryStream();
                    byte[] ours = ((Packed.Deflate)Packed.Decode(bytes)).Value;
                    new DeflateStream(new MemoryStream(bytes, 1, bytes.Length - 1), CompressionMode.Decompress).CopyTo(inflated);
                    True(ours.SequenceEqual(inflated.ToArray()));
                }
                catch (WireException)
                {
                    refused++;
                }
            }
            True(refused is > 500 and < 2900);
        }

        private static byte[] Nested(int levels) => Enumerable.Repeat((byte)1, levels).Append((byte)0).ToArray();

        /// <summary>Letters of very uneven frequency, so that some get long codes, and copies of what came before.</summary>
        private static byte[] Compressible(Random random, int length)
        {
            var bytes = new byte[length];
            for (int at = 0; at < length;)
            {
                int distance = random.Next(at) + 1, run = at > 0 && random.Next(20) == 0 ? random.Next(1 << random.Next(10)) : 0;
                for (; run > 0 && at < length - 1; run--, at++) bytes[at] = bytes[at - distance];
                bytes[at++] = (byte)random.Next(1 << random.Next(1 + random.Next(9)));
            }
            return bytes;
        }

        private static byte[] Stored(byte[] plain, CompressionLevel level)
        {
            var stored = new MemoryStream();
            stored.WriteByte(Packed.Deflate.ID);
            using (var deflater = new DeflateStream(stored, level)) deflater.Write(plain);
            return stored.ToArray();
        }
    }
}
