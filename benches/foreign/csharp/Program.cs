using System;
using System.Buffers;
using System.Globalization;
using System.IO;
using System.Linq;

namespace Yardsticks
{
    /// <summary><c>bench DATA WORKLOAD SECONDS</c>. Where codecs are compared, each cell has a loop of its own, which calls no delegate.</summary>
    internal static class Program
    {
        // Decoded values escape to here. A struct spares each store the check that an array of objects makes.
        private static readonly Slot[] Sink = new Slot[8];

        private static void Main(string[] args)
        {
            string messages = args[1] is "stream" or "cut" or "malformed" ? "event" : args[1];
            var batch = new Batch(Path.Combine(args[0], messages + ".bin"));
            Action<Codecs> add = args[1] switch
            {
                "frame" => Frames,
                "roster" => Rosters,
                "mesh" => Meshes,
                "event" => Alone(bytes => Bench.Event.Decode(bytes), (value, to) => value.Encode(to)),
                "snapshot" => Alone(bytes => Bench.Snapshot.Decode(bytes), (value, to) => value.Encode(to)),
                "table" => Alone(bytes => Bench.Table.Decode(bytes), (value, to) => value.Encode(to)),
                "ascii" or "chinese" => Alone(bytes => Bench.Article.Decode(bytes), (value, to) => value.Encode(to)),
                "outline" => Alone(bytes => Bench.Outline.Decode(bytes), (value, to) => value.Encode(to)),
                "track" => Alone(bytes => Bench.Track.Decode(bytes), (value, to) => value.Encode(to)),
                "stream" => Streamed,
                "cut" => Cut,
                "malformed" => Malformed,
                _ => throw new ArgumentException($"There is no workload {args[1]}."),
            };
            add(new Codecs(batch));
            batch.Measure(args[1], double.Parse(args[2], CultureInfo.InvariantCulture));
        }

        private static void Frames(Codecs c)
        {
            var (input, starts, source, reader, target, writer, limit, output) = c.Parts;
            Frame[] own = c.ByHand(Plain.ReadFrame, Plain.Write, bytes => Limit.ReadFrame(bytes), limit.Write);
            c.Batch.Add("plain enc", () => { foreach (var value in own) { target.Position = 0; Plain.Write(writer, value); } });
            c.Batch.Add("plain dec", () => { for (int i = 0; i < input.Length; i++) { source.Position = starts[i]; Sink[i & 7].Value = Plain.ReadFrame(reader); } });
            c.Batch.Add("limit enc", () => { foreach (var value in own) { limit.Reset(); limit.Write(value); } });
            c.Batch.Add("limit dec", () => { for (int i = 0; i < input.Length; i++) Sink[i & 7].Value = Limit.ReadFrame(input[i]); });
            Bench.Frame[] values = c.Generated(bytes => Bench.Frame.Decode(bytes), (value, to) => value.Encode(to));
            c.Batch.Add("generated enc", () => { foreach (var value in values) { Reset(output); value.Encode(output); } });
            c.Batch.Add("generated dec", () => { for (int i = 0; i < input.Length; i++) Sink[i & 7].Value = Bench.Frame.Decode(input[i]); });
        }

        private static void Rosters(Codecs c)
        {
            var (input, starts, source, reader, target, writer, limit, output) = c.Parts;
            Roster[] own = c.ByHand(Plain.ReadRoster, Plain.Write, bytes => Limit.ReadRoster(bytes), limit.Write);
            c.Batch.Add("plain enc", () => { foreach (var value in own) { target.Position = 0; Plain.Write(writer, value); } });
            c.Batch.Add("plain dec", () => { for (int i = 0; i < input.Length; i++) { source.Position = starts[i]; Sink[i & 7].Value = Plain.ReadRoster(reader); } });
            c.Batch.Add("limit enc", () => { foreach (var value in own) { limit.Reset(); limit.Write(value); } });
            c.Batch.Add("limit dec", () => { for (int i = 0; i < input.Length; i++) Sink[i & 7].Value = Limit.ReadRoster(input[i]); });
            Bench.Roster[] values = c.Generated(bytes => Bench.Roster.Decode(bytes), (value, to) => value.Encode(to));
            c.Batch.Add("generated enc", () => { foreach (var value in values) { Reset(output); value.Encode(output); } });
            c.Batch.Add("generated dec", () => { for (int i = 0; i < input.Length; i++) Sink[i & 7].Value = Bench.Roster.Decode(input[i]); });
        }

        private static void Meshes(Codecs c)
        {
            var (input, starts, source, reader, target, writer, limit, output) = c.Parts;
            Mesh[] own = c.ByHand(Plain.ReadMesh, Plain.Write, bytes => Limit.ReadMesh(bytes), limit.Write);
            c.Batch.Add("plain enc", () => { foreach (var value in own) { target.Position = 0; Plain.Write(writer, value); } });
            c.Batch.Add("plain dec", () => { for (int i = 0; i < input.Length; i++) { source.Position = starts[i]; Sink[i & 7].Value = Plain.ReadMesh(reader); } });
            c.Batch.Add("limit enc", () => { foreach (var value in own) { limit.Reset(); limit.Write(value); } });
            c.Batch.Add("limit dec", () => { for (int i = 0; i < input.Length; i++) Sink[i & 7].Value = Limit.ReadMesh(input[i]); });
            Bench.Mesh[] values = c.Generated(bytes => Bench.Mesh.Decode(bytes), (value, to) => value.Encode(to));
            c.Batch.Add("generated enc", () => { foreach (var value in values) { Reset(output); value.Encode(output); } });
            c.Batch.Add("generated dec", () => { for (int i = 0; i < input.Length; i++) Sink[i & 7].Value = Bench.Mesh.Decode(input[i]); });
        }

        /// <summary>A workload that has no code by hand.</summary>
        private static Action<Codecs> Alone<T>(Func<byte[], T> decode, Action<T, IBufferWriter<byte>> encode) where T : class => c =>
        {
            var (input, output) = (c.Parts.Input, c.Parts.Output);
            T[] values = c.Generated(decode, encode);
            c.Batch.Add("generated enc", () => { foreach (var value in values) { Reset(output); encode(value, output); } });
            c.Batch.Add("generated dec", () => { for (int i = 0; i < input.Length; i++) Sink[i & 7].Value = decode(input[i]); });
        };

        /// <summary>Events as from a socket, in segments that end anywhere.</summary>
        private static void Streamed(Codecs c)
        {
            const int Segment = 1400;

            byte[] all = c.Parts.Input.SelectMany(message => message).ToArray();
            var stream = new Bench.Deframer();
            c.Batch.Add("generated dec", () =>
            {
                for (int at = 0; at < all.Length; at += Segment)
                {
                    stream.Push(all.AsSpan(at, Math.Min(Segment, all.Length - at)));
                    while (Bench.Event.TryDecodeNext(stream, out var value)) Sink[at & 7].Value = value;
                }
            });
        }

        /// <summary>Events that lack their last byte.</summary>
        private static void Cut(Codecs c) => c.Batch.Add("generated dec", () =>
        {
            foreach (byte[] bytes in c.Parts.Input)
            {
                if (Bench.Event.TryDecodePrefix(bytes.AsSpan(0, bytes.Length - 1), out _, out _)) throw new InvalidDataException("A cut event decoded.");
            }
        });

        /// <summary>Events with a tag that no variant has.</summary>
        private static void Malformed(Codecs c)
        {
            foreach (byte[] bytes in c.Parts.Input) bytes[bytes[0] < 0x80 ? 1 : 2] = 0x7f;
            c.Batch.Add("generated dec", () =>
            {
                foreach (byte[] bytes in c.Parts.Input)
                {
                    try
                    {
                        throw new InvalidDataException($"{Bench.Event.Decode(bytes)} is malformed, but decoded.");
                    }
                    catch (Bench.WireException error)
                    {
                        Sink[0].Value = error;
                    }
                }
            });
        }

#if NET8_0_OR_GREATER
        private static void Reset(ArrayBufferWriter<byte> output) => output.ResetWrittenCount();
#else
        private static void Reset(ArrayBufferWriter<byte> output) => output.Clear();
#endif

        private struct Slot
        {
            public object Value;
        }

        /// <summary>What the codecs read from and write to, and the checks that they agree with Rust.</summary>
        private sealed class Codecs
        {
            public Codecs(Batch batch)
            {
                var (source, target) = (new MemoryStream(batch.File), new MemoryStream());
                Batch = batch;
                Parts = (batch.Messages, batch.Starts, source, new BinaryReader(source), target, new BinaryWriter(target), new Limit(), new(1 << 16));
            }

            public Batch Batch { get; }

            public (byte[][] Input, int[] Starts, MemoryStream Source, BinaryReader Reader, MemoryStream Target, BinaryWriter Writer,
                Limit Limit, ArrayBufferWriter<byte> Output) Parts { get; }

            /// <summary>Each yardstick writes what the other read.</summary>
            public T[] ByHand<T>(Func<BinaryReader, T> readPlain, Action<BinaryWriter, T> writePlain, Func<byte[], T> readLimit, Action<T> writeLimit)
            {
                T[] values = Array.ConvertAll(Batch.Messages, bytes => readLimit(bytes));
                for (int i = 0; i < values.Length; i++)
                {
                    Parts.Target.SetLength(0);
                    writePlain(Parts.Writer, values[i]);
                    Batch.Expect(i, Parts.Target.ToArray());
                    Parts.Source.Position = Batch.Starts[i];
                    Parts.Limit.Reset();
                    writeLimit(readPlain(Parts.Reader));
                    Batch.Expect(i, Parts.Limit.Written);
                }
                return values;
            }

            public T[] Generated<T>(Func<byte[], T> decode, Action<T, IBufferWriter<byte>> encode)
            {
                T[] values = Array.ConvertAll(Batch.Messages, bytes => decode(bytes));
                for (int i = 0; i < values.Length; i++)
                {
                    Reset(Parts.Output);
                    encode(values[i], Parts.Output);
                    Batch.Expect(i, Parts.Output.WrittenSpan);
                }
                return values;
            }
        }
    }
}
