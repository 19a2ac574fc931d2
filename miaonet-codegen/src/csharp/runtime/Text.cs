namespace Protocol
{
    using System;
    using System.Buffers;
    using System.Runtime.CompilerServices;
    using System.Runtime.InteropServices;
    using System.Text;

    // Text is strict both ways: nothing is replaced, and a leading U+FEFF stays.
    internal ref partial struct WireReader
    {
        [MethodImpl(Wire.Inline)]
        internal string Utf8(int at, int length, string name) =>
            Wire.FromUtf8(buffer.Slice(at, length)) ?? throw Fail(name, at, "invalid UTF-8");

        internal string Ascii(int at, int length, string name) =>
            Wire.IsAscii(buffer.Slice(at, length)) ? Latin1(at, length, name) : throw Fail(name, at, "invalid ASCII");

        internal readonly string Latin1(int at, int length, string name) => Wire.Latin1.GetString(buffer.Slice(at, length));

        internal string Utf16Le(int at, int length, string name) => Utf16(at, length, false, name);

        internal string Utf16Be(int at, int length, string name) => Utf16(at, length, true, name);

        private string Utf16(int at, int length, bool isBig, string name)
        {
            if (length % 2 != 0) throw Fail(name, at, "invalid UTF-16");
            Span<char> units = length <= 2 * Wire.ShortText ? stackalloc char[length / 2] : new char[length / 2];
            Wire.CopyNumbers(buffer.Slice(at, length), MemoryMarshal.AsBytes(units), 2, isBig);
            return Wire.IsPaired(units) ? new string(units) : throw Fail(name, at, "invalid UTF-16");
        }

        internal string Mutf8(int at, int length, string name) =>
            Wire.FromMutf8(buffer.Slice(at, length)) ?? throw Fail(name, at, "invalid modified UTF-8");
    }

    internal ref partial struct WireWriter
    {
        private const string LoneSurrogate = "the text has half of a surrogate pair";

        internal void Utf8(string text, string name)
        {
#if NET8_0_OR_GREATER
            ReadOnlySpan<char> units = text.AsSpan(0, text.Length);
            if (System.Text.Unicode.Utf8.FromUtf16(units, buffer.Slice(position), out _, out int length, false) == OperationStatus.Done)
            {
                position += length;
                return;
            }
#endif
            Utf8ByEncoding(text, name);
        }

        /// <summary>It works on any runtime, and makes room first.</summary>
        private void Utf8ByEncoding(string text, string name)
        {
            if (3L * text.Length > buffer.Length - position) Reserve(Wire.Utf8Length(text));
            try
            {
                position += Wire.Utf8.GetBytes(text, buffer.Slice(position));
            }
            catch (EncoderFallbackException)
            {
                throw Fail(name, position, LoneSurrogate);
            }
        }

        internal void Ascii(string text, string name) => Narrow(text, 0x7f, "ASCII cannot hold the character {}", name);

        internal void Latin1(string text, string name) => Narrow(text, 0xff, "Latin-1 cannot hold the character {}", name);

        private void Narrow(string text, int greatest, string refusal, string name)
        {
            Span<byte> added = Add(text.Length);
#if NET8_0_OR_GREATER
            if (System.Text.Ascii.FromUtf16(text, added, out _) == OperationStatus.Done) return;
#endif
            for (int i = 0; i < text.Length; i++)
            {
                added[i] = text[i] <= greatest ? (byte)text[i] : throw Fail(name, position - text.Length, refusal, text[i]);
            }
        }

        internal void Utf16Le(string text, string name) => Utf16(text, false, name);

        internal void Utf16Be(string text, string name) => Utf16(text, true, name);

        private void Utf16(string text, bool isBig, string name)
        {
            if (!Wire.IsPaired(text)) throw Fail(name, position, LoneSurrogate);
            Wire.CopyNumbers(MemoryMarshal.AsBytes(text.AsSpan()), Add(2L * text.Length), 2, isBig);
        }

        internal void Mutf8(string text, string name)
        {
            if (!Wire.IsPaired(text)) throw Fail(name, position, LoneSurrogate);
            Reserve(3L * text.Length);
            Span<byte> to = buffer;
            int at = position;
            foreach (char unit in text)
            {
                if (unit != 0 && unit < 0x80)
                {
                    to[at++] = (byte)unit;
                    continue;
                }
                if (unit >= 0x800) to[at++] = (byte)(0xe0 | unit >> 12);
                to[at++] = (byte)((unit >= 0x800 ? 0x80 : 0xc0) | unit >> 6 & 0x3f);
                to[at++] = (byte)(0x80 | unit & 0x3f);
            }
            position = at;
        }
    }

    internal static partial class Wire
    {
        /// <summary>Text of up to this many units is put together on the stack.</summary>
        internal const int ShortText = 128;

        internal static readonly UTF8Encoding Utf8 = new UTF8Encoding(false, true);
        internal static readonly Encoding Latin1 = Encoding.GetEncoding("iso-8859-1");

#if NET8_0_OR_GREATER
        internal static string? FromUtf8(ReadOnlySpan<byte> bytes) => IsAscii(bytes) ? Encoding.Latin1.GetString(bytes) : Transcoded(bytes);

        /// <summary>In one pass, where an <c>Encoding</c> would take two.</summary>
        private static string? Transcoded(ReadOnlySpan<byte> bytes)
        {
            char[]? rented = bytes.Length > ShortText ? ArrayPool<char>.Shared.Rent(bytes.Length) : null;
            Span<char> units = rented ?? stackalloc char[bytes.Length];
            bool isValid = System.Text.Unicode.Utf8.ToUtf16(bytes, units, out _, out int length, false) == OperationStatus.Done;
            string? text = isValid ? new string(units.Slice(0, length)) : null;
            if (rented != null) ArrayPool<char>.Shared.Return(rented);
            return text;
        }
#else
        internal static string? FromUtf8(ReadOnlySpan<byte> bytes)
        {
            try
            {
                return Utf8.GetString(bytes);
            }
            catch (DecoderFallbackException)
            {
                return null;
            }
        }
#endif

        internal static string? FromMutf8(ReadOnlySpan<byte> bytes)
        {
            if (IsAscii(bytes)) return bytes.IndexOf((byte)0) < 0 ? Latin1.GetString(bytes) : null;
            Span<char> units = bytes.Length <= ShortText ? stackalloc char[bytes.Length] : new char[bytes.Length];
            int count = 0;
            for (int at = 0; at < bytes.Length;)
            {
                int first = bytes[at++], more = first < 0x80 ? 0 : first < 0xe0 ? 1 : 2;
                if (first == 0 || first >> 6 == 2 || first >= 0xf0 || more > bytes.Length - at) return null;
                int unit = more == 0 ? first : first & 0x1f;
                for (int i = 0; i < more; i++)
                {
                    if (bytes[at] >> 6 != 2) return null;
                    unit = unit << 6 | bytes[at++] & 0x3f;
                }
                if (more == 1 ? unit != 0 && unit < 0x80 : more == 2 && unit < 0x800) return null;
                units[count++] = (char)unit;
            }
            units = units.Slice(0, count);
            return IsPaired(units) ? new string(units) : null;
        }

        [MethodImpl(Inline)]
        internal static bool IsAscii(ReadOnlySpan<byte> bytes)
        {
#if NET8_0_OR_GREATER
            return System.Text.Ascii.IsValid(bytes);
#else
            int all = 0;
            foreach (byte each in bytes) all |= each;
            return all < 0x80;
#endif
        }

        /// <summary>Whether every surrogate is half of a pair.</summary>
        internal static bool IsPaired(ReadOnlySpan<char> text)
        {
#if NET8_0_OR_GREATER
            if (!text.ContainsAnyInRange('\ud800', '\udfff')) return true;
#endif
            for (int i = 0; i < text.Length; i++)
            {
                if (!char.IsSurrogate(text[i])) continue;
                if (!char.IsHighSurrogate(text[i]) || ++i == text.Length || !char.IsLowSurrogate(text[i])) return false;
            }
            return true;
        }

        /// <summary>Half of a surrogate pair counts as three bytes, and is refused when it is written.</summary>
        internal static int Utf8Length(string text) => Encoding.UTF8.GetByteCount(text);
    }
}
