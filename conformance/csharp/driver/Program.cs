using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;

namespace Driver
{
    /// <summary><c>conformance SUITE TYPES</c> answers the cases on standard input, and <c>conformance test</c> runs the tests.</summary>
    internal static class Program
    {
        private const int StackForNotation = 128 << 20;

        private static int Main(string[] args)
        {
#if TESTS
            if (args[0] == "test") return Tests.Check.RunAll();
#endif
            var thread = new Thread(() => AnswerAll(args[0], new Schema(File.ReadAllText(args[1]))), StackForNotation);
            thread.Start();
            thread.Join();
            return 0;
        }

        private static void AnswerAll(string suite, Schema schema)
        {
            Dictionary<string, Type> types = typeof(Program).Assembly.GetTypes()
                .Where(type => !type.IsNested && string.Equals(type.Namespace, suite.Replace("_", ""), StringComparison.OrdinalIgnoreCase))
                .ToDictionary(type => type.Name);
            var roots = new Dictionary<string, Root>();
            using var output = new StreamWriter(Console.OpenStandardOutput());
            using var input = new StreamReader(Console.OpenStandardInput());
            while (input.ReadLine() is string line)
            {
                string[] words = line.Split(' ');
                string name = words[1];
                if (!roots.TryGetValue(name, out Root? root))
                {
                    roots[name] = root = Root.Of(types[name], types[name].IsEnum ? types[name + "Codec"] : types[name]);
                }
                if (words[2] == "new") root.Restart();
                output.WriteLine($"{words[0]} {Answer(root, schema, words)}");
            }
        }

        private static string Answer(Root root, Schema schema, string[] words)
        {
            // Only long input can nest deeply.
            bool isLong = words.Length > 100 || words[4].Length > 100;
            try
            {
                if (words[3] == "encode")
                {
                    if (!Parser.TryParse(words.Skip(4), root.Type, out object? built)) return "unfit";
                    return "bytes " + Printer.Bytes(OnUsualStack(isLong, () => root.Encode(built)));
                }
                byte[] input = Parser.Hex(words[4]);
                (object? value, int used) = OnUsualStack(isLong, () => root.Decode(input, words[3] == "prefix"));
                if (value is null) return "incomplete";
                string again;
                try
                {
                    again = Printer.Bytes(OnUsualStack(isLong, () => root.Encode(value)));
                }
                catch (Exception error) when (IsWireError(error))
                {
                    again = "refused";
                }
                return $"value {used} {again} {new Printer(schema).Root(words[1], value)}";
            }
            catch (Exception error) when (IsWireError(error))
            {
                object? Property(string name) => error.GetType().GetProperty(name)!.GetValue(error);
                return $"error {Property("Offset")} {(Property("Path") is string { Length: > 0 } path ? path : "-")} {OneLine(error.Message)}";
            }
            catch (Exception error)
            {
                return "crash " + OneLine(error.ToString());
            }
        }

        /// <summary>Runs the codec with no more stack than a thread on Windows has.</summary>
        private static T OnUsualStack<T>(bool isLong, Func<T> work)
        {
            if (!isLong) return work();
            (T result, Exception? failure) = (default(T)!, null);
            var thread = new Thread(() =>
            {
                try
                {
                    result = work();
                }
                catch (Exception error)
                {
                    failure = error;
                }
            }, 1 << 20);
            thread.Start();
            thread.Join();
            return failure is null ? result : throw (IsWireError(failure) ? failure : new TargetInvocationException(failure));
        }

        private static bool IsWireError(Exception error) => error.GetType().Name == "WireException";

        private static string OneLine(string text) => string.Concat(text.Take(600).Select(c => c < ' ' || c > '~' ? '?' : c));
    }
}
