namespace Protocols
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Net;

    internal static partial class Hooks
    {
        private static readonly Crc Mcrf4xx = new Crc(16, 0x1021, 0xffff, true, true, 0);

        internal static partial ushort Crc(byte[] bytes)
        {
            byte extra = (bytes[6] | bytes[7] << 8 | bytes[8] << 16) switch { 0 => 50, 30 => 39, 76 => 152, 253 => 83, _ => 0 };
            return (ushort)Mcrf4xx.Of(bytes, 0, new[] { extra });
        }

        internal static partial long WebsocketFramePayloadNumber(FrameHeader header) => (long)Math.Min(PayloadLength(header), long.MaxValue);

        internal static partial void ValidateFrameHeader(FrameHeader value)
        {
            ulong shortest = PayloadLength(value) switch { <= 125 and var small => small, <= 65_535 => 126, _ => 127 };
            if (value.Len7 != shortest) throw new WireException("the length has a shorter form");
        }

        internal static partial string[] DecodeCompressed(ref WireReader r)
        {
            var (labels, size, at, hasJumped) = (new List<string>(), 1, r.Position, false);
            ReadOnlySpan<byte> Next(ref WireReader from, int start, int length) => hasJumped ? from.Earlier(start, length) : from.ReadBytes(length);
            for (int first; (first = Next(ref r, at, 1)[0]) != 0;)
            {
                if (first < 64)
                {
                    labels.Add(Wire.Latin1.GetString(Next(ref r, at + 1, first)));
                    (size, at) = (Grown(size, labels[^1]), at + 1 + first);
                    continue;
                }
                if (first < 0xc0) throw new WireException("a label has a reserved type");
                int target = (first & 0x3f) << 8 | Next(ref r, at + 1, 1)[0];
                (at, hasJumped) = target < at ? (target, true) : throw new WireException("a pointer does not lead backwards");
            }
            return labels.ToArray();
        }

        internal static partial void EncodeCompressed(ref WireWriter w, string[] value)
        {
            _ = value.Aggregate(1, Grown);
            var written = w.State<OrderedMap<string[], int>>();
            for (int i = 0; i < value.Length; i++)
            {
                int here = w.Position;
                string[] rest = value.Skip(i).ToArray();
                if (written.TryGetValue(rest, out int first))
                {
                    w.WriteBigEndian((ushort)(0xc000 | first));
                    return;
                }
                if (here < 0x4000) written.Add(rest, here);
                w.WriteByte((byte)value[i].Length);
                w.WriteBytes(Wire.Latin1.GetBytes(value[i]));
            }
            w.WriteByte(0);
        }

        internal static partial ushort TcpUrgentChecksum(byte[] bytes, IPAddress src, IPAddress dst) => Sum(src, dst, 6, bytes);

        internal static partial ushort UdpDataChecksum(byte[] bytes, IPAddress src, IPAddress dst) => Sum(src, dst, 17, bytes);

        private static ulong PayloadLength(FrameHeader header) => header.Len64 ?? header.Len16 ?? header.Len7;

        private static int Grown(int size, string label)
        {
            size += 1 + label.Length;
            bool isValid = label.Length is >= 1 and <= 63 && label.All(unit => unit < 0x80) && size <= 255;
            return isValid ? size : throw new WireException("a name is too long, or has a bad label");
        }

        private static ushort Sum(IPAddress src, IPAddress dst, byte protocol, byte[] segment)
        {
            byte[] rest = { 0, protocol, Wire.Low(segment.Length >> 8), Wire.Low(segment.Length) };
            byte[] all = new[] { src.GetAddressBytes(), dst.GetAddressBytes(), rest, segment }.SelectMany(part => part).ToArray();
            return (ushort)Wire.InternetSum(all, 0, all.Length, 0, 0);
        }
    }
}
