namespace Protocol
{
    using System.Text;

    // The platform's own tables, for the hooks of legacy encodings.
    internal static partial class Wire
    {
        /// <summary>The text of <paramref name="bytes"/>, or null if they are not valid.</summary>
        internal static string? Decode(int codePage, byte[] bytes)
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
        internal static byte[]? Encode(int codePage, string text)
        {
            try
            {
                byte[] bytes = Strict(codePage).GetBytes(text);
                return Decode(codePage, bytes) == text ? bytes : null;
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
