// The parts of MiaoNet 0.5 that are Rust code. This file is yours: it is never replaced.
#nullable enable

namespace MiaonetV05
{
    using System.Collections.Generic;
    using System.Text;

    /// <summary>
    /// The strings that one direction of a connection knows. IDs start at 1. A packet that was encoded with it must be
    /// sent, since later ones may use what it defines. After an error the two ends may disagree, so close the connection.
    /// </summary>
    public sealed class StringPool
    {
        private const int MaxNewStrings = 4096, MaxNewBytes = 1 << 20;

        // The empty string, the player's animations, sounds, and the name of their one parameter.
        private static readonly string[] Initial =
        {
            "", "idle", "runSlow_carry", "fallSlow_carry", "pickUp", "throw", "idleA", "idleB", "idleC", "lookUp", "runSlow",
            "runStumble", "dreamDashIn", "dreamDashOut", "fallSlow", "fallFast", "tiredStill", "climbLookBackStart",
            "climbPush", "climbPull", "fallPose", "faint", "flip", "deadside", "deadup", "deaddown", "startStarFly", "fall",
            "bigFallRecover", "sleep", "bagdown", "asleep", "wakeUp", "halfWakeUp", "starMorph", "carryTheoCollapse",
            "tentacle_grab", "sitDown", "launchRecover", "idle_carry", "jumpSlow_carry", "walk", "push", "runFast",
            "runWind", "dash", "dreamDashLoop", "slide", "jumpSlow", "jumpFast", "tired", "wallslide", "climbLookBack",
            "climbup", "duck", "edge", "edgeBack", "fainted", "skid", "dangling", "swimIdle", "swimUp", "swimDown",
            "starFly", "bubble", "bigFall", "spin", "shaking", "hug", "starMorphIdle", "carryTheoWalk", "tentacle_grabbed",
            "tentacle_pull", "tentacle_dangling", "launch", "footstep", "landing", "jump", "jump_assisted",
            "jump_wall_right", "jump_wall_left", "jump_climb_left", "jump_climb_right", "jump_super", "jump_superwall",
            "jump_superslide", "jump_special", "jump_dreamblock", "grab", "grab_letgo", "handhold", "stand", "climb_loop",
            "climb_ledge", "dash_red_left", "dash_red_right", "dash_pink_left", "dash_pink_right", "core_hair_charged",
            "predeath", "death", "revive", "campfire_sit", "campfire_stand", "dreamblock_enter", "dreamblock_travel",
            "dreamblock_exit", "mirrortemple_big_landing", "crystaltheo_lift", "crystaltheo_throw", "theo_collapse",
            "summit_flytonext", "summit_areastart", "summit_sit", "idle_scratch", "idle_sneeze", "idle_crackknuckles",
            "backpack_drop", "water_in", "water_out", "water_dash_in", "water_dash_out", "water_dash_gen",
            "water_move_shallow", "water_move_general", "energy_out_loop", "energy_recharged",
            "/game/general/assist_screenbottom", "/MiaoNet/player/revive", "/game/general/thing_booped", "surface_index",
        };

        private readonly List<string> texts;

        // The first ID of each of the first `indexed` texts. Only a sender fills it, so no peer chooses its keys.
        private readonly Dictionary<string, uint> ids = new Dictionary<string, uint>();
        private int indexed, newStrings, newBytes;

        /// <summary>The 131 strings that a release of the mod starts with.</summary>
        public StringPool() : this(Initial)
        {
        }

        private StringPool(string[] initial) => texts = new List<string>(initial);

        /// <summary>The ID that the next new string gets.</summary>
        public uint NextId => (uint)texts.Count + 1;

        /// <summary>No strings, which is what a Debug build of the mod starts with.</summary>
        public static StringPool Empty() => new StringPool(new string[0]);

        /// <summary>The string that has this ID, or null.</summary>
        public string? TextOf(uint id) => id >= 1 && id < NextId ? texts[(int)id - 1] : null;

        /// <summary>The ID that this string is sent as, or null.</summary>
        public uint? IdOf(string text)
        {
            for (; indexed < texts.Count; indexed++) ids.TryAdd(texts[indexed], (uint)indexed + 1);
            return ids.TryGetValue(text, out uint id) ? id : (uint?)null;
        }

        internal void Define(string text)
        {
            int size = Encoding.UTF8.GetByteCount(text);
            if (newStrings == MaxNewStrings) throw new WireException("the string pool is full: it takes 4,096 new strings");
            if (newBytes + size > MaxNewBytes) throw new WireException("the string pool is full: it takes 1 MiB of new text");
            newStrings++;
            newBytes += size;
            texts.Add(text);
        }
    }

    internal static partial class Hooks
    {
        internal static partial string DecodePooled(ref WireReader r, StringPool context)
        {
            PooledString sent = PooledString.ReadFrom(ref r);
            if (context.TextOf(sent.Id) is string known)
            {
                return sent.Text is null || sent.Text == known ? known : throw new WireException($"string {sent.Id} has another text");
            }
            if (sent.Text is null) throw new WireException($"string {sent.Id} was never defined");
            if (sent.Id != context.NextId) throw new WireException($"string {sent.Id} is defined before string {context.NextId}");
            context.Define(sent.Text);
            return sent.Text;
        }

        internal static partial void EncodePooled(ref WireWriter w, string value, StringPool context)
        {
            uint? known = context.IdOf(value);
            new PooledString(known ?? context.NextId, known is null ? value : null).WriteTo(ref w);
            if (known is null) context.Define(value);
        }

        internal static partial void ValidatePlayerFrame(PlayerFrame value)
        {
            if (value.Followers != null && value.FollowerDeltas != null)
            {
                throw new WireException("a frame has `followers` or `follower_deltas`, never both");
            }
        }

        internal static partial void ValidateChatMessage(ChatMessage value)
        {
            if (value.Type is not ChatMessageType.Server && value.SourcePlayer is null)
            {
                throw new WireException("only a message of the type `Server` may have no `source_player`");
            }
        }
    }
}
