package mechanisms;

import static java.nio.ByteOrder.BIG_ENDIAN;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** For miaonet-schema/tests/mechanisms/specimens, and the corpus's hooked.rs. */
public final class Hooks implements WireHooks {
    private static final int POINTER = 0xff;

    Hooks() {}

    public record Duration(int seconds) {}

    private record Positions(Map<String, Integer> byText) {}

    @Override
    public int salted1Checksum(byte[] bytes, int salt) {
        int sum = salt;
        for (byte next : bytes) {
            sum ^= next & 0xff;
        }
        return sum;
    }

    @Override
    public int pseudo1Checksum(byte[] bytes, byte[] first) {
        byte[] all = ByteBuffer.allocate(first.length + bytes.length).put(first).put(bytes).array();
        return new WireReader(all, 0, all.length, all.length).internetSum(0, all.length, 0, 0);
    }

    @Override
    public int decodeAbove(WireReader in, int base) {
        long distance = in.readVarint();
        if (distance < 0 || distance > 0xffff - base) {
            throw new WireException("too far");
        }
        return base + (int) distance;
    }

    @Override
    public void encodeAbove(WireWriter out, int value, int base) {
        if (value < base || value > 0xffff) {
            throw new WireException("out of range");
        }
        out.writeVarint(value - base);
    }

    @Override
    public String decodeShared(WireReader in) {
        int len = in.readU8();
        if (len != POINTER) {
            return present(WireText.decode(in.readBytes(len), "UTF-8"));
        }
        int at = in.readU16(BIG_ENDIAN);
        while ((len = in.earlier(at, at + 1)[0] & 0xff) == POINTER) {
            at = ByteBuffer.wrap(in.earlier(at + 1, at + 3)).getChar();
        }
        return present(WireText.decode(in.earlier(at + 1, at + 1 + len), "UTF-8"));
    }

    @Override
    public void encodeShared(WireWriter out, String text) {
        Map<String, Integer> positions = out.state(Positions.class, () -> new Positions(new HashMap<>())).byText();
        if (positions.containsKey(text)) {
            out.writeU8(POINTER);
            out.writeU16(positions.get(text), BIG_ENDIAN);
            return;
        }
        if (out.position() <= 0xffff) {
            positions.put(text, out.position());
        }
        byte[] bytes = present(WireText.encode(text, "UTF-8"));
        if (bytes.length >= POINTER) {
            throw new WireException("too long");
        }
        out.writeU8(bytes.length);
        out.writeBytes(bytes);
    }

    private static <T> T present(T converted) {
        if (converted == null) {
            throw new WireException("invalid UTF-8");
        }
        return converted;
    }

    @Override
    public Distances decodeInvertedDistances(WireReader in) {
        return decodeInverted(in, Distances.CODEC);
    }

    @Override
    public Words decodeInvertedWords(WireReader in) {
        return decodeInverted(in, Words.CODEC);
    }

    @Override
    public void encodeInvertedDistances(WireWriter out, Distances value) {
        encodeInverted(out, Distances.CODEC, value);
    }

    @Override
    public void encodeInvertedWords(WireWriter out, Words value) {
        encodeInverted(out, Words.CODEC, value);
    }

    private static <T> T decodeInverted(WireReader in, Codec<T> codec) {
        return in.readFrom(codec, inverted(in.readBytes(in.readU16(BIG_ENDIAN))));
    }

    private static <T> void encodeInverted(WireWriter out, Codec<T> codec, T value) {
        byte[] bytes = inverted(out.bytesOf(codec, value));
        out.writeU16(bytes.length, BIG_ENDIAN);
        out.writeBytes(bytes);
    }

    private static byte[] inverted(byte[] bytes) {
        return WireTransforms.xor(bytes, new byte[] {-1});
    }

    @Override
    public byte[] decodeShifted(byte[] stored, int limit, int shift) {
        return encodeShifted(stored, -shift);
    }

    @Override
    public byte[] encodeShifted(byte[] plain, int shift) {
        byte[] stored = new byte[plain.length];
        for (int i = 0; i < plain.length; i++) {
            stored[i] = (byte) (plain[i] + shift);
        }
        return stored;
    }

    @Override
    public Duration decodeSeconds(WireReader in) {
        return new Duration(in.readU8());
    }

    @Override
    public void encodeSeconds(WireWriter out, Duration value) {
        out.writeU8(value.seconds());
    }
}
