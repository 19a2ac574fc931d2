package miaonet_v05;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The parts of MiaoNet 0.5 that are code. This file is yours: it is written once, and never replaced. */
public final class Hooks implements WireHooks {
    Hooks() {}

    /**
     * The strings that one direction of a connection knows. IDs start at 1.
     *
     * <p>Once a packet has been encoded with it, that packet must be sent, since later ones may use what it
     * defines. After an error the two ends may disagree, so close the connection.
     */
    public static final class StringPool {
        private static final int MAX_NEW_STRINGS = 4096;
        private static final int MAX_NEW_BYTES = 1 << 20;

        private static final List<String> ANIMATIONS = List.of(
            "idle", "runSlow_carry", "fallSlow_carry", "pickUp", "throw", "idleA", "idleB", "idleC", "lookUp",
            "runSlow", "runStumble", "dreamDashIn", "dreamDashOut", "fallSlow", "fallFast", "tiredStill",
            "climbLookBackStart", "climbPush", "climbPull", "fallPose", "faint", "flip", "deadside", "deadup",
            "deaddown", "startStarFly", "fall", "bigFallRecover", "sleep", "bagdown", "asleep", "wakeUp", "halfWakeUp",
            "starMorph", "carryTheoCollapse", "tentacle_grab", "sitDown", "launchRecover", "idle_carry",
            "jumpSlow_carry", "walk", "push", "runFast", "runWind", "dash", "dreamDashLoop", "slide", "jumpSlow",
            "jumpFast", "tired", "wallslide", "climbLookBack", "climbup", "duck", "edge", "edgeBack", "fainted", "skid",
            "dangling", "swimIdle", "swimUp", "swimDown", "starFly", "bubble", "bigFall", "spin", "shaking", "hug",
            "starMorphIdle", "carryTheoWalk", "tentacle_grabbed", "tentacle_pull", "tentacle_dangling", "launch");

        /** With the name of their one parameter last. */
        private static final List<String> SOUNDS = List.of(
            "footstep", "landing", "jump", "jump_assisted", "jump_wall_right", "jump_wall_left", "jump_climb_left",
            "jump_climb_right", "jump_super", "jump_superwall", "jump_superslide", "jump_special", "jump_dreamblock",
            "grab", "grab_letgo", "handhold", "stand", "climb_loop", "climb_ledge", "dash_red_left", "dash_red_right",
            "dash_pink_left", "dash_pink_right", "core_hair_charged", "predeath", "death", "revive", "campfire_sit",
            "campfire_stand", "dreamblock_enter", "dreamblock_travel", "dreamblock_exit", "mirrortemple_big_landing",
            "crystaltheo_lift", "crystaltheo_throw", "theo_collapse", "summit_flytonext", "summit_areastart",
            "summit_sit", "idle_scratch", "idle_sneeze", "idle_crackknuckles", "backpack_drop", "water_in", "water_out",
            "water_dash_in", "water_dash_out", "water_dash_gen", "water_move_shallow", "water_move_general",
            "energy_out_loop", "energy_recharged", "/game/general/assist_screenbottom", "/MiaoNet/player/revive",
            "/game/general/thing_booped", "surface_index");

        private final List<String> texts = new ArrayList<>();
        /** The first ID of each text, since a peer may define one twice. */
        private final Map<String, Long> ids = new HashMap<>();
        private int newStrings;
        private int newBytes;

        /** The 131 strings that a release of the mod starts with. */
        public StringPool() {
            add("");
            ANIMATIONS.forEach(this::add);
            SOUNDS.forEach(this::add);
        }

        /** {@return a pool of no strings, which is what a Debug build of the mod starts with} */
        public static StringPool empty() {
            StringPool pool = new StringPool();
            pool.texts.clear();
            pool.ids.clear();
            return pool;
        }

        /** {@return the string that has this {@code id}, or null} */
        public String text(long id) {
            return id >= 1 && id < nextId() ? texts.get((int) id - 1) : null;
        }

        /** {@return the ID that the next new string gets} */
        public long nextId() {
            return texts.size() + 1L;
        }

        private void add(String text) {
            ids.putIfAbsent(text, nextId());
            texts.add(text);
        }

        private void define(String text) {
            int size = WireText.utf8Len(text);
            if (newStrings == MAX_NEW_STRINGS) {
                throw new WireException("the string pool is full: it takes 4,096 new strings");
            }
            if (size > MAX_NEW_BYTES - newBytes) {
                throw new WireException("the string pool is full: it takes 1 MiB of new text");
            }
            newStrings++;
            newBytes += size;
            add(text);
        }
    }

    @Override
    public String decodePooled(WireReader in, StringPool pool) {
        PooledString sent = in.read(PooledString.CODEC);
        String known = pool.text(sent.id());
        if (known != null) {
            if (sent.text() != null && !sent.text().equals(known)) {
                throw new WireException("string " + sent.id() + " has another text");
            }
            return known;
        }
        if (sent.text() == null) {
            throw new WireException("string " + sent.id() + " was never defined");
        }
        if (sent.id() != pool.nextId()) {
            throw new WireException("string " + sent.id() + " is defined before string " + pool.nextId());
        }
        pool.define(sent.text());
        return sent.text();
    }

    @Override
    public void encodePooled(WireWriter out, String text, StringPool pool) {
        Long id = pool.ids.get(Objects.requireNonNull(text));
        if (id != null) {
            out.write(PooledString.CODEC, new PooledString(id, null));
        } else {
            out.write(PooledString.CODEC, new PooledString(pool.nextId(), text));
            pool.define(text);
        }
    }

    @Override
    public void validateChatMessage(ChatMessage message) {
        if (message.sourcePlayer() == null && !(message.type() instanceof ChatMessageType.Server)) {
            throw new WireException("only a message of the type `Server` may have no `source_player`");
        }
    }

    @Override
    public void validatePlayerFrame(PlayerFrame frame) {
        if (frame.followers() != null && frame.followerDeltas() != null) {
            throw new WireException("a frame has `followers` or `follower_deltas`, never both");
        }
    }
}
