import java.util.Arrays;
import java.util.List;

/** Strict encoding, which makes room for the worst case once for each struct. */
final class LimitWriter implements Limit {
    private byte[] buf = new byte[1 << 16];
    private int pos;

    LimitWriter clear() {
        pos = 0;
        return this;
    }

    byte[] bytes() {
        return Arrays.copyOf(buf, pos);
    }

    void write(Frame frame) {
        byte[] out = room(23);
        int at = pos;
        boolean fits = (frame.animationFrame() | frame.animationId() | frame.flags()) >>> 16 == 0;
        if (!fits || ((frame.flags() & HAS_DASHES) != 0) != (frame.dashes() != null)) {
            throw Model.bad();
        }
        vec(out, at, frame.position());
        INT.set(out, at + 8, frame.animationFrame() | frame.animationId() << 16);
        vec(out, at + 12, frame.scale());
        SHORT.set(out, at + 20, (short) frame.flags());
        at += 22;
        if (frame.dashes() != null) {
            out[at++] = (byte) within(8, frame.dashes());
        }
        pos = at;
    }

    void write(Roster roster) {
        named(roster.id(), roster.name());
        count(roster.channels().size());
        for (Channel channel : roster.channels()) {
            named(channel.id(), channel.name());
        }
        count(roster.players().size());
        for (Player player : roster.players()) {
            write(player);
        }
    }

    void write(Mesh mesh) {
        byte[] out = room(4 + 48 * mesh.triangles().size());
        INT_BE.set(out, pos, mesh.triangles().size());
        int at = pos + 4;
        for (float[] triangle : mesh.triangles()) {
            if (triangle.length != 12) {
                throw Model.bad();
            }
            for (int j = 0; j < 12; j++) {
                FLOAT_BE.set(out, at + 4 * j, triangle[j]);
            }
            at += 48;
        }
        pos = at;
    }

    private void write(Player player) {
        byte[] out = room(51 + 3 * (player.name().length() + player.map().length() + player.room().length()));
        int at = pos;
        int allBytes = player.side();
        State state = player.state();
        List<Hair> graphics = player.graphics();
        out[at++] = (byte) ((graphics != null ? HAS_GRAPHICS : 0) | (state != null ? HAS_STATE : 0));
        if (graphics != null) {
            if (graphics.size() != 4) {
                throw Model.bad();
            }
            for (int i = 0; i < 4; i++, at += 5) {
                Hair hair = graphics.get(i);
                allBytes |= hair.length();
                out[at] = (byte) hair.length();
                INT.set(out, at + 1, hair.color());
            }
        }
        if (state != null) {
            allBytes |= state.dashes() | state.sprite();
            vec(out, at, state.position());
            out[at + 8] = (byte) state.dashes();
            FLOAT.set(out, at + 9, state.timeRate());
            out[at + 13] = (byte) state.sprite();
            out[at + 14] = (byte) (state.dead() ? 1 : 0);
            at += 15;
        }
        within(8, allBytes);
        INT.set(out, at, player.channel());
        INT.set(out, at + 4, player.id());
        at = text(out, text(out, at + 8, player.name()), player.map());
        out[at] = (byte) player.side();
        pos = text(out, at + 1, player.room());
    }

    private void named(int id, String name) {
        INT.set(room(6 + 3 * name.length()), pos, id);
        pos = text(buf, pos + 4, name);
    }

    private void count(int count) {
        SHORT.set(room(2), pos, (short) within(16, count));
        pos += 2;
    }

    private byte[] room(int len) {
        if (len > buf.length - pos) {
            buf = Arrays.copyOf(buf, 2 * (pos + len));
        }
        return buf;
    }

    private static int within(int bits, int value) {
        if (value >>> bits != 0) {
            throw Model.bad();
        }
        return value;
    }

    private static void vec(byte[] out, int at, Vec vec) {
        FLOAT.set(out, at, vec.x());
        FLOAT.set(out, at + 4, vec.y());
    }

    /** Says where it ends. */
    private static int text(byte[] out, int at, String text) {
        int len = text.length();
        int start = at + 2;
        int ascii = 0;
        for (char c; ascii < len && (c = text.charAt(ascii)) < 0x80; ascii++) {
            out[start + ascii] = (byte) c;
        }
        int end = ascii == len ? start + len : wide(out, start + ascii, text, ascii);
        SHORT.set(out, at, (short) within(16, end - start));
        return end;
    }

    private static int wide(byte[] out, int start, String text, int from) {
        int at = start;
        for (int i = from; i < text.length(); i++) {
            int c = text.charAt(i);
            if (c < 0x80) {
                out[at++] = (byte) c;
                continue;
            }
            if (c < 0x800) {
                out[at++] = (byte) (0xc0 | c >> 6);
            } else if ((c & 0xf800) != 0xd800) {
                out[at++] = (byte) (0xe0 | c >> 12);
                out[at++] = (byte) (0x80 | c >> 6 & 63);
            } else if ((c = text.codePointAt(i++)) >= 0x10000) {
                out[at++] = (byte) (0xf0 | c >> 18);
                out[at++] = (byte) (0x80 | c >> 12 & 63);
                out[at++] = (byte) (0x80 | c >> 6 & 63);
            } else {
                throw Model.bad();
            }
            out[at++] = (byte) (0x80 | c & 63);
        }
        return at;
    }
}
