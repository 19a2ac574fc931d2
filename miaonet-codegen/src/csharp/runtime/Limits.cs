namespace Protocol
{
    using System;
    using System.Collections.Generic;
    using System.Runtime.CompilerServices;
#if !NETCOREAPP
    using System.Runtime.InteropServices;
#endif

    internal static partial class Wire
    {
        internal const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;
        internal const MethodImplOptions Apart = MethodImplOptions.NoInlining;

#if !NETCOREAPP
        private const int DefaultMaxStack = 512 << 10;

        /// <summary>How many bytes of this thread's stack a message may take, or null for 512 KiB. Mono cannot tell how many are left.</summary>
        [field: ThreadStatic]
        internal static int? MaxStack { get; set; }
#endif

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

            private string? Refusal()
            {
                if (tooMany == 0 ? open > DefaultDepth : open >= tooMany) return "nested deeper than the max_depth allows";
                if (open > MostOpen) return "nested deeper than 1,024 levels";
                return HasStack() ? null : "nested too deep for this thread's stack";
            }

#if NETCOREAPP
            internal readonly Nesting Copy() => this;

            private static bool HasStack() => RuntimeHelpers.TryEnsureSufficientExecutionStack();
#else
            // What the message had taken of the stack where this copy lies.
            private long stackBefore;

            /// <summary>For a reader or writer that will lie at the top of the stack.</summary>
            internal Nesting Copy() => new Nesting { open = open, tooMany = tooMany, stackBefore = StackTaken() };

            private bool HasStack() => StackTaken() <= (MaxStack ?? DefaultMaxStack) && RuntimeHelpers.TryEnsureSufficientExecutionStack();

            /// <summary>This is a part of a ref struct, and so on the stack too. An interpreter's stack may grow upwards.</summary>
            private long StackTaken()
            {
                int top = 0;
                return stackBefore + sizeof(int) * (long)Math.Min(Distance(ref top, ref open), Distance(ref open, ref top));
            }

            /// <summary>Compares addresses with no <c>unsafe</c>, and reads neither span.</summary>
            private static int Distance(ref int low, ref int high)
            {
                const int Far = 1 << 28;

                return MemoryMarshal.CreateSpan(ref low, Far).Overlaps(MemoryMarshal.CreateSpan(ref high, 1), out int apart) ? apart : Far;
            }
#endif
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
