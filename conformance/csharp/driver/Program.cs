using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Driver
{
    /// <summary><c>conformance CASES ANSWERS SUITE...</c> answers the cases in a folder, and <c>conformance test</c> runs the tests.</summary>
    internal static class Program
    {
        private const int StackForNotation = 128 << 20;

        private static int Main(string[] args)
        {
#if TESTS
            if (args[0] == "test") return Tests.Check.RunAll();
#endif
            Exception? failure = Stacks.FailureOn(StackForNotation, () =>
            {
                foreach (string suite in args.Skip(2)) AnswerAll(suite, Path.Combine(args[0], suite), Path.Combine(args[1], suite));
            });
            return failure is null ? 0 : throw new TargetInvocationException(failure);
        }

        private static void AnswerAll(string suite, string cases, string answers)
        {
            var schema = new Schema(File.ReadAllText(cases + ".types.json"));
            // The namespace has a suffix where a type has taken the suite's name.
            string[] namespaces = { suite.Replace("_", ""), suite.Replace("_", "") + "Protocol" };
            Dictionary<string, Type> types = typeof(Program).Assembly.GetTypes()
                .Where(type => !type.IsNested && namespaces.Contains(type.Namespace, StringComparer.OrdinalIgnoreCase))
                .ToDictionary(type => type.Name);

            // Where the runtime cannot tell that this thread's stack is large.
            types["Wire"].GetProperty("MaxStack", BindingFlags.NonPublic | BindingFlags.Static)?.SetValue(null, StackForNotation / 2);
            var roots = new Dictionary<string, Root>();
            using var output = new StreamWriter(answers + ".answers");
            foreach (string line in File.ReadLines(cases + ".cases"))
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

        /// <summary>
        /// Runs the codec with no more stack than a thread on Windows has. A message may be refused as too deep
        /// for that, as the manual says, and must then get Rust's verdict on this thread's large stack.
        /// </summary>
        private static T OnUsualStack<T>(bool isLong, Func<T> work)
        {
            if (!isLong) return work();
            T result = default!;
            return Stacks.FailureOn(Stacks.WindowsStack, () => result = work()) switch
            {
                null => result,
                var error when !IsWireError(error) => throw new TargetInvocationException(error),
                var error => error.Message.EndsWith("too deep for this thread's stack") ? work() : throw error,
            };
        }

        private static bool IsWireError(Exception error) => error.GetType().Name == "WireException";

        private static string OneLine(string text) => string.Concat(text.Take(600).Select(c => c < ' ' || c > '~' ? '?' : c));
    }
}
