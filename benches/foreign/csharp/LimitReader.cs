using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using static System.Buffers.Binary.BinaryPrimitives;

namespace Yardsticks
{
    /// <summary>Careful code by hand: spans, one check for each fixed run, and strict in both directions.</summary>
    internal sealed partial class Limit
    {
        private const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;

        private static readonly UTF8Encoding Utf8 = new UTF8Encoding(false, true);

        public static Frame ReadFrame(ReadOnlySpan<byte> rest)
        {
            ReadOnlySpan<byte> run = Take(ref rest, 22);
            var frame = new Frame
            {
                Position = new Vec { X = Float(run, 0), Y = Float(run, 4) },
                AnimationFrame = ReadUInt16LittleEndian(run.Slice(8)),
                AnimationId = ReadUInt16LittleEndian(run.Slice(10)),
                Scale = new Vec { X = Float(run, 12), Y = Float(run, 16) },
                Flags = ReadUInt16LittleEndian(run.Slice(20)),
            };
            if ((frame.Flags & 8) != 0) frame.Dashes = Take(ref rest, 1)[0];
            if (!rest.IsEmpty) Refuse();
            return frame;
        }

        public static Roster ReadRoster(ReadOnlySpan<byte> rest)
        {
            var roster = new Roster { Id = ReadInt32LittleEndian(Take(ref rest, 4)), Name = ReadText(ref rest) };
            int count = ReadUInt16LittleEndian(Take(ref rest, 2));
            if (count * 6 > rest.Length) Refuse();
            Channel[] channels = roster.Channels = new Channel[count];
            for (int i = 0; i < channels.Length; i++) channels[i] = new Channel { Id = ReadInt32LittleEndian(Take(ref rest, 4)), Name = ReadText(ref rest) };
            count = ReadUInt16LittleEndian(Take(ref rest, 2));
            if (count * 16 > rest.Length) Refuse();
            Player[] players = roster.Players = new Player[count];
            for (int i = 0; i < players.Length; i++) players[i] = ReadPlayer(ref rest);
            if (!rest.IsEmpty) Refuse();
            return roster;
        }

        public static Mesh ReadMesh(ReadOnlySpan<byte> rest)
        {
            uint count = ReadUInt32BigEndian(Take(ref rest, 4));
            if (count * 48L != rest.Length) Refuse();
            var triangles = new float[count][];
            ReadOnlySpan<int> words = MemoryMarshal.Cast<byte, int>(rest);
            for (int i = 0; i < triangles.Length; i++)
            {
                var triangle = new float[12];
                Swap(words.Slice(12 * i, 12), MemoryMarshal.Cast<float, int>(triangle.AsSpan()));
                triangles[i] = triangle;
            }
            return new Mesh { Triangles = triangles };
        }

        private static Player ReadPlayer(ref ReadOnlySpan<byte> input)
        {
            ReadOnlySpan<byte> rest = input;
            int has = Take(ref rest, 1)[0];
            var player = new Player();
            if (has > 3) Refuse();
            if ((has & 1) != 0)
            {
                ReadOnlySpan<byte> run = Take(ref rest, 20);
                player.Graphics = new[] { ReadHair(run, 0), ReadHair(run, 5), ReadHair(run, 10), ReadHair(run, 15) };
            }
            if ((has & 2) != 0)
            {
                ReadOnlySpan<byte> run = Take(ref rest, 15);
                if (run[14] > 1) Refuse();
                player.State = new State
                {
                    Position = new Vec { X = Float(run, 0), Y = Float(run, 4) },
                    Dashes = run[8],
                    TimeRate = Float(run, 9),
                    Sprite = run[13],
                    Dead = run[14] != 0,
                };
            }
            ReadOnlySpan<byte> ids = Take(ref rest, 8);
            player.Channel = ReadInt32LittleEndian(ids);
            player.Id = ReadInt32LittleEndian(ids.Slice(4));
            player.Name = ReadText(ref rest);
            player.Map = ReadText(ref rest);
            player.Side = Take(ref rest, 1)[0];
            player.Room = ReadText(ref rest);
            input = rest;
            return player;
        }

        [MethodImpl(Inline)]
        private static Hair ReadHair(ReadOnlySpan<byte> run, int at) => new Hair { Length = run[at], Color = ReadInt32LittleEndian(run.Slice(at + 1)) };

        [MethodImpl(Inline)]
        private static float Float(ReadOnlySpan<byte> run, int at) => BitConverter.Int32BitsToSingle(ReadInt32LittleEndian(run.Slice(at)));

        [MethodImpl(Inline)]
        private static string ReadText(ref ReadOnlySpan<byte> rest) => Text(Take(ref rest, ReadUInt16LittleEndian(Take(ref rest, 2))));

#if NET8_0_OR_GREATER
        [SkipLocalsInit]
        private static string Text(ReadOnlySpan<byte> bytes)
        {
            if (bytes.Length > 128) return Utf8.GetString(bytes);
            Span<char> units = stackalloc char[128];
            if (System.Text.Unicode.Utf8.ToUtf16(bytes, units, out _, out int length, false) != System.Buffers.OperationStatus.Done) Refuse();
            return new string(units.Slice(0, length));
        }
#else
        private static string Text(ReadOnlySpan<byte> bytes) => Utf8.GetString(bytes);
#endif

        [MethodImpl(Inline)]
        private static ReadOnlySpan<byte> Take(ref ReadOnlySpan<byte> rest, int length)
        {
            if (length > rest.Length) Refuse();
            ReadOnlySpan<byte> taken = rest.Slice(0, length);
            rest = rest.Slice(length);
            return taken;
        }

        [MethodImpl(Inline)]
        private static void Swap(ReadOnlySpan<int> from, Span<int> to)
        {
#if NET8_0_OR_GREATER
            ReverseEndianness(from, to);
#else
            for (int i = 0; i < from.Length; i++) to[i] = ReverseEndianness(from[i]);
#endif
        }

        private static void Refuse() => throw new InvalidDataException();
    }
}
