using System;
using System.Collections.Generic;
using System.Linq;
using EdgesProtocol;
using static Tests.Check;

namespace Tests
{
    internal static class StreamTests
    {
        public static void APrefixSaysHowMuchItUsed()
        {
            True(TextFrame.TryDecodePrefix(Hex("0001 7a ff"), out TextFrame? frame, out int used) && frame.Value == "z" && used == 3);
            True(!TextFrame.TryDecodePrefix(Hex("0002 7a"), out _, out used) && used == 0);
            Equal(1, Throws<WireException>(() => TextFrame.Decode(Hex("0002 7a"))).Needed);
            WireException error = Throws<WireException>(() => TextFrame.TryDecodePrefix(Hex("0001 ff"), out _, out _));
            Equal("TextFrame at byte 2: invalid UTF-8", error.Message);
            True(!error.IsIncomplete);
        }

        public static void PiecesOfAnySizeGiveTheSameMessages()
        {
            string[] texts = Enumerable.Range(0, 60).Select(i => new string((char)('a' + i % 26), i * i * i % 60_000)).ToArray();
            byte[] bytes = texts.SelectMany(text => new TextFrame(text).ToBytes()).ToArray();
            foreach (int piece in new[] { 1, 7, 4096, bytes.Length })
            {
                var stream = new Deframer();
                var seen = new List<string>();
                for (int at = 0; at < bytes.Length; at += piece)
                {
                    stream.Push(bytes.AsSpan(at, global::System.Math.Min(piece, bytes.Length - at)));
                    seen.AddRange(Drain(stream));
                }
                True(seen.SequenceEqual(texts) && stream.Pending.IsEmpty);
            }
        }

        public static void EachCallMayAskForAnotherType()
        {
            var stream = new Deframer();
            stream.Push(Hex("01 61"));
            True(!TextFrame.TryDecodeNext(stream, out _));
            True(Text.TryDecodeNext(stream, out Text? text) && text.Value == "a");
        }

        public static void AFrameOverTheLimitIsRefusedByItsHeader()
        {
            var stream = new Deframer(limit: 5);
            stream.Push(Hex("0003 616263 0004"));
            True(TextFrame.TryDecodeNext(stream, out _));
            Equal("a message of at least 6 bytes is over the limit of 5", Throws<WireException>(() => Drain(stream)).Reason);
            stream.Push(Hex("61626364"));
            Throws<WireException>(() => Drain(stream));
        }

        public static void AMessageWithNoFrameHasALimitByDefault()
        {
            var stream = new Deframer();
            stream.Push(Hex("00 00010000"));
            Throws<WireException>(() => Claim.TryDecodeNext(stream, out _));
        }

        public static void AStreamMayNotEndWithinAMessage()
        {
            var stream = new Deframer();
            stream.Push(Hex("0003 61"));
            Equal(0, Drain(stream).Count);
            stream.Finish();
            Equal(2, Throws<WireException>(() => Drain(stream)).Needed);
            stream.Push(Hex("6263"));
            stream.Finish();
            Equal("abc", Drain(stream).Single());
        }

        public static void ResynchronizingSkipsNoise()
        {
            var stream = new Deframer(limit: 20, resynchronizing: true);
            stream.Push(Hex("ff 0001 ff 0001 61 0009 0001 62"));
            Equal("a", Drain(stream).Single());
            stream.Finish();
            Equal("b", Drain(stream).Single());
            Equal(6, stream.BytesSkipped);
        }

        public static void ATypeWithAContextIsNotResynchronized()
        {
            var stream = new MiaonetV05.Deframer(resynchronizing: true);
            Throws<InvalidOperationException>(() => MiaonetV05.MiaoPacket.TryDecodeNext(stream, new MiaonetV05.StringPool(), out _));
        }

        public static void WaitingForAFrameAndSkippingABadHeaderThrowNothingInside()
        {
            byte[] packet = ((Miaonet.MiaoPacket)new Miaonet.PlayerLeft()).ToBytes();
            var noisy = new Protocols.Deframer(limit: 280, resynchronizing: true);
            noisy.Push(new byte[1000]);
            var tooLong = new Deframer(limit: 20, resynchronizing: true);
            tooLong.Push(Enumerable.Repeat((byte)0xff, 1000).ToArray());

            // An exception would allocate.
            void Wait()
            {
                for (int cut = 0; cut < packet.Length; cut++) True(!Miaonet.MiaoPacket.TryDecodePrefix(packet.AsSpan(0, cut), out _, out _));
                True(!Protocols.MavlinkFrame.TryDecodeNext(noisy, out _) && !TextFrame.TryDecodeNext(tooLong, out _));
            }
            Wait();
            noisy.Push(new byte[1000]);
            tooLong.Push(Enumerable.Repeat((byte)0xff, 1000).ToArray());
            Equal(0, Allocated(Wait));
            Equal((2000, 1999), (noisy.BytesSkipped, tooLong.BytesSkipped));
        }

        private static List<string> Drain(Deframer stream)
        {
            var texts = new List<string>();
            while (TextFrame.TryDecodeNext(stream, out TextFrame? frame)) texts.Add(frame.Value);
            return texts;
        }
    }
}
