using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Tests
{
    /// <summary>Runs each public method of the classes here whose names end in <c>Tests</c>.</summary>
    internal static class Check
    {
        public static int RunAll()
        {
            MethodInfo[] tests = typeof(Check).Assembly.GetTypes()
                .Where(type => type.Namespace == nameof(Tests) && type.Name.EndsWith("Tests"))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToArray();
            int failed = 0;
            foreach (MethodInfo test in tests)
            {
                try
                {
                    test.Invoke(null, null);
                }
                catch (TargetInvocationException error)
                {
                    failed++;
                    Console.Error.WriteLine($"FAILED {test.DeclaringType!.Name}.{test.Name}: {error.InnerException}");
                }
            }
            Console.WriteLine($"{tests.Length - failed} of {tests.Length} tests passed");
            return failed == 0 && tests.Length > 0 ? 0 : 1;
        }

        public static byte[] Hex(string digits) => Driver.Parser.Hex("b" + digits.Replace(" ", ""));

        public static long Allocated(Action action)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            action();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        public static void True(bool condition, [CallerLineNumber] int line = 0)
        {
            if (!condition) throw new Exception($"line {line}: it does not hold");
        }

        public static void Equal<T>(T expected, T actual, [CallerLineNumber] int line = 0)
        {
            if (!Equals(expected, actual)) throw new Exception($"line {line}: expected {expected}, but got {actual}");
        }

        public static void Bytes(string expected, ReadOnlySpan<byte> actual, [CallerLineNumber] int line = 0) =>
            Equal(Driver.Printer.Bytes(Hex(expected)), Driver.Printer.Bytes(actual.ToArray()), line);

        public static T Throws<T>(Action action, [CallerLineNumber] int line = 0) where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                return error;
            }
            throw new Exception($"line {line}: nothing was thrown");
        }
    }
}
