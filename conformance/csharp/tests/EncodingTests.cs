using System;
using System.Buffers;
using System.Linq;
using System.Net;
using EdgesProtocol;
using static Tests.Check;

namespace Tests
{
    /// <summary>Outputs of every kind, and values that only C# can make.</summary>
    internal static class EncodingTests
    {
        public static void AFailedEncodeLeavesTheOutputAsItWas()
        {
            foreach (int length in new[] { 10, 100_000 })
            {
                var output = new ArrayBufferWriter<byte>();
                new Text("a").Encode(output);
                Throws<WireException>(() => new TextFrame(new string('x', length) + "\ud800").Encode(output));
                new Text("b").Encode(output);
                Bytes("0161 0162", output.WrittenSpan);
            }
        }

        public static void AnOutputMayGiveNoMoreRoomThanIsAsked()
        {
            var value = new TextFrame(string.Concat(Enumerable.Repeat("a\u732b\U0001f600", 2000)));
            var output = new Stingy();
            value.Encode(output);
            Equal(2 + 2000 * 8, output.Written.WrittenCount);
            Equal(value, TextFrame.Decode(output.Written.WrittenSpan));
        }

        public static void EncodingIntoAUsedBufferAllocatesNothing()
        {
            Duplex value = new Duplex.Answer("a\u732b");
            var output = new ArrayBufferWriter<byte>(1000);
            value.Encode(output);
            Equal(0, Allocated(() => value.Encode(output)));
        }

        public static void WhatRustsTypesCannotHoldIsRefused()
        {
            Equal("OtherKeys.1[0].key", Throws<WireException>(() => new OtherKeys { Item2 = { { IPAddress.IPv6Loopback, 1 } } }.ToBytes()).Path);
            Throws<WireException>(() => new Bulk { Item6 = new[] { 0xd800 }, Item8 = new float[3] }.ToBytes());
            Throws<WireException>(() => new Bulk { Item8 = new float[2] }.ToBytes());
            Throws<WireException>(() => new Flags { Item2 = new HugeFlags(-1) }.ToBytes());
            Throws<WireException>(() => new Nest.Boxed().ToBytes());
        }

        public static void NullIsNeverSentAsEmpty()
        {
            Throws<NullReferenceException>(() => new Text(null!).ToBytes());
            Throws<NullReferenceException>(() => new Duplex.Unknown(9, null!).ToBytes());
        }

        public static void AValueThatHoldsItselfIsRefused()
        {
            var loop = new Deep();
            loop.Value = loop;
            Throws<WireException>(() => loop.ToBytes());
        }

        /// <summary>Like a pipe, it hands out fresh room each time, which is not zeros.</summary>
        private sealed class Stingy : IBufferWriter<byte>
        {
            private byte[] room = Array.Empty<byte>();

            public ArrayBufferWriter<byte> Written { get; } = new();

            public void Advance(int count) => Written.Write(room.AsSpan(0, count));

            public Memory<byte> GetMemory(int sizeHint = 0) => room = Enumerable.Repeat((byte)0xa5, global::System.Math.Max(1, sizeHint)).ToArray();

            public Span<byte> GetSpan(int sizeHint = 0) => GetMemory(sizeHint).Span;
        }
    }
}
