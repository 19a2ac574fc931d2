namespace Protocol
{
    using System.Text;

    // For the hooks of legacy encodings.
    internal static partial class Wire
    {
        private const char Unassigned = '\ufffd';

        /// <summary>For an encoding of single bytes, which is ASCII and then <paramref name="upperHalf"/>.</summary>
        internal static string? Decode(byte[] bytes, string upperHalf)
        {
            string text = string.Create(bytes.Length, (bytes, upperHalf), (units, it) =>
            {
                for (int i = 0; i < units.Length; i++) units[i] = it.bytes[i] < 0x80 ? (char)it.bytes[i] : it.upperHalf[it.bytes[i] - 0x80];
            });
            return text.Contains(Unassigned) ? null : text;
        }

        internal static byte[]? Encode(string text, string upperHalf)
        {
            var bytes = new byte[text.Length];
            for (int i = 0; i < bytes.Length; i++)
            {
                int place = text[i] < 0x80 ? 0 : upperHalf.IndexOf(text[i]);
                if (place < 0 || text[i] == Unassigned) return null;
                bytes[i] = (byte)(text[i] < 0x80 ? text[i] : 0x80 + place);
            }
            return bytes;
        }

        /// <summary>The text of <paramref name="bytes"/> in the platform's own table, or null if they are not valid.</summary>
        internal static string? Decode(byte[] bytes, int codePage)
        {
            try
            {
                return Strict(codePage).GetString(bytes);
            }
            catch (DecoderFallbackException)
            {
                return null;
            }
        }

        /// <summary>The bytes of <paramref name="text"/>, or null if it would not come back from them.</summary>
        internal static byte[]? Encode(string text, int codePage)
        {
            try
            {
                byte[] bytes = Strict(codePage).GetBytes(text);
                return Decode(bytes, codePage) == text ? bytes : null;
            }
            catch (EncoderFallbackException)
            {
                return null;
            }
        }

        private static Encoding Strict(int codePage)
        {
            (EncoderFallback writing, DecoderFallback reading) = (EncoderFallback.ExceptionFallback, DecoderFallback.ExceptionFallback);
#if NETCOREAPP
            if (CodePagesEncodingProvider.Instance.GetEncoding(codePage, writing, reading) is Encoding known) return known;
#endif
            return Encoding.GetEncoding(codePage, writing, reading);
        }
    }
}
