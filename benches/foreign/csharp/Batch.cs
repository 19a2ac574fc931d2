using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;

namespace Yardsticks
{
    /// <summary>A workload's messages, and the loops over them that are timed.</summary>
    internal sealed class Batch
    {
        private const double SampleNanoseconds = 1e6;

        private readonly List<Cell> cells = new();

        public Batch(string path)
        {
            File = System.IO.File.ReadAllBytes(path);
            var (messages, starts) = (new List<byte[]>(), new List<int>());
            for (int at = 0; at < File.Length; at += 4 + messages[^1].Length)
            {
                starts.Add(at + 4);
                messages.Add(File.AsSpan(at + 4, BitConverter.ToInt32(File, at)).ToArray());
            }
            (Messages, Starts) = (messages.ToArray(), starts.ToArray());
        }

        public byte[] File { get; }
        public byte[][] Messages { get; }

        /// <summary>Where each message is in the file.</summary>
        public int[] Starts { get; }

        /// <summary>Adds a loop over all of the messages.</summary>
        public void Add(string name, Action loop) => cells.Add(new Cell(name, loop));

        /// <summary>Throws unless a codec wrote the bytes that it had read.</summary>
        public void Expect(int index, ReadOnlySpan<byte> written)
        {
            if (!written.SequenceEqual(Messages[index])) throw new InvalidDataException($"Message {index} came back changed.");
        }

        /// <summary>Samples the cells in turn, and prints the least time of each for one message.</summary>
        public void Measure(string workload, double seconds)
        {
            double stop = Now() + 1e9 * seconds;
            do
            {
                foreach (Cell cell in cells)
                {
                    int rounds = (int)Math.Max(1, SampleNanoseconds / cell.Least);
                    double start = Now();
                    for (int round = 0; round < rounds; round++) cell.Loop();
                    cell.Least = Math.Min(cell.Least, (Now() - start) / rounds);
                }
            }
            while (Now() < stop);
            foreach (Cell cell in cells)
            {
                Console.WriteLine($"{workload} {cell.Name} {(cell.Least / Messages.Length).ToString("F2", CultureInfo.InvariantCulture)}");
            }
        }

        private static double Now() => Stopwatch.GetTimestamp() * (1e9 / Stopwatch.Frequency);

        private sealed class Cell
        {
            public Cell(string name, Action loop) => (Name, Loop) = (name, loop);

            public string Name { get; }
            public Action Loop { get; }
            public double Least { get; set; } = double.MaxValue;
        }
    }
}
