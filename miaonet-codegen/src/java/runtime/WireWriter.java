package wire;

import java.nio.ByteOrder;

/** Where a hook writes. To refuse a value, throw a new {@link WireException}. */
public final class WireWriter extends Writer {
    WireWriter(byte[] buf, int start, int limit, boolean isLent) {
        super(buf, start, limit, isLent);
    }

    /**
     * {@return how many bytes of the message have been written, as {@link WireReader#position} will have it}
     *
     * <p>If a varint before here then outgrows one byte, encoding fails.
     */
    public int position() {
        positioned = pos;
        return pos - base;
    }

    /** Adds bytes. */
    public void writeBytes(byte[] bytes) {
        bytes(bytes);
    }

    /** Adds a number from 0 to 255. */
    public void writeU8(int value) {
        requireUnsigned(value, 8);
        i8(take(1), value);
    }

    /** Adds a number from 0 to 65,535. */
    public void writeU16(int value, ByteOrder order) {
        requireUnsigned(value, 16);
        i16le(take(2), order == ByteOrder.BIG_ENDIAN ? Short.reverseBytes((short) value) : value);
    }

    /** Adds a signed number in four bytes. */
    public void writeI32(int value, ByteOrder order) {
        i32le(take(4), order == ByteOrder.BIG_ENDIAN ? Integer.reverseBytes(value) : value);
    }

    /** Adds an unsigned number in four bytes. */
    public void writeU32(long value, ByteOrder order) {
        requireUnsigned(value, 32);
        writeI32((int) value, order);
    }

    /** Adds a number in eight bytes. */
    public void writeI64(long value, ByteOrder order) {
        i64le(take(8), order == ByteOrder.BIG_ENDIAN ? Long.reverseBytes(value) : value);
    }

    /** Adds a float in four bytes. */
    public void writeF32(float value, ByteOrder order) {
        writeI32(Float.floatToRawIntBits(value), order);
    }

    /** Adds a float in eight bytes. */
    public void writeF64(double value, ByteOrder order) {
        writeI64(Double.doubleToRawLongBits(value), order);
    }

    /** Adds 64 bits as a LEB128 number. */
    public void writeVarint(long bits) {
        varint64(bits, false);
    }

    private void requireUnsigned(long value, int width) {
        if (value >>> width != 0) {
            throw new WireException("", pos, "{} does not fit its integer", value);
        }
    }

    /** Adds a value of a generated type. It counts as one level of depth. */
    public <T> void write(Codec<T> codec, T value) {
        Outer around = outer;
        int start = pos;
        int oldRegions = regions;
        Tail oldTail = tail;
        int oldDepth = depth;
        int oldMaxDepth = maxDepth;
        try {
            descend("");
            codec.write(this, value);
        } catch (WireException error) {
            // A hook may recover, and must then find the writer where its own bytes are.
            error.adopt(pos).pin(pinned);
            while (outer != around) {
                restore(outer);
            }
            pos = start;
            bit = 0;
            regions = oldRegions;
            tail = oldTail;
            throw error;
        } finally {
            depth = oldDepth;
            maxDepth = oldMaxDepth;
        }
    }

    /**
     * {@return the bytes of a value of a generated type, for a hook to change before it writes them}
     *
     * <p>It is the other half of {@link WireReader#readFrom}, and keeps to the limits as that does.
     */
    public <T> byte[] bytesOf(Codec<T> codec, T value) {
        int oldRegions = regions;
        Tail oldTail = tail;
        Outer around = enter();
        try {
            write(codec, value);
            return leave(around, "");
        } catch (WireException error) {
            error.pin(pinned);
            restore(around);
            regions = oldRegions;
            tail = oldTail;
            throw error;
        }
    }
}
