import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Strict decoding, with one check for each run of fixed fields. */
final class LimitReader implements Limit {
    private final byte[] buf;
    private int pos;

    private LimitReader(byte[] buf) {
        this.buf = buf;
    }

    static Frame frame(byte[] buf) {
        require(buf.length >= 22);
        int flags = u16(buf, 20);
        require(buf.length == 22 + (flags >> 3 & 1));
        Integer dashes = (flags & HAS_DASHES) != 0 ? Integer.valueOf(buf[22] & 0xff) : null;
        return new Frame(vec(buf, 0), u16(buf, 8), u16(buf, 10), vec(buf, 12), flags, dashes);
    }

    static Roster roster(byte[] buf) {
        return new LimitReader(buf).roster();
    }

    static Mesh mesh(byte[] buf) {
        require(buf.length >= 4);
        int count = (int) INT_BE.get(buf, 0);
        require(count * 48L + 4 == buf.length);
        float[][] triangles = new float[count][];
        for (int i = 0, at = 4; i < count; i++, at += 48) {
            float[] triangle = new float[12];
            for (int j = 0; j < 12; j++) {
                triangle[j] = (float) FLOAT_BE.get(buf, at + 4 * j);
            }
            triangles[i] = triangle;
        }
        return new Mesh(Arrays.asList(triangles));
    }

    private Roster roster() {
        int id = (int) INT.get(buf, take(4));
        String name = text();
        Channel[] channels = new Channel[count(6)];
        for (int i = 0; i < channels.length; i++) {
            channels[i] = new Channel((int) INT.get(buf, take(4)), text());
        }
        Player[] players = new Player[count(16)];
        for (int i = 0; i < players.length; i++) {
            players[i] = player();
        }
        require(pos == buf.length);
        return new Roster(id, name, Arrays.asList(channels), Arrays.asList(players));
    }

    private Player player() {
        int present = buf[take(1)];
        require((present & ~(HAS_GRAPHICS | HAS_STATE)) == 0);
        List<Hair> graphics = null;
        if ((present & HAS_GRAPHICS) != 0) {
            int at = take(20);
            graphics = List.of(hair(at), hair(at + 5), hair(at + 10), hair(at + 15));
        }
        State state = null;
        if ((present & HAS_STATE) != 0) {
            int at = take(15);
            require((buf[at + 14] & ~1) == 0);
            float timeRate = (float) FLOAT.get(buf, at + 9);
            state = new State(vec(buf, at), buf[at + 8] & 0xff, timeRate, buf[at + 13] & 0xff, buf[at + 14] != 0);
        }
        int at = take(8);
        int channel = (int) INT.get(buf, at);
        int id = (int) INT.get(buf, at + 4);
        String name = text();
        String map = text();
        int side = buf[take(1)] & 0xff;
        String room = text();
        return new Player(graphics, state, channel, id, name, map, side, room);
    }

    private Hair hair(int at) {
        return new Hair(buf[at] & 0xff, (int) INT.get(buf, at + 1));
    }

    private String text() {
        int len = u16(buf, take(2));
        int at = take(len);
        String text = new String(buf, at, len, StandardCharsets.UTF_8);
        if (text.indexOf(0xfffd) >= 0) {
            try {
                StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(buf, at, len));
            } catch (CharacterCodingException malformed) {
                throw Model.bad();
            }
        }
        return text;
    }

    /** Of items that each take at least {@code size} bytes. */
    private int count(int size) {
        int count = u16(buf, take(2));
        require(count * size <= buf.length - pos);
        return count;
    }

    private int take(int len) {
        int at = pos;
        require(len <= buf.length - at);
        pos = at + len;
        return at;
    }

    private static Vec vec(byte[] buf, int at) {
        return new Vec((float) FLOAT.get(buf, at), (float) FLOAT.get(buf, at + 4));
    }

    private static int u16(byte[] buf, int at) {
        return (short) SHORT.get(buf, at) & 0xffff;
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw Model.bad();
        }
    }
}
