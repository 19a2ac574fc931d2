namespace Protocol
{
    using System;
    using System.Diagnostics.CodeAnalysis;

    /// <summary>
    /// Takes the bytes of a stream in pieces of any size. Each type's <c>TryDecodeNext</c> takes its messages out,
    /// and each call may ask for another type.
    /// </summary>
    public sealed class Deframer
    {
        private const int FramedLimit = 1 << 20, UnframedLimit = 64 << 10, Retained = 64 << 10;

        private readonly int? limit;
        private readonly bool isResynchronizing;
        private byte[] buffer = Array.Empty<byte>();
        private int start, end;
        private bool isFinished;

        // The next message takes at least this many bytes, if it is of that type.
        private int wanted;
        private object? wantedBy;

        /// <summary>Starts with no bytes.</summary>
        /// <param name="limit">
        /// The size of the largest message to accept, header included. The default is 1 MiB for a framed type, and
        /// 64 KiB for any other.
        /// </param>
        /// <param name="resynchronizing">
        /// Whether to skip a byte at a time past whatever does not decode or is over the limit, as on a noisy serial
        /// line. It is not for types with a context, which a false start could change.
        /// </param>
        public Deframer(int? limit = null, bool resynchronizing = false)
        {
            if (limit <= 0) throw new ArgumentOutOfRangeException(nameof(limit), "The limit must be at least one byte.");
            (this.limit, isResynchronizing) = (limit, resynchronizing);
        }

        /// <summary>The bytes that have been pushed, but neither decoded nor skipped.</summary>
        public ReadOnlySpan<byte> Pending => buffer.AsSpan(start, end - start);

        /// <summary>How many bytes have been skipped so far.</summary>
        public long BytesSkipped { get; private set; }

        /// <summary>Adds the next bytes of the stream.</summary>
        public void Push(ReadOnlySpan<byte> bytes)
        {
            // Leaving as much room as is in use keeps the copying linear, and lets go of what a large message needed.
            int size = checked(end - start + bytes.Length), roomy = (int)Math.Min(2L * size, Wire.LongestArray);
            bool isOversized = buffer.Length > Retained && buffer.Length / 4 > roomy;
            if (isOversized || bytes.Length > buffer.Length - end)
            {
                byte[] target = isOversized || roomy > buffer.Length ? new byte[roomy] : buffer;
                Pending.CopyTo(target);
                (buffer, start, end) = (target, 0, end - start);
            }
            bytes.CopyTo(buffer.AsSpan(end));
            end += bytes.Length;
            isFinished &= bytes.IsEmpty;
        }

        /// <summary>Says that no more bytes will come, so that a message cut short is an error. Pushing more takes that back.</summary>
        public void Finish() => isFinished = true;

        internal bool TryNext<T, TContext>(Wire.Framing<T, TContext> type, TContext context, [MaybeNullWhen(false)] out T value)
        {
            if (isResynchronizing && context != null) throw new InvalidOperationException("A type with a context cannot be resynchronized.");
            int most = limit ?? (type.IsFramed ? FramedLimit : UnframedLimit);
            for (; start < end && (isFinished || wantedBy != type || end - start >= wanted); start++, BytesSkipped++)
            {
                wantedBy = null;
                try
                {
                    ReadOnlySpan<byte> seen = buffer.AsSpan(start, Math.Min(end - start, most));
                    if (isResynchronizing && type.Lacking(seen) == Wire.Malformed) continue;
                    if (type.TryRead(seen, context, out value, out long size))
                    {
                        start += size > 0 ? (int)size : throw type.Refusal("a stream cannot carry a message of no bytes", 0);
                        return true;
                    }
                    if (isResynchronizing && (size > most || isFinished)) continue;
                    if (size > most) throw type.Refusal($"a message of at least {size} bytes is over the limit of {most}", 0);
                    if (isFinished) throw type.Refusal($"the input ended {seen.Length} bytes into a message", (int)size - seen.Length);
                    (wanted, wantedBy) = ((int)size, type);
                    return false;
                }
                catch (WireException) when (isResynchronizing)
                {
                    // The loop skips a byte.
                }
            }
            value = default;
            return false;
        }
    }

    internal static partial class Wire
    {
        /// <summary>What a <see cref="Probe"/> gives for a header that no more bytes could mend.</summary>
        internal const int Malformed = -1;

        internal delegate T Decoder<T, TContext>(ref WireReader r, TContext context);

        /// <summary>How many more bytes a header shows that its message needs. It is quicker than an exception.</summary>
        internal delegate int Probe(ref WireReader r);

        /// <summary>Reads a type from the front of bytes that may not all be there.</summary>
        internal sealed class Framing<T, TContext>
        {
            private readonly string label;
            private readonly bool isRegistry;
            private readonly Decoder<T, TContext> read;
            private readonly Probe? probe;

            internal Framing(string label, bool isRegistry, bool isFramed, Decoder<T, TContext> read, Probe? probe = null) =>
                (this.label, this.isRegistry, IsFramed, this.read, this.probe) = (label, isRegistry, isFramed, read, probe);

            internal bool IsFramed { get; }

            internal bool TryPrefix(ReadOnlySpan<byte> bytes, TContext context, [MaybeNullWhen(false)] out T value, out int used)
            {
                bool isWhole = TryRead(bytes, context, out value, out long size);
                used = isWhole ? (int)size : 0;
                return isWhole;
            }

            internal int Lacking(ReadOnlySpan<byte> bytes)
            {
                var r = new WireReader(bytes, label, isRegistry);
                return probe?.Invoke(ref r) ?? 0;
            }

            /// <summary>Gives the message's size, or else the least that it could be.</summary>
            internal bool TryRead(ReadOnlySpan<byte> bytes, TContext context, [MaybeNullWhen(false)] out T value, out long size)
            {
                int needed = Lacking(bytes);
                try
                {
                    if (needed is 0 or Malformed)
                    {
                        var r = new WireReader(bytes, label, isRegistry);
                        value = read(ref r, context);
                        size = r.Offset;
                        return true;
                    }
                }
                catch (WireException error) when (error.IsIncomplete)
                {
                    needed = error.Needed;
                }
                value = default;
                size = (long)bytes.Length + needed;
                return false;
            }

            internal WireException Refusal(string reason, int needed) =>
                new WireException(new WireException.Origin(this, label, isRegistry), "", 0, reason, needed);
        }
    }
}
