namespace Protocol
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Net;
    using System.Numerics;
    using System.Runtime.CompilerServices;
    using System.Runtime.InteropServices;
    using System.Text;

    // Comparing, hashing and showing values by all of their parts.
    internal static partial class Wire
    {
        internal static T[] Empty<T>() => Array.Empty<T>();

        /// <summary>Floats are compared by their bits, and arrays by their items.</summary>
        internal static bool Same<T>(T a, T b)
        {
            if (Traits<T>.IsPlain) return EqualityComparer<T>.Default.Equals(a, b);
            switch (a)
            {
                case float x when b is float y: return BitsOf(x) == BitsOf(y);
                case double x when b is double y: return BitsOf(x) == BitsOf(y);
                case byte[] x when b is byte[] y: return x.AsSpan().SequenceEqual(y);
                case Array x when b is Array y:
                    if (x.Length != y.Length) return false;
                    for (int i = 0; i < x.Length; i++)
                    {
                        if (!Same(x.GetValue(i), y.GetValue(i))) return false;
                    }
                    return true;
                case ITuple x when b is ITuple y:
                    for (int i = 0; i < x.Length; i++)
                    {
                        if (!Same(x[i], y[i])) return false;
                    }
                    return true;
                default: return object.Equals(a, b);
            }
        }

        /// <summary>Adds a value to a hash. The platform's own hashes would let a peer choose keys that collide.</summary>
        internal static int Hash<T>(int hash, T value)
        {
            switch (value)
            {
                case null: return Sip(hash, -1, default);
                case int x: return Sip(hash, x, default);
                case long x: return Sip(hash, x, default);
                case ulong x: return Sip(hash, unchecked((long)x), default);
                case float x: return Sip(hash, BitsOf(x), default);
                case double x: return Sip(hash, BitsOf(x), default);
                case string x: return Sip(hash, 0, MemoryMarshal.AsBytes(x.AsSpan()));
                case byte[] x: return Sip(hash, 0, x);
                case BigInteger x: return Sip(hash, 0, x.ToByteArray());
                case Guid x: return Sip(hash, 0, x.ToByteArray());
                case IPAddress x: return Sip(hash, 0, x.GetAddressBytes());
                case IPEndPoint x: return Sip(hash, x.Port, x.Address.GetAddressBytes());
                case Enum x when x.GetTypeCode() >= TypeCode.Int64: return Hash(hash, x.ToString("D"));
                case Array x:
                    foreach (object? item in x) hash = Hash(hash, item);
                    return Sip(hash, x.Length, default);
                case ITuple x:
                    for (int i = 0; i < x.Length; i++) hash = Hash(hash, x[i]);
                    return hash;
                default: return Sip(hash, value.GetHashCode(), default);
            }
        }

        /// <summary>The rounds of SipHash-1-3 over all three, under a key that is drawn for each process.</summary>
        private static int Sip(int hash, long number, ReadOnlySpan<byte> bytes)
        {
            unchecked
            {
                (ulong a, ulong b, ulong c, ulong d) = HashKey.State;
                int words = (bytes.Length + 7) / 8;
                for (int i = -2; i < words + 3; i++)
                {
                    ulong word = i == -2 ? (ulong)bytes.Length << 32 | (uint)hash : i == -1 ? (ulong)number : 0;
                    if (i >= 0 && i < bytes.Length / 8) word = U64Le(bytes, 8 * i);
                    else if (i >= 0 && i < words) foreach (byte each in bytes.Slice(8 * i)) word = word << 8 | each;
                    else if (i == words) c ^= 0xff;
                    d ^= word;
                    a += b; b = Rotated(b, 13) ^ a; a = Rotated(a, 32);
                    c += d; d = Rotated(d, 16) ^ c;
                    a += d; d = Rotated(d, 21) ^ a;
                    c += b; b = Rotated(b, 17) ^ c; c = Rotated(c, 32);
                    a ^= word;
                }
                return (int)(a ^ b ^ c ^ d);
            }
        }

        [MethodImpl(Inline)]
        private static ulong Rotated(ulong bits, int by) => bits << by | bits >> (64 - by);

        internal static string Record(string type, params (string Name, object? Value)[] members) =>
            members.Length == 0 ? type : $"{type} {{ {string.Join(", ", Array.ConvertAll(members, m => $"{m.Name} = {Show(m.Value)}"))} }}";

        internal static string Show(object? value)
        {
            switch (value)
            {
                case null: return "null";
                case string text: return "\"" + Escape(text.Replace("\\", "\\\\").Replace("\"", "\\\"")) + "\"";
                case Array items: return "[" + ShowAll(items) + "]";
                case ITuple tuple:
                    var members = new object?[tuple.Length];
                    for (int i = 0; i < members.Length; i++) members[i] = tuple[i];
                    return "(" + ShowAll(members) + ")";
                default: return Convert.ToString(value, CultureInfo.InvariantCulture) ?? "";
            }
        }

        internal static string ShowAll(IEnumerable items)
        {
            var shown = new List<string>();
            foreach (object? item in items) shown.Add(Show(item));
            return string.Join(", ", shown);
        }

        /// <summary>A peer's text must not drive a terminal, or forge a line of a log.</summary>
        internal static string Escape(string text)
        {
            var escaped = new StringBuilder();
            foreach (char unit in text)
            {
                bool isHidden = char.GetUnicodeCategory(unit)
                    is UnicodeCategory.Control or UnicodeCategory.Format or UnicodeCategory.LineSeparator or UnicodeCategory.ParagraphSeparator;
                _ = isHidden ? escaped.Append($"\\u{(int)unit:x4}") : escaped.Append(unit);
            }
            return escaped.ToString();
        }

        internal static string Filled(string reason, BigInteger number) => reason.Replace("{}", Show(number));

        private static class Traits<T>
        {
            /// <summary>Whether its own equality is the right one.</summary>
            internal static readonly bool IsPlain = IsPlainType(Nullable.GetUnderlyingType(typeof(T)) ?? typeof(T));

            private static bool IsPlainType(Type type) =>
                !(type == typeof(float) || type == typeof(double) || type == typeof(object) || type.IsArray || typeof(ITuple).IsAssignableFrom(type));
        }

        private static class HashKey
        {
            internal static readonly (ulong, ulong, ulong, ulong) State = (Draw(), Draw(), Draw(), Draw());

            private static ulong Draw()
            {
                byte[] random = Guid.NewGuid().ToByteArray();
                return U64Le(random, 0) ^ U64Le(random, 8);
            }
        }
    }
}
