namespace Protocol
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Text;

    /// <summary>Bytes that do not decode, or a value that cannot be encoded.</summary>
    public sealed class WireException : Exception
    {
        private const int LongestShownPath = 240;

        // From the innermost field outwards.
        private readonly List<string> segments = new List<string>();
        private Origin origin;

        /// <summary>An error in your own words, for a hook to throw. Its place is filled in for you.</summary>
        public WireException(string reason) => Reason = reason;

        internal WireException(Origin origin, string name, int offset, string reason, int needed)
        {
            (this.origin, Offset, Reason, Needed) = (origin, offset, reason, needed);
            Prepend(name);
        }

        /// <summary>What is wrong, without the place.</summary>
        public string Reason { get; }

        /// <summary>The position of the fault, in bytes from the start of the message.</summary>
        public int Offset { get; private set; }

        /// <summary>If the input ended early, the least number of further bytes that could complete it; else 0.</summary>
        public int Needed { get; private set; }

        /// <summary>Whether the input ended early, so that more of it could help.</summary>
        public bool IsIncomplete => Needed > 0;

        /// <summary>The field at fault, in Rust's names, such as <c>Roster.players[3].name</c>.</summary>
        public string Path => Joined(origin.IsRegistry && segments.Count > 0 ? "" : origin.Label);

        /// <summary>The path, the offset and the reason, on one line that is safe to log.</summary>
        public override string Message
        {
            get
            {
                string path = Path, reason = Wire.Escape(Reason);
                if (path.Length > LongestShownPath)
                {
                    path = path.Substring(0, LongestShownPath / 3) + "\u2026" + path.Substring(path.Length - LongestShownPath / 3);
                }
                if (origin.Message is null) return reason;
                return $"{path}{(path.Length > 0 ? " " : "")}at byte {Offset}: {reason}";
            }
        }

        /// <summary>
        /// Puts a label in front of the path, with an index for each <c>#</c>. It is an exception filter, and
        /// never catches: rethrowing at each of hundreds of levels would overflow the stack.
        /// </summary>
        internal bool PassesThrough(Origin here, int offset, string label, int[] indexes)
        {
            if (origin.Message != here.Message)
            {
                // A hook made it, or it arose in other bytes, so its offset means nothing here.
                (origin, Offset, Needed) = (here, offset, 0);
            }
            string[] parts = label.Split('#');
            for (int i = 1; i < parts.Length; i++) parts[i] = indexes[i - 1].ToString(CultureInfo.InvariantCulture) + parts[i];
            Prepend(string.Concat(parts));
            return false;
        }

        private string Joined(string? start)
        {
            var path = new StringBuilder(start);
            for (int i = segments.Count - 1; i >= 0; i--)
            {
                if (path.Length > 0 && segments[i][0] != '[') path.Append('.');
                path.Append(segments[i]);
            }
            return path.ToString();
        }

        private void Prepend(string segment)
        {
            if (segment.Length > 0) segments.Add(segment);
        }

        /// <summary>The message that an error belongs to.</summary>
        internal readonly struct Origin
        {
            internal readonly object? Message;
            internal readonly string? Label;
            internal readonly bool IsRegistry;

            internal Origin(object message, string label, bool isRegistry) =>
                (Message, Label, IsRegistry) = (message, label, isRegistry);
        }
    }
}
