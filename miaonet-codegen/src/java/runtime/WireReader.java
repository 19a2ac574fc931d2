package wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Where a hook reads. It ends where the enclosing length does.
 *
 * <p>Each method throws {@link WireException} if the bytes run out. To refuse them, throw a new one.
 */
public final class WireReader extends Reader {
    private static final int COST_OF_A_LOOK = 16;
    private static final long MAX_LOOKED_AT = 16 << 20;

    WireReader(byte[] buf, int start, int len, int inputLen) {
        super(buf, start, len, inputLen);
    }

    /** {@return how many bytes of the message have been read} Within transformed bytes, those are the message. */
    public int position() {
        return pos - base;
    }

    /** {@return the bytes not read yet, as a view that lasts until the hook returns} */
    public ByteBuffer peek() {
        return ByteBuffer.wrap(buf).slice(pos, left()).asReadOnlyBuffer();
    }

    /** {@return the next {@code len} bytes} */
    public byte[] readBytes(int len) {
        if (len < 0) {
            throw new WireException("", pos, "{} gives no valid length", len);
        }
        return bytes(take(len, ""), len);
    }

    /** {@return the next byte, from 0 to 255} */
    public int readU8() {
        return u8(take(1, ""));
    }

    /** {@return the next two bytes, as a number from 0 to 65,535} */
    public int readU16(ByteOrder order) {
        int at = take(2, "");
        return order == ByteOrder.BIG_ENDIAN ? u16be(at) : u16le(at);
    }

    /** {@return the next four bytes, as a signed number} */
    public int readI32(ByteOrder order) {
        int at = take(4, "");
        return order == ByteOrder.BIG_ENDIAN ? i32be(at) : i32le(at);
    }

    /** {@return the next four bytes, as an unsigned number} */
    public long readU32(ByteOrder order) {
        return Integer.toUnsignedLong(readI32(order));
    }

    /** {@return the next eight bytes, as a number} */
    public long readI64(ByteOrder order) {
        int at = take(8, "");
        return order == ByteOrder.BIG_ENDIAN ? i64be(at) : i64le(at);
    }

    /** {@return the next four bytes, as a float} */
    public float readF32(ByteOrder order) {
        return Float.intBitsToFloat(readI32(order));
    }

    /** {@return the next eight bytes, as a float} */
    public double readF64(ByteOrder order) {
        return Double.longBitsToDouble(readI64(order));
    }

    /** {@return the bits of a LEB128 number, of which there are up to 64} */
    public long readVarint() {
        return varint64(64, false, "");
    }

    /**
     * {@return the bytes between two {@linkplain #position() positions} that have been read already}
     *
     * <p>Each look counts its length, and 16 more, towards the memory budget. So even a loop of pointers ends.
     */
    public byte[] earlier(int from, int to) {
        if (from < 0 || from > to || to > position()) {
            throw new WireException("", pos, "a pointer does not lead backwards");
        }
        spend((long) to - from + COST_OF_A_LOOK, MAX_LOOKED_AT, "");
        return bytes(base + from, to - from);
    }

    /** {@return the next value of a generated type} It counts as one level of depth. */
    public <T> T read(Codec<T> codec) {
        Outer around = outer;
        int regionEnd = end;
        boolean wasBounded = isBounded;
        int oldDepth = depth;
        int oldMaxDepth = maxDepth;
        try {
            descend("");
            return codec.read(this);
        } catch (WireException error) {
            // A hook may recover, and must then find the reader where its own bytes are.
            error.adopt(pos).pin(pinned);
            while (outer != around) {
                leave(outer);
            }
            bit = 0;
            throw error;
        } finally {
            end = regionEnd;
            isBounded = wasBounded;
            depth = oldDepth;
            maxDepth = oldMaxDepth;
        }
    }

    /**
     * {@return the value of a generated type that fills {@code bytes}, such as those that a hook has decrypted}
     *
     * <p>Unlike {@link Codec#decode(byte[])}, it keeps to the limits of the message.
     */
    public <T> T readFrom(Codec<T> codec, byte[] bytes) {
        Outer around = enter(bytes, false, pos);
        try {
            T value = read(codec);
            requireEnd("");
            return value;
        } catch (WireException error) {
            throw error.pin(pinned);
        } finally {
            leave(around);
        }
    }
}
