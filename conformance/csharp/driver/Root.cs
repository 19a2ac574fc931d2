using System;
using System.Buffers;
using System.Linq;
using System.Reflection;

namespace Driver
{
    /// <summary>A generated type's public methods, and its contexts.</summary>
    internal abstract class Root
    {
        public abstract Type Type { get; }

        /// <summary>For a type whose methods are in <paramref name="holder"/>.</summary>
        public static Root Of(Type type, Type holder)
        {
            Type context = holder.GetMethod("Decode")!.GetParameters().ElementAtOrDefault(1)?.ParameterType ?? typeof(object);
            return (Root)Activator.CreateInstance(typeof(Typed<,>).MakeGenericType(type, context), holder)!;
        }

        public abstract void Restart();

        /// <summary>The value is null if a prefix is incomplete.</summary>
        public abstract (object? Value, int Used) Decode(byte[] bytes, bool isPrefix);

        public abstract byte[] Encode(object? value);

        private sealed class Typed<T, TContext> : Root where TContext : new()
        {
            private readonly Type holder;
            private readonly WholeWith whole;
            private readonly PrefixWith prefix;
            private readonly bool hasContext = typeof(TContext) != typeof(object);
            private TContext reading = new(), writing = new();

            // Reflection cannot pass a span, but a delegate can.
            public Typed(Type holder)
            {
                this.holder = holder;
                if (hasContext)
                {
                    (whole, prefix) = (Bound<WholeWith>("Decode"), Bound<PrefixWith>("TryDecodePrefix"));
                    return;
                }
                var (plainWhole, plainPrefix) = (Bound<Whole>("Decode"), Bound<Prefix>("TryDecodePrefix"));
                whole = (bytes, _) => plainWhole(bytes);
                prefix = (ReadOnlySpan<byte> bytes, TContext _, out T value, out int used) => plainPrefix(bytes, out value, out used);
            }

            private delegate T Whole(ReadOnlySpan<byte> bytes);
            private delegate T WholeWith(ReadOnlySpan<byte> bytes, TContext context);
            private delegate bool Prefix(ReadOnlySpan<byte> bytes, out T value, out int used);
            private delegate bool PrefixWith(ReadOnlySpan<byte> bytes, TContext context, out T value, out int used);

            public override Type Type => typeof(T);

            public override void Restart() => (reading, writing) = (new(), new());

            public override (object? Value, int Used) Decode(byte[] bytes, bool isPrefix)
            {
                if (!isPrefix) return (whole(bytes, reading), bytes.Length);
                return prefix(bytes, reading, out T value, out int used) ? (value, used) : (null, 0);
            }

            /// <summary>Where no context would notice, it also writes into too little room that is not zeros.</summary>
            public override byte[] Encode(object? value)
            {
                byte[] bytes = (byte[])Call("ToBytes", value)!;
                if (hasContext) return bytes;
                var output = new ArrayBufferWriter<byte>(bytes.Length / 2 + 1);
                output.GetSpan().Fill(0xa5);
                Call("Encode", value, output);
                return output.WrittenSpan.SequenceEqual(bytes) ? bytes : throw new InvalidOperationException("Encode and ToBytes differ.");
            }

            private object? Call(string name, object? value, params object?[] args)
            {
                MethodInfo method = holder.GetMethod(name)!;
                if (method.IsStatic) args = args.Prepend(value).ToArray();
                if (hasContext) args = args.Append(writing).ToArray();
                return method.Invoke(value, BindingFlags.DoNotWrapExceptions, null, args, null);
            }

            private TDelegate Bound<TDelegate>(string name) where TDelegate : Delegate =>
                (TDelegate)Delegate.CreateDelegate(typeof(TDelegate), holder.GetMethod(name)!);
        }
    }
}
