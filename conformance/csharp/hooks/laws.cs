#pragma warning disable CS1591 // These need no doc comments.

namespace Laws
{
    using System;
    using System.Linq;
    using System.Numerics;

    public sealed class Session
    {
        public byte Last { get; set; }
    }

    internal static partial class Hooks
    {
        internal static partial BigInteger DecodeEscaped(ref WireReader r) => r.ReadByte() is < 255 and var small ? small : r.ReadBigEndian<ushort>();

        internal static partial byte[]? EncodeEscaped(BigInteger value)
        {
            if (value < 0 || value > ushort.MaxValue) return null;
            return value < 255 ? new[] { (byte)value } : new byte[] { 255, (byte)(value >> 8), (byte)(value & 0xff) };
        }

        internal static partial void ValidateValidated(Validated value)
        {
            if (value.Item1 > value.Item2) throw new WireException("out of order");
        }

        // Rust's codec goes through a type that the layout does not show: UTF-8 after a varint of its length.
        internal static partial string DecodeReversed(ref WireReader r)
        {
            ulong length = r.ReadVarint();
            if (length > uint.MaxValue) throw new WireException("too long");
            return Reversed(Wire.FromUtf8(r.ReadBytes((long)length)) ?? throw new WireException("invalid UTF-8"));
        }

        internal static partial void EncodeReversed(ref WireWriter w, string value)
        {
            byte[] bytes = Wire.IsPaired(value) ? Wire.Utf8.GetBytes(Reversed(value)) : throw new WireException("invalid text");
            w.WriteVarint((ulong)bytes.Length);
            w.WriteBytes(bytes);
        }

        internal static partial ushort Sum(byte[] bytes) => (ushort)bytes.Aggregate(0, (sum, next) => (sum << 1 & 0xffff | sum >> 15) ^ next);

        internal static partial byte DecodeDelta(ref WireReader r, Session context) => context.Last ^= r.ReadByte();

        internal static partial void EncodeDelta(ref WireWriter w, byte value, Session context)
        {
            w.WriteByte((byte)(value ^ context.Last));
            context.Last = value;
        }

        private static string Reversed(string text)
        {
            char[] units = text.Reverse().ToArray();
            for (int i = 0; i < units.Length; i++)
            {
                if (char.IsSurrogate(units[i])) Array.Reverse(units, i++, 2);
            }
            return new string(units);
        }
    }
}
