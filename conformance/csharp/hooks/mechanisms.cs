#pragma warning disable CS1591 // These need no doc comments.

namespace Mechanisms
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    public sealed class Duration
    {
        public Duration(ushort seconds) => Seconds = seconds;

        public ushort Seconds { get; }
    }

    internal static partial class Hooks
    {
        private const byte Pointer = 0xff;

        internal static partial byte Salted1Checksum(byte[] bytes, byte field0) => bytes.Aggregate(field0, (sum, next) => (byte)(sum ^ next));

        internal static partial ushort Pseudo1Checksum(byte[] bytes, byte[] field0) =>
            (ushort)Wire.InternetSum(field0.Concat(bytes).ToArray(), 0, field0.Length + bytes.Length, 0, 0);

        internal static partial ushort DecodeAbove(ref WireReader r, ushort arg)
        {
            ulong distance = r.ReadVarint();
            return distance <= (ulong)(ushort.MaxValue - arg) ? (ushort)(arg + distance) : throw new WireException("too far");
        }

        internal static partial void EncodeAbove(ref WireWriter w, ushort value, ushort arg) =>
            w.WriteVarint(value >= arg ? (ulong)(value - arg) : throw new WireException("below its base"));

        internal static partial string DecodeShared(ref WireReader r)
        {
            byte first = r.ReadByte();
            if (first != Pointer) return TextOf(r.ReadBytes(first));
            int at = r.ReadBigEndian<ushort>();
            while (r.Earlier(at, 1)[0] == Pointer) at = Wire.U16Be(r.Earlier(at + 1, 2), 0);
            return TextOf(r.Earlier(at + 1, r.Earlier(at, 1)[0]));
        }

        internal static partial void EncodeShared(ref WireWriter w, string value)
        {
            var positions = w.State<Dictionary<string, ushort>>();
            if (positions.TryGetValue(value, out ushort position))
            {
                w.WriteByte(Pointer);
                w.WriteBigEndian(position);
                return;
            }
            if (w.Position <= ushort.MaxValue) positions[value] = (ushort)w.Position;
            byte[] bytes = Wire.IsPaired(value) ? Wire.Utf8.GetBytes(value) : throw new WireException("invalid text");
            w.WriteByte(bytes.Length < Pointer ? (byte)bytes.Length : throw new WireException("too long"));
            w.WriteBytes(bytes);
        }

        internal static partial Distances DecodeInvertedDistances(ref WireReader r) => Distances.ReadFrom(ref r, ReadInverted(ref r));

        internal static partial Words DecodeInvertedWords(ref WireReader r) => Words.ReadFrom(ref r, ReadInverted(ref r));

        internal static partial void EncodeInvertedDistances(ref WireWriter w, Distances value) => WriteInverted(ref w, value.ToBytes(ref w));

        internal static partial void EncodeInvertedWords(ref WireWriter w, Words value) => WriteInverted(ref w, value.ToBytes(ref w));

        internal static partial byte[] DecodeShifted(byte[] stored, int limit, byte field0) => Array.ConvertAll(stored, it => (byte)(it - field0 & 0xff));

        internal static partial byte[] EncodeShifted(byte[] plain, byte field0) => Array.ConvertAll(plain, it => (byte)(it + field0 & 0xff));

        internal static partial Duration DecodeSeconds(ref WireReader r) => new Duration(r.ReadLittleEndian<byte>());

        internal static partial void EncodeSeconds(ref WireWriter w, Duration value) =>
            w.WriteLittleEndian(value.Seconds <= byte.MaxValue ? (byte)value.Seconds : throw new WireException("too long"));

        private static string TextOf(ReadOnlySpan<byte> bytes) => Wire.FromUtf8(bytes) ?? throw new WireException("invalid UTF-8");

        private static byte[] Inverted(byte[] bytes) => Array.ConvertAll(bytes, it => (byte)(it ^ 0xff));

        private static byte[] ReadInverted(ref WireReader r) => Inverted(r.ReadBytes(r.ReadBigEndian<ushort>()).ToArray());

        private static void WriteInverted(ref WireWriter w, byte[] bytes)
        {
            w.WriteBigEndian(bytes.Length <= ushort.MaxValue ? (ushort)bytes.Length : throw new WireException("too long"));
            w.WriteBytes(Inverted(bytes));
        }
    }
}
