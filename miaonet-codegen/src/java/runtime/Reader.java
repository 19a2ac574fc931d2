package wire;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;

/** What generated code reads with. A method that is given a position leaves the checks to its caller. */
abstract class Reader extends WireCursor {
    private static final int MEMORY_PER_BYTE = 64;
    private static final long TOP_BITS = 0x8080808080808080L;

    /** The end of the innermost region. */
    int end;
    /** Whether more input could not move {@link #end}. */
    boolean isBounded;
    Outer outer;
    private boolean isInflated;
    /** What the input has earned, less what has been spent. */
    private long memory;

    /** The bytes around transformed ones. */
    record Outer(
        byte[] buf, int pos, int bit, int base, int end, int pinned, boolean isBounded, boolean isInflated,
        Map<Class<?>, Object> states, Outer outer) {}

    /** Reads {@code len} bytes from {@code start}, which are the first of an input of {@code inputLen}. */
    Reader(byte[] buf, int start, int len, int inputLen) {
        super(buf, start);
        end = start + len;
        memory = (long) MEMORY_PER_BYTE * inputLen;
    }

    @Override
    final int filled() {
        return end;
    }

    final int left() {
        return end - pos;
    }

    final void need(int len, String name) {
        if (len > end - pos) {
            throw WireException.shortOf(name, pos, len - (end - pos), isBounded);
        }
    }

    final int take(int len, String name) {
        need(len, name);
        int at = pos;
        pos = at + len;
        return at;
    }

    final int takeRun(int len, String parts) {
        int at = pos;
        if (len > end - at) {
            throw cut(parts, at, end, len, isBounded);
        }
        pos = at + len;
        return at;
    }

    /** Blames the first of {@code parts}, such as {@code x 4,y 4}, that passes {@code end}. */
    private static WireException cut(String parts, int start, int end, int len, boolean isBounded) {
        String name = "";
        int at = start;
        for (String part : parts.split(",")) {
            int space = part.lastIndexOf(' ');
            int size = Integer.parseInt(part.substring(space + 1));
            if (size > end - at) {
                name = part.substring(0, space);
                break;
            }
            at += size;
        }
        return WireException.shortOf(name, at, len - (end - start), isBounded);
    }

    final int takeItems(int count, int size, String name) {
        int at = pos;
        long missing = (long) count * size - (end - at);
        if (missing > 0) {
            int whole = (end - at) / size;
            int needed = (int) Math.min(missing, Integer.MAX_VALUE);
            throw WireException.shortOf(name + "[" + whole + "]", at + whole * size, needed, isBounded);
        }
        pos = at + count * size;
        return at;
    }

    final void seek(int position, int bits) {
        pos = position;
        bit = bits;
    }

    final int confine(int len, boolean bounds, String name) {
        need(len, name);
        int token = isBounded ? ~end : end;
        end = pos + len;
        isBounded |= bounds;
        return token;
    }

    final void release(int token, String name) {
        requireEnd(name);
        isBounded = token < 0;
        end = isBounded ? ~token : token;
    }

    final void requireEnd(String name) {
        if (pos != end) {
            throw WireException.leftOver(name, pos, end - pos);
        }
    }

    final int allowance(long max) {
        return (int) Math.max(0, Math.min(max + memory, Wire.MAX_ARRAY));
    }

    final void spend(long size, long max, String name) {
        memory -= size;
        if (max + memory < 0) {
            throw new WireException(name, pos, "the values take more memory than the max_memory of {} allows", max);
        }
    }

    final boolean isInflated() {
        return isInflated;
    }

    final int u8(int at) {
        return buf[at] & 0xff;
    }

    final int i8(int at) {
        return buf[at];
    }

    final int u16le(int at) {
        return (short) SHORT_LE.get(buf, at) & 0xffff;
    }

    final int u16be(int at) {
        return (short) SHORT_BE.get(buf, at) & 0xffff;
    }

    final int i16le(int at) {
        return (short) SHORT_LE.get(buf, at);
    }

    final int i16be(int at) {
        return (short) SHORT_BE.get(buf, at);
    }

    final long u32le(int at) {
        return i32le(at) & 0xffffffffL;
    }

    final long u32be(int at) {
        return i32be(at) & 0xffffffffL;
    }

    final int i32le(int at) {
        return (int) INT_LE.get(buf, at);
    }

    final int i32be(int at) {
        return (int) INT_BE.get(buf, at);
    }

    final long i64le(int at) {
        return (long) LONG_LE.get(buf, at);
    }

    final long i64be(int at) {
        return (long) LONG_BE.get(buf, at);
    }

    final float f32le(int at) {
        return Float.intBitsToFloat(i32le(at));
    }

    final float f32be(int at) {
        return Float.intBitsToFloat(i32be(at));
    }

    final double f64le(int at) {
        return Double.longBitsToDouble(i64le(at));
    }

    final double f64be(int at) {
        return Double.longBitsToDouble(i64be(at));
    }

    final byte[] bytes(int at, int len) {
        return Arrays.copyOfRange(buf, at, at + len);
    }

    final int[] u16List(int at, int count, boolean big) {
        int[] items = new int[count];
        for (int i = 0; i < count; i++) {
            items[i] = big ? u16be(at + 2 * i) : u16le(at + 2 * i);
        }
        return items;
    }

    final short[] i16List(int at, int count, boolean big) {
        short[] items = new short[count];
        if (count >= BULK) {
            from(at, big).asShortBuffer().get(items);
            return items;
        }
        for (int i = 0; i < count; i++) {
            items[i] = (short) (big ? i16be(at + 2 * i) : i16le(at + 2 * i));
        }
        return items;
    }

    final long[] u32List(int at, int count, boolean big) {
        long[] items = new long[count];
        for (int i = 0; i < count; i++) {
            items[i] = big ? u32be(at + 4 * i) : u32le(at + 4 * i);
        }
        return items;
    }

    final int[] i32List(int at, int count, boolean big) {
        int[] items = new int[count];
        if (count >= BULK) {
            from(at, big).asIntBuffer().get(items);
            return items;
        }
        for (int i = 0; i < count; i++) {
            items[i] = big ? i32be(at + 4 * i) : i32le(at + 4 * i);
        }
        return items;
    }

    final long[] i64List(int at, int count, boolean big) {
        long[] items = new long[count];
        if (count >= BULK) {
            from(at, big).asLongBuffer().get(items);
            return items;
        }
        for (int i = 0; i < count; i++) {
            items[i] = big ? i64be(at + 8 * i) : i64le(at + 8 * i);
        }
        return items;
    }

    final float[] f32List(int at, int count, boolean big) {
        float[] items = new float[count];
        if (count >= BULK) {
            from(at, big).asFloatBuffer().get(items);
            return items;
        }
        for (int i = 0; i < count; i++) {
            items[i] = big ? f32be(at + 4 * i) : f32le(at + 4 * i);
        }
        return items;
    }

    final double[] f64List(int at, int count, boolean big) {
        double[] items = new double[count];
        if (count >= BULK) {
            from(at, big).asDoubleBuffer().get(items);
            return items;
        }
        for (int i = 0; i < count; i++) {
            items[i] = big ? f64be(at + 8 * i) : f64le(at + 8 * i);
        }
        return items;
    }

    private ByteBuffer from(int at, boolean big) {
        return ByteBuffer.wrap(buf, at, buf.length - at).order(order(big));
    }

    final String utf8(int at, int len, String name) {
        return WireText.readUtf8(buf, at, len, name);
    }

    final String ascii(int at, int len, String name) {
        return WireText.readAscii(buf, at, len, name);
    }

    final String latin1(int at, int len, String name) {
        return WireText.readLatin1(buf, at, len);
    }

    final String mutf8(int at, int len, String name) {
        return WireText.readMutf8(buf, at, len, name);
    }

    final String utf16le(int at, int len, String name) {
        return WireText.readUtf16(buf, at, len, false, name);
    }

    final String utf16be(int at, int len, String name) {
        return WireText.readUtf16(buf, at, len, true, name);
    }

    final int bits(int width, boolean big, String name) {
        int at = pos;
        int skip = bit;
        int total = skip + width;
        need((total + 7) >> 3, name);
        int word = buf.length - at >= 4 ? i32le(at) : lastBytes(buf, at);
        pos = at + (total >> 3);
        bit = total & 7;
        return (big ? Integer.reverseBytes(word) >>> (32 - total) : word >>> skip) & ((1 << width) - 1);
    }

    private static int lastBytes(byte[] buf, int from) {
        int word = 0;
        for (int at = buf.length - 1; at >= from; at--) {
            word = (word << 8) | (buf[at] & 0xff);
        }
        return word;
    }

    final byte[] unaligned(int len, boolean big, String name) {
        need(len, name);
        if (bit == 0) {
            return bytes(take(len, name), len);
        }
        need(len + 1, name);
        byte[] bytes = new byte[len];
        for (int i = 0; i < len; i++) {
            bytes[i] = (byte) bits(8, big, name);
        }
        return bytes;
    }

    final int varint32(int width, boolean big, String name) {
        return (int) varint64(width, big, name);
    }

    final long varint64(int width, boolean big, String name) {
        if (bit == 0 && width >= 7 && pos < end && buf[pos] >= 0) {
            return buf[pos++];
        }
        if (bit == 0 && buf.length - pos >= Long.BYTES) {
            // One load in place of a loop, whose end the processor could not predict.
            long word = i64le(pos);
            long ends = ~word & TOP_BITS;
            int len = Long.numberOfTrailingZeros(ends) / 8 + 1;
            long value = packed(word & (ends ^ (ends - 1)));
            boolean fits = 7 * (len - 1) < width && Long.SIZE - Long.numberOfLeadingZeros(value) <= width;
            if (ends != 0 && len <= left() && fits) {
                pos += len;
                return value;
            }
        }
        return varintByGroups(width, big, name);
    }

    /** The low seven bits of each byte, side by side. */
    private static long packed(long groups) {
        long pairs = (groups & 0x007f007f007f007fL) | (groups & 0x7f007f007f007f00L) >>> 1;
        long quads = (pairs & 0x00003fff00003fffL) | (pairs & 0x3fff00003fff0000L) >>> 2;
        return (quads & 0x0fffffffL) | (quads & 0x0fffffff00000000L) >>> 4;
    }

    private long varintByGroups(int width, boolean big, String name) {
        int start = pos;
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            int group = group(width - shift, start, big, name);
            value |= (long) (group & 0x7f) << shift;
            if (group < 0x80) {
                return value;
            }
        }
    }

    final BigInteger varintBig(int width, boolean big, String name) {
        int start = pos;
        BigInteger value = BigInteger.ZERO;
        for (int shift = 0; ; shift += 7) {
            int group = group(width - shift, start, big, name);
            value = value.or(BigInteger.valueOf(group & 0x7f).shiftLeft(shift));
            if (group < 0x80) {
                return value;
            }
        }
    }

    /** The next byte of the varint at {@code start}, which has {@code room} bits left. */
    private int group(int room, int start, boolean big, String name) {
        int group = bit == 0 ? u8(take(1, name)) : bits(8, big, name);
        if (room <= 7 && group >> room != 0) {
            throw new WireException(name, start, "the varint overflows its type");
        }
        return group;
    }

    final Outer enter(byte[] bytes, boolean areInflated, int at) {
        outer = new Outer(buf, pos, bit, base, end, pinned, isBounded, isInflated, states, outer);
        buf = bytes;
        pos = bit = base = 0;
        end = bytes.length;
        pinned = pinned == NOWHERE ? at : pinned;
        isBounded = true;
        isInflated |= areInflated;
        states = null;
        return outer;
    }

    final void leave(Outer around) {
        buf = around.buf;
        pos = around.pos;
        bit = around.bit;
        base = around.base;
        end = around.end;
        pinned = around.pinned;
        isBounded = around.isBounded;
        isInflated = around.isInflated;
        states = around.states;
        outer = around.outer;
    }

    final byte[] cobs(byte[] stored, String name) {
        return wellFormed(WireTransforms.decodeCobs(stored), "COBS", name);
    }

    final byte[] slip(byte[] stored, String name) {
        return wellFormed(WireTransforms.decodeSlip(stored), "SLIP", name);
    }

    final byte[] trimZeros(byte[] stored, int zeros, String name) {
        byte[] plain = stored.length == 0 ? null : Arrays.copyOf(stored, stored.length + zeros);
        return wellFormed(plain, "trimmed data, which keeps a byte", name);
    }

    final byte[] deflate(byte[] stored, int limit, String name) {
        return inflated(WireTransforms.inflate(stored, false, limit), limit, "DEFLATE", name);
    }

    final byte[] zlib(byte[] stored, int limit, String name) {
        return inflated(WireTransforms.inflate(stored, true, limit), limit, "zlib", name);
    }

    final byte[] gzip(byte[] stored, int limit, String name) {
        return inflated(WireTransforms.gunzip(stored, limit), limit, "gzip", name);
    }

    private byte[] inflated(byte[] plain, int limit, String format, String name) {
        if (plain != null && plain.length > limit) {
            throw new WireException(name, pos, "it inflates to more than max_memory allows");
        }
        return wellFormed(plain, format, name);
    }

    private byte[] wellFormed(byte[] plain, String format, String name) {
        if (plain == null) {
            throw new WireException(name, pos, "invalid {}", format);
        }
        return plain;
    }
}
