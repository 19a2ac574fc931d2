using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static System.Buffers.Binary.BinaryPrimitives;

namespace Yardsticks
{
    // It reserves the worst case once for each struct, and writes text in place.
    internal sealed partial class Limit
    {
        private byte[] buffer = new byte[1 << 16];
        private int position;

        public ReadOnlySpan<byte> Written => buffer.AsSpan(0, position);

        public void Reset() => position = 0;

        public void Write(Frame frame)
        {
            Span<byte> room = Room(23);
            if ((frame.Flags & 8) != 0 != frame.Dashes.HasValue) Refuse();
            Put(room, 0, frame.Position.X);
            Put(room, 4, frame.Position.Y);
            WriteUInt16LittleEndian(room.Slice(8), frame.AnimationFrame);
            WriteUInt16LittleEndian(room.Slice(10), frame.AnimationId);
            Put(room, 12, frame.Scale.X);
            Put(room, 16, frame.Scale.Y);
            WriteUInt16LittleEndian(room.Slice(20), frame.Flags);
            room[22] = frame.Dashes.GetValueOrDefault();
            position += 22 + (frame.Flags >> 3 & 1);
        }

        public void Write(Roster roster)
        {
            WriteNamed(roster.Id, roster.Name);
            WriteCount(roster.Channels.Length);
            foreach (Channel channel in roster.Channels) WriteNamed(channel.Id, channel.Name);
            WriteCount(roster.Players.Length);
            foreach (Player player in roster.Players) Write(player);
        }

        public void Write(Mesh mesh)
        {
            float[][] triangles = mesh.Triangles;
            Span<byte> room = Room(4 + 48 * triangles.Length);
            WriteInt32BigEndian(room, triangles.Length);
            Span<int> words = MemoryMarshal.Cast<byte, int>(room.Slice(4));
            for (int i = 0; i < triangles.Length; i++)
            {
                if (triangles[i].Length != 12) Refuse();
                Swap(MemoryMarshal.Cast<float, int>(triangles[i].AsSpan()), words.Slice(12 * i, 12));
            }
            position += room.Length;
        }

        private void Write(Player player)
        {
            Span<byte> room = Room(51 + 3 * (player.Name.Length + player.Map.Length + player.Room.Length));
            int at = 1;
            Hair[]? graphics = player.Graphics;
            State? state = player.State;
            room[0] = (byte)((graphics != null ? 1 : 0) | (state != null ? 2 : 0));
            if (graphics != null)
            {
                if (graphics.Length != 4) Refuse();
                foreach (Hair hair in graphics)
                {
                    Span<byte> run = room.Slice(at, 5);
                    run[0] = hair.Length;
                    WriteInt32LittleEndian(run.Slice(1), hair.Color);
                    at += 5;
                }
            }
            if (state != null)
            {
                Span<byte> run = room.Slice(at, 15);
                Put(run, 0, state.Position.X);
                Put(run, 4, state.Position.Y);
                run[8] = state.Dashes;
                Put(run, 9, state.TimeRate);
                run[13] = state.Sprite;
                run[14] = (byte)(state.Dead ? 1 : 0);
                at += 15;
            }
            Span<byte> ids = room.Slice(at, 8);
            WriteInt32LittleEndian(ids, player.Channel);
            WriteInt32LittleEndian(ids.Slice(4), player.Id);
            at = Put(room, Put(room, at + 8, player.Name), player.Map);
            room[at] = player.Side;
            position += Put(room, at + 1, player.Room);
        }

        private void WriteNamed(int id, string name)
        {
            Span<byte> room = Room(6 + 3 * name.Length);
            WriteInt32LittleEndian(room, id);
            position += Put(room, 4, name);
        }

        private void WriteCount(int count)
        {
            if (count > ushort.MaxValue) Refuse();
            WriteUInt16LittleEndian(Room(2), (ushort)count);
            position += 2;
        }

        [MethodImpl(Inline)]
        private Span<byte> Room(int length)
        {
            if (length > buffer.Length - position) Array.Resize(ref buffer, 2 * (position + length));
            return buffer.AsSpan(position, length);
        }

        [MethodImpl(Inline)]
        private static void Put(Span<byte> room, int at, float number) => WriteInt32LittleEndian(room.Slice(at), BitConverter.SingleToInt32Bits(number));

        /// <summary>Gives where the text ends.</summary>
        [MethodImpl(Inline)]
        private static int Put(Span<byte> room, int at, string text)
        {
#if NET8_0_OR_GREATER
            if (System.Text.Unicode.Utf8.FromUtf16(text, room.Slice(at + 2), out _, out int length, false) != System.Buffers.OperationStatus.Done) Refuse();
#else
            int length = Utf8.GetBytes(text.AsSpan(), room.Slice(at + 2));
#endif
            if (length > ushort.MaxValue) Refuse();
            WriteUInt16LittleEndian(room.Slice(at), (ushort)length);
            return at + 2 + length;
        }
    }
}
