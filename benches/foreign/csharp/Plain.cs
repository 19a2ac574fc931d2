using System;
using System.IO;
using System.Text;
using static System.Buffers.Binary.BinaryPrimitives;

namespace Yardsticks
{
    /// <summary>The usual way: <c>BinaryReader</c> and <c>BinaryWriter</c>, with lenient UTF-8 and few checks.</summary>
    internal static class Plain
    {
        public static Frame ReadFrame(BinaryReader r)
        {
            var frame = new Frame
            {
                Position = ReadVec(r),
                AnimationFrame = r.ReadUInt16(),
                AnimationId = r.ReadUInt16(),
                Scale = ReadVec(r),
                Flags = r.ReadUInt16(),
            };
            if ((frame.Flags & 8) != 0) frame.Dashes = r.ReadByte();
            return frame;
        }

        public static void Write(BinaryWriter w, Frame frame)
        {
            Write(w, frame.Position);
            w.Write(frame.AnimationFrame);
            w.Write(frame.AnimationId);
            Write(w, frame.Scale);
            w.Write(frame.Flags);
            if ((frame.Flags & 8) != 0) w.Write(frame.Dashes!.Value);
        }

        public static Roster ReadRoster(BinaryReader r)
        {
            var roster = new Roster { Id = r.ReadInt32(), Name = ReadText(r), Channels = new Channel[r.ReadUInt16()] };
            for (int i = 0; i < roster.Channels.Length; i++) roster.Channels[i] = new Channel { Id = r.ReadInt32(), Name = ReadText(r) };
            roster.Players = new Player[r.ReadUInt16()];
            for (int i = 0; i < roster.Players.Length; i++) roster.Players[i] = ReadPlayer(r);
            return roster;
        }

        public static void Write(BinaryWriter w, Roster roster)
        {
            w.Write(roster.Id);
            Write(w, roster.Name);
            w.Write((ushort)roster.Channels.Length);
            foreach (Channel channel in roster.Channels)
            {
                w.Write(channel.Id);
                Write(w, channel.Name);
            }
            w.Write((ushort)roster.Players.Length);
            foreach (Player player in roster.Players) Write(w, player);
        }

        public static Mesh ReadMesh(BinaryReader r)
        {
            var triangles = new float[ReverseEndianness(r.ReadInt32())][];
            for (int i = 0; i < triangles.Length; i++)
            {
                float[] triangle = triangles[i] = new float[12];
                for (int j = 0; j < 12; j++) triangle[j] = BitConverter.Int32BitsToSingle(ReverseEndianness(r.ReadInt32()));
            }
            return new Mesh { Triangles = triangles };
        }

        public static void Write(BinaryWriter w, Mesh mesh)
        {
            w.Write(ReverseEndianness(mesh.Triangles.Length));
            foreach (float[] triangle in mesh.Triangles)
            {
                foreach (float number in triangle) w.Write(ReverseEndianness(BitConverter.SingleToInt32Bits(number)));
            }
        }

        private static Player ReadPlayer(BinaryReader r)
        {
            int has = r.ReadByte();
            var player = new Player();
            if ((has & 1) != 0)
            {
                player.Graphics = new Hair[4];
                for (int i = 0; i < 4; i++) player.Graphics[i] = new Hair { Length = r.ReadByte(), Color = r.ReadInt32() };
            }
            if ((has & 2) != 0)
            {
                player.State = new State { Position = ReadVec(r), Dashes = r.ReadByte(), TimeRate = r.ReadSingle(), Sprite = r.ReadByte(), Dead = r.ReadBoolean() };
            }
            player.Channel = r.ReadInt32();
            player.Id = r.ReadInt32();
            player.Name = ReadText(r);
            player.Map = ReadText(r);
            player.Side = r.ReadByte();
            player.Room = ReadText(r);
            return player;
        }

        private static void Write(BinaryWriter w, Player player)
        {
            w.Write((byte)((player.Graphics != null ? 1 : 0) | (player.State != null ? 2 : 0)));
            if (player.Graphics != null)
            {
                foreach (Hair hair in player.Graphics)
                {
                    w.Write(hair.Length);
                    w.Write(hair.Color);
                }
            }
            if (player.State is State state)
            {
                Write(w, state.Position);
                w.Write(state.Dashes);
                w.Write(state.TimeRate);
                w.Write(state.Sprite);
                w.Write(state.Dead);
            }
            w.Write(player.Channel);
            w.Write(player.Id);
            Write(w, player.Name);
            Write(w, player.Map);
            w.Write(player.Side);
            Write(w, player.Room);
        }

        private static Vec ReadVec(BinaryReader r) => new Vec { X = r.ReadSingle(), Y = r.ReadSingle() };

        private static void Write(BinaryWriter w, Vec vec)
        {
            w.Write(vec.X);
            w.Write(vec.Y);
        }

        private static string ReadText(BinaryReader r) => Encoding.UTF8.GetString(r.ReadBytes(r.ReadUInt16()));

        private static void Write(BinaryWriter w, string text)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(text);
            w.Write(checked((ushort)bytes.Length));
            w.Write(bytes);
        }
    }
}
