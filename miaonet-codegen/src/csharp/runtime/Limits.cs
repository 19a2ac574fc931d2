namespace Protocol
{
    using System;
    using System.Collections.Generic;
    using System.Runtime.CompilerServices;

    internal static partial class Wire
    {
        internal const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;
        internal const MethodImplOptions Apart = MethodImplOptions.NoInlining;

        /// <summary>Counts the containers that are open.</summary>
        internal struct Nesting
        {
            private const int DefaultDepth = 128, MostOpen = 1024, SurelyOnTheStack = 3;

            private int open;

            // The least number of open containers that is too many, or 0 while no limit has been stated.
            private int tooMany;

            /// <summary>Opens one, or says why it cannot.</summary>
            [MethodImpl(Inline)]
            internal string? Descend() => ++open <= SurelyOnTheStack && open != tooMany ? null : Refusal();

            internal void Ascend() => open--;

            internal int Limit(int max)
            {
                int token = tooMany, wanted = open + Math.Min(max, MostOpen) + 1;
                if (tooMany == 0 || wanted < tooMany) tooMany = wanted;
                return token;
            }

            internal void Restore(int token) => tooMany = token;

            private readonly string? Refusal()
            {
                if (tooMany == 0 ? open > DefaultDepth : open >= tooMany) return "nested deeper than the max_depth allows";
                return open <= MostOpen && RuntimeHelpers.TryEnsureSufficientExecutionStack() ? null : "nested too deep for the stack";
            }
        }

        /// <summary>What hooks share for the length of a message: one value of each type.</summary>
        internal class Shared
        {
            private List<object>? values;

            internal T Get<T>() where T : class, new()
            {
                values ??= new List<object>();
                foreach (object known in values)
                {
                    if (known.GetType() == typeof(T)) return (T)known;
                }
                var value = new T();
                values.Add(value);
                return value;
            }
        }
    }
}
