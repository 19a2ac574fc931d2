using System;
using System.Threading;

namespace Driver
{
    /// <summary>Runs work on a stack of a given size.</summary>
    internal static class Stacks
    {
        /// <summary>The size of a thread's stack on Windows.</summary>
        public const int WindowsStack = 1 << 20;

        /// <summary>What <paramref name="work"/> throws, if anything.</summary>
        public static Exception? FailureOn(int stack, Action work)
        {
            Exception? failure = null;
            var thread = new Thread(() =>
            {
                try
                {
                    work();
                }
                catch (Exception error)
                {
                    failure = error;
                }
            }, stack);
            thread.Start();
            thread.Join();
            return failure;
        }
    }
}
