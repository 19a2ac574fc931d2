// The yardsticks' own types.
namespace Yardsticks
{
    internal struct Vec
    {
        public float X, Y;
    }

    internal sealed class Frame
    {
        public Vec Position, Scale;
        public ushort AnimationFrame, AnimationId, Flags;
        public byte? Dashes;
    }

    internal struct Hair
    {
        public byte Length;
        public int Color;
    }

    internal sealed class State
    {
        public Vec Position;
        public byte Dashes, Sprite;
        public float TimeRate;
        public bool Dead;
    }

    internal sealed class Player
    {
        public Hair[]? Graphics;
        public State? State;
        public int Channel, Id;
        public string Name = null!, Map = null!, Room = null!;
        public byte Side;
    }

    internal sealed class Channel
    {
        public int Id;
        public string Name = null!;
    }

    internal sealed class Roster
    {
        public int Id;
        public string Name = null!;
        public Channel[] Channels = null!;
        public Player[] Players = null!;
    }

    internal sealed class Mesh
    {
        public float[][] Triangles = null!;
    }
}
