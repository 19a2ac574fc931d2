using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Net;
using System.Numerics;
using System.Reflection;

namespace Driver
{
    /// <summary>Builds a value from the oracle's notation, with the generated constructors.</summary>
    internal sealed class Parser
    {
        private readonly Queue<string> words;

        private Parser(IEnumerable<string> words) => this.words = new Queue<string>(words);

        /// <summary>It gives false if the type cannot hold the value.</summary>
        public static bool TryParse(IEnumerable<string> words, Type type, out object? value)
        {
            try
            {
                value = new Parser(words).Value(type);
                return true;
            }
            catch (OverflowException)
            {
                value = null;
                return false;
            }
        }

        /// <summary>The bytes of a word, after its letter.</summary>
        public static byte[] Hex(string word)
        {
            var bytes = new byte[word.Length / 2];
            for (int i = 0; i < bytes.Length; i++) bytes[i] = byte.Parse(word.AsSpan(1 + 2 * i, 2), NumberStyles.HexNumber);
            return bytes;
        }

        private static object FromBytes(byte[] bytes, Type type)
        {
            if (type == typeof(byte[])) return bytes;
            if (type == typeof(Guid)) return bytes.Length == 16 ? new Guid(Printer.Bytes(bytes).Substring(1)) : throw new OverflowException();
            if (type == typeof(IPAddress)) return bytes.Length is 4 or 16 ? new IPAddress(bytes) : throw new OverflowException();
            return new IPEndPoint((IPAddress)FromBytes(bytes.SkipLast(2).ToArray(), typeof(IPAddress)), bytes[^2] << 8 | bytes[^1]);
        }

        private object? Value(Type type)
        {
            string word = words.Dequeue();
            switch (word)
            {
                case "true" or "false": return word == "true";
                case "none": return null;
                case "some":
                    type = Nullable.GetUnderlyingType(type) ?? type;
                    return type.Name == "Some`1" ? Constructed(type) : Value(type);
                case "(": return Closed(type.IsEnum ? Enum.ToObject(type, Value(Enum.GetUnderlyingType(type))!) : Constructed(type));
                case "[" or "<" or "{": return Closed(type.IsArray ? List(type.GetElementType()!) : Keyed(type));
            }
            switch (word[0])
            {
                case '#':
                    int position = int.Parse(word.Substring(1).Split(':')[0]);
                    words.Dequeue();
                    return Closed(type.IsEnum ? Schema.Constants(type)[position] : Constructed(Schema.Variants(type)[position]));
                case 'f': return BitConverter.Int32BitsToSingle(int.Parse(word.AsSpan(1), NumberStyles.HexNumber));
                case 'd': return BitConverter.Int64BitsToDouble(long.Parse(word.AsSpan(1), NumberStyles.HexNumber));
                case 's':
                    byte[] units = Hex(word);
                    return new string(Enumerable.Range(0, units.Length / 2).Select(i => (char)(units[2 * i] << 8 | units[2 * i + 1])).ToArray());
                case 'b': return FromBytes(Hex(word), type);
                default: return type == typeof(BigInteger) ? BigInteger.Parse(word) : Convert.ChangeType(decimal.Parse(word), type);
            }
        }

        private object Closed(object value)
        {
            words.Dequeue();
            return value;
        }

        private object Constructed(Type type)
        {
            ParameterInfo[] parameters = type.GetConstructors().Select(it => it.GetParameters()).OrderBy(it => it.Length).LastOrDefault()
                ?? Array.Empty<ParameterInfo>();

            // A tuple keeps its members after the seventh in a tuple of their own.
            object?[] args = parameters.Select(it => it.Name == "rest" && type.IsGenericType ? Constructed(it.ParameterType) : Value(it.ParameterType)).ToArray();
            return args.Length == 0 ? Activator.CreateInstance(type)! : type.GetConstructors().First(it => it.GetParameters().Length == args.Length).Invoke(args);
        }

        private Array List(Type item)
        {
            var items = new List<object?>();
            while (words.Peek() != "]") items.Add(Value(item));
            var array = Array.CreateInstance(item, items.Count);
            for (int i = 0; i < items.Count; i++) array.SetValue(items[i], i);
            return array;
        }

        private object Keyed(Type type)
        {
            object container = Activator.CreateInstance(type)!;
            MethodInfo add = type.GetMethod("TryAdd") ?? type.GetMethod("Add")!;
            while (words.Peek() is not ("]" or ">" or "}"))
            {
                if (add.Invoke(container, type.GetGenericArguments().Select(Value).ToArray()) is false) throw new OverflowException();
            }
            return container;
        }
    }
}
