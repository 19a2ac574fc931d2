package laws;

import java.math.BigInteger;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** For miaonet-schema/tests/laws/specimens.rs. */
public final class Hooks implements WireHooks {
    Hooks() {}

    public static final class Session {
        private int last;

        public Session() {}

        public int last() {
            return last;
        }
    }

    @Override
    public BigInteger decodeEscaped(WireReader in) {
        int first = in.readU8();
        return BigInteger.valueOf(first < 255 ? first : in.readU16(ByteOrder.BIG_ENDIAN));
    }

    @Override
    public byte[] encodeEscaped(BigInteger value) {
        if (value.signum() < 0 || value.bitLength() > 16) {
            return null;
        }
        int number = value.intValue();
        return number < 255 ? new byte[] {(byte) number} : new byte[] {-1, (byte) (number >> 8), (byte) number};
    }

    @Override
    public void validateValidated(Validated value) {
        if (value.item1() > value.item2()) {
            throw new WireException("out of order");
        }
    }

    @Override
    public String decodeReversed(WireReader in) {
        int len = (int) Math.min(in.varint64(32, false, ""), Integer.MAX_VALUE);
        String text = WireText.decode(in.readBytes(len), "UTF-8");
        if (text == null) {
            throw new WireException("invalid UTF-8");
        }
        return new StringBuilder(text).reverse().toString();
    }

    @Override
    public void encodeReversed(WireWriter out, String value) {
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(value)) {
            throw new WireException("a lone surrogate");
        }
        byte[] bytes = new StringBuilder(value).reverse().toString().getBytes(StandardCharsets.UTF_8);
        out.writeVarint(bytes.length);
        out.writeBytes(bytes);
    }

    @Override
    public int sum(byte[] bytes) {
        int sum = 0;
        for (byte next : bytes) {
            sum = ((sum << 1 | sum >> 15) & 0xffff) ^ (next & 0xff);
        }
        return sum;
    }

    @Override
    public int decodeDelta(WireReader in, Session session) {
        return session.last ^= in.readU8();
    }

    @Override
    public void encodeDelta(WireWriter out, int value, Session session) {
        out.writeU8(value ^ session.last);
        session.last = value;
    }
}
