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

        internal static bool Same(float a, float b) => BitsOf(a) == BitsOf(b);

        internal static bool Same(double a, double b) => BitsOf(a) == BitsOf(b);

        internal static bool Same(byte[]? a, byte[]? b) => a is null || b is null ? a == b : a.AsSpan().SequenceEqual(b);

        internal static bool Same<T>(T[]? a, T[]? b)
        {
            if (a is null || b is null) return a == b;
            if (a.Length != b.Length) return false;
            for (int i = 0; i < a.Length; i++)
            {
                if (!Same(a[i], b[i])) return false;
            }
            return true;
        }

        /// <summary>Floats are compared by their bits, and arrays by their items. The overloads do that with no boxing.</summary>
        internal static bool Same<T>(T a, T b)
        {
            if (Traits<T>.IsPlain) return EqualityComparer<T>.Default.Equals(a, b);
            switch (a)
            {
                case float x when b is float y: return Same(x, y);
                case double x when b is double y: return Same(x, y);
                case byte[] x when b is byte[] y: return Same(x, y);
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
                case null: return SipHash.Of(hash, -1);
                case int x: return SipHash.Of(hash, x);
                case long x: return SipHash.Of(hash, x);
                case ulong x: return SipHash.Of(hash, unchecked((long)x));
                case float x: return SipHash.Of(hash, BitsOf(x));
                case double x: return SipHash.Of(hash, BitsOf(x));
                case string x: return SipHash.Of(hash, MemoryMarshal.AsBytes(x.AsSpan()));
                case byte[] x: return SipHash.Of(hash, x);
                case BigInteger x: return SipHash.Of(hash, x.ToByteArray());
                case Guid x: return SipHash.Of(hash, x.ToByteArray());
                case IPAddress x: return SipHash.Of(hash, x.GetAddressBytes());
                case IPEndPoint x: return Hash(Hash(hash, x.Port), x.Address);
                case Enum x when x.GetTypeCode() >= TypeCode.Int64: return Hash(hash, x.ToString("D"));
                case Array x:
                    foreach (object? item in x) hash = Hash(hash, item);
                    return SipHash.Of(hash, x.Length);
                case ITuple x:
                    for (int i = 0; i < x.Length; i++) hash = Hash(hash, x[i]);
                    return hash;
                default: return SipHash.Of(hash, value.GetHashCode());
            }
        }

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

        internal static class Traits<T>
        {
            /// <summary>Whether it has no parts, so that comparing two is about as quick as hashing one.</summary>
            internal static readonly bool IsSimple = typeof(T).IsPrimitive || typeof(T).IsEnum || typeof(T) == typeof(string);

            /// <summary>Whether its own equality is the right one.</summary>
            internal static readonly bool IsPlain = IsPlainType(Nullable.GetUnderlyingType(typeof(T)) ?? typeof(T));

            private static bool IsPlainType(Type type) =>
                !(type == typeof(float) || type == typeof(double) || type == typeof(object) || type.IsArray || typeof(ITuple).IsAssignableFrom(type));
        }
    }
}
