package wire;

import java.math.BigInteger;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;

/** What generated code writes with. It stores nothing past the bytes that it adds. */
abstract class Writer extends WireCursor {
    private static final int FIRST_CAPACITY = 256;
    /** From this length on, the platform converts Latin-1 text fast enough to pay for the array that it makes. */
    private static final int LONG_TEXT = 64;

    /** Where the room in {@link #buf} ends. */
    private int limit;
    /** Whether {@link #buf} is the caller's, and so cannot grow. */
    private boolean isLent;
    /** How many regions are open. */
    int regions;
    /** That of the innermost region which has one. */
    Tail tail;
    /** The last position that a hook asked for. */
    int positioned = NOWHERE;
    Outer outer;

    /** What the bytes so far demand of the end of their region. */
    static final class Tail {
        final int region;
        final Tail outer;
        /** Where the region must end. */
        int seal = NOWHERE;
        /** Where a terminator ends that is dropped if nothing follows it. */
        int terminatorEnd = NOWHERE;
        int terminatorLen;

        Tail(int region, Tail outer) {
            this.region = region;
            this.outer = outer;
        }
    }

    /** The bytes around those that are to be transformed. */
    record Outer(
        byte[] buf, int pos, int bit, int base, int limit, int pinned, int positioned, boolean isLent,
        Map<Class<?>, Object> states, Outer outer) {}

    Writer(byte[] buf, int start, int limit, boolean isLent) {
        super(buf, start);
        this.limit = limit;
        this.isLent = isLent;
    }

    @Override
    final int filled() {
        return pos;
    }

    /** Makes room for {@code len} more bytes. */
    private void reserve(long len) {
        if (len > limit - pos) {
            buf = grown(buf, pos, len, isLent);
            limit = buf.length;
        }
    }

    private static byte[] grown(byte[] buf, int pos, long more, boolean isLent) {
        if (isLent) {
            throw new BufferOverflowException();
        }
        if (more > Wire.MAX_ARRAY - pos) {
            throw new WireException("", pos, "the message is too long for an array");
        }
        return Arrays.copyOf(buf, (int) Math.min(Math.max(2L * buf.length, pos + more), Wire.MAX_ARRAY));
    }

    final int take(long len) {
        reserve(len);
        int at = pos;
        pos = at + (int) len;
        return at;
    }

    final void i8(int at, int value) {
        buf[at] = (byte) value;
    }

    final void i16le(int at, int value) {
        SHORT_LE.set(buf, at, (short) value);
    }

    final void i16be(int at, int value) {
        SHORT_BE.set(buf, at, (short) value);
    }

    final void i32le(int at, int value) {
        INT_LE.set(buf, at, value);
    }

    final void i32be(int at, int value) {
        INT_BE.set(buf, at, value);
    }

    final void i64le(int at, long value) {
        LONG_LE.set(buf, at, value);
    }

    final void i64be(int at, long value) {
        LONG_BE.set(buf, at, value);
    }

    final void f32le(int at, float value) {
        i32le(at, Float.floatToRawIntBits(value));
    }

    final void f32be(int at, float value) {
        i32be(at, Float.floatToRawIntBits(value));
    }

    final void f64le(int at, double value) {
        i64le(at, Double.doubleToRawLongBits(value));
    }

    final void f64be(int at, double value) {
        i64be(at, Double.doubleToRawLongBits(value));
    }

    final void bytes(byte[] bytes) {
        int at = take(bytes.length);
        System.arraycopy(bytes, 0, buf, at, bytes.length);
    }

    final void repeat(byte[] unit, int times) {
        int at = take((long) unit.length * times);
        if (unit.length == 1) {
            Arrays.fill(buf, at, pos, unit[0]);
            return;
        }
        for (; at < pos; at += unit.length) {
            System.arraycopy(unit, 0, buf, at, unit.length);
        }
    }

    final void u16List(int[] items, String name, boolean big) {
        int at = take(2L * items.length);
        for (int i = 0; i < items.length; i++) {
            if (items[i] >>> 16 != 0) {
                throw doesNotFit(name, i, at + 2 * i, items[i]);
            }
            i16le(at + 2 * i, big ? Short.reverseBytes((short) items[i]) : items[i]);
        }
    }

    final void i16List(short[] items, String name, boolean big) {
        int at = take(2L * items.length);
        if (items.length >= BULK) {
            from(at, big).asShortBuffer().put(items);
            return;
        }
        for (int i = 0; i < items.length; i++) {
            i16le(at + 2 * i, big ? Short.reverseBytes(items[i]) : items[i]);
        }
    }

    final void u32List(long[] items, String name, boolean big) {
        int at = take(4L * items.length);
        for (int i = 0; i < items.length; i++) {
            if (items[i] >>> 32 != 0) {
                throw doesNotFit(name, i, at + 4 * i, items[i]);
            }
            i32le(at + 4 * i, big ? Integer.reverseBytes((int) items[i]) : (int) items[i]);
        }
    }

    final void i32List(int[] items, String name, boolean big) {
        int at = take(4L * items.length);
        if (items.length >= BULK) {
            from(at, big).asIntBuffer().put(items);
            return;
        }
        for (int i = 0; i < items.length; i++) {
            i32le(at + 4 * i, big ? Integer.reverseBytes(items[i]) : items[i]);
        }
    }

    final void i64List(long[] items, String name, boolean big) {
        int at = take(8L * items.length);
        if (items.length >= BULK) {
            from(at, big).asLongBuffer().put(items);
            return;
        }
        for (int i = 0; i < items.length; i++) {
            i64le(at + 8 * i, big ? Long.reverseBytes(items[i]) : items[i]);
        }
    }

    final void f32List(float[] items, String name, boolean big) {
        int at = take(4L * items.length);
        if (items.length >= BULK) {
            from(at, big).asFloatBuffer().put(items);
            return;
        }
        for (int i = 0; i < items.length; i++) {
            int bits = Float.floatToRawIntBits(items[i]);
            i32le(at + 4 * i, big ? Integer.reverseBytes(bits) : bits);
        }
    }

    final void f64List(double[] items, String name, boolean big) {
        int at = take(8L * items.length);
        if (items.length >= BULK) {
            from(at, big).asDoubleBuffer().put(items);
            return;
        }
        for (int i = 0; i < items.length; i++) {
            long bits = Double.doubleToRawLongBits(items[i]);
            i64le(at + 8 * i, big ? Long.reverseBytes(bits) : bits);
        }
    }

    private ByteBuffer from(int at, boolean big) {
        return ByteBuffer.wrap(buf, at, pos - at).order(order(big));
    }

    private static WireException doesNotFit(String name, int index, int at, long value) {
        return new WireException(name + "[" + index + "]", at, "{} does not fit its integer", value);
    }

    final void utf8(String text, String name) {
        if (text.length() >= LONG_TEXT && WireText.isLatin1(text)) {
            bytes(text.getBytes(StandardCharsets.UTF_8));
            return;
        }
        reserve(text.length());
        int ascii = WireText.writeBelow(0x80, text, buf, pos);
        pos += ascii;
        if (ascii < text.length()) {
            // Counting first is slower, so it is left for when the room is tight.
            if (3L * (text.length() - ascii) > limit - pos) {
                reserve(WireText.utf8Len(text) - ascii);
            }
            pos = WireText.writeUtf8(text, ascii, buf, pos, name);
        }
    }

    final void ascii(String text, String name) {
        narrow(0x80, text, "ASCII", name);
    }

    final void latin1(String text, String name) {
        narrow(0x100, text, "Latin-1", name);
    }

    private void narrow(int bound, String text, String encoding, String name) {
        int at = take(text.length());
        int count = WireText.writeBelow(bound, text, buf, at);
        if (count < text.length()) {
            throw WireText.unencodable(text, count, encoding, at, name);
        }
    }

    final void mutf8(String text, String name) {
        int at = take(WireText.mutf8Len(text));
        WireText.writeMutf8(text, buf, at, name);
    }

    final void utf16le(String text, String name) {
        int at = take(2L * text.length());
        WireText.writeUtf16(text, buf, at, false, name);
    }

    final void utf16be(String text, String name) {
        int at = take(2L * text.length());
        WireText.writeUtf16(text, buf, at, true, name);
    }

    final void bits(int bits, int width, boolean big) {
        int total = bit + width;
        int len = (total + 7) >> 3;
        reserve(len);
        int word = placed(bits, bit, width, big) | (bit == 0 ? 0 : buf[pos] & 0xff);
        for (int i = 0; i < len; i++) {
            buf[pos + i] = (byte) (word >>> (8 * i));
        }
        pos += total >> 3;
        bit = total & 7;
    }

    final void fillBits(int at, int skip, int bits, int width, boolean big) {
        int next = at + (skip >> 3);
        for (int word = placed(bits, skip & 7, width, big); word != 0; word >>>= 8) {
            buf[next++] |= (byte) word;
        }
    }

    /** {@code bits} as they lie after {@code skip} others, with the first byte lowest. */
    private static int placed(int bits, int skip, int width, boolean big) {
        return big ? Integer.reverseBytes(bits << (32 - skip - width)) : bits << skip;
    }

    final void unaligned(byte[] bytes, boolean big) {
        if (bit == 0) {
            bytes(bytes);
            return;
        }
        for (byte next : bytes) {
            bits(next & 0xff, 8, big);
        }
    }

    final void varint32(int bits, boolean big) {
        varint64(bits & 0xffffffffL, big);
    }

    final void varint64(long bits, boolean big) {
        long rest = bits;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            group(((int) rest & 0x7f) | 0x80, big);
        }
        group((int) rest, big);
    }

    final void varintBig(BigInteger bits, boolean big) {
        BigInteger rest = bits;
        for (; rest.bitLength() > 7; rest = rest.shiftRight(7)) {
            group((rest.intValue() & 0x7f) | 0x80, big);
        }
        group(rest.intValue(), big);
    }

    private void group(int group, boolean big) {
        if (bit == 0) {
            i8(take(1), group);
        } else {
            bits(group, 8, big);
        }
    }

    final int fillVarint(int at, int bits, String name) {
        if (bits >>> 7 == 0) {
            i8(at, bits);
            return 0;
        }
        int growth = (31 - Integer.numberOfLeadingZeros(bits)) / 7;
        widen(at, growth, name);
        for (int i = 0; i < growth; i++) {
            i8(at + i, (bits >>> (7 * i)) | 0x80);
        }
        i8(at + growth, bits >>> (7 * growth));
        return growth;
    }

    final int fill(int at, byte[] bytes, String name) {
        int growth = bytes.length - 1;
        if (growth != 0) {
            widen(at, growth, name);
        }
        System.arraycopy(bytes, 0, buf, at, bytes.length);
        return growth;
    }

    final int fillUnaligned(int at, int skip, byte[] bytes, boolean big, String name) {
        int growth = bytes.length - 1;
        if (growth != 0) {
            widen(at, growth, name);
        }
        Arrays.fill(buf, at + 1, at + 1 + growth, (byte) 0);
        for (int i = 0; i <= growth; i++) {
            fillBits(at + i, skip, bytes[i] & 0xff, 8, big);
        }
        return growth;
    }

    /** Moves all that follows the byte at {@code at}. */
    private void widen(int at, int growth, String name) {
        if (positioned > at) {
            throw new WireException(
                name, at, "a hook took its position, and then a prefix before it grew: give that prefix a fixed width");
        }
        int partial = bit == 0 ? 0 : 1;
        reserve(growth + partial);
        System.arraycopy(buf, at + 1, buf, at + 1 + growth, pos + partial - (at + 1));
        pos += growth;
        if (hasTail()) {
            tail.seal += tail.seal > at ? growth : 0;
            tail.terminatorEnd += tail.terminatorEnd > at ? growth : 0;
        }
    }

    private boolean hasTail() {
        return tail != null && tail.region == regions;
    }

    private Tail ownTail() {
        if (!hasTail()) {
            tail = new Tail(regions, tail);
        }
        return tail;
    }

    final void openRegion() {
        regions++;
    }

    final void closeRegion(String name) {
        if (hasTail()) {
            dropTerminator(name);
            seal(0, name);
            tail = tail.outer;
        }
        regions--;
    }

    final void seal(int spare, String name) {
        Tail own = ownTail();
        if (own.seal != NOWHERE && own.seal != pos + spare) {
            throw new WireException(name, Math.min(own.seal, pos), "bytes follow a field that runs to the end");
        }
        own.seal = pos + spare;
    }

    final void unlessLast(int len) {
        Tail own = ownTail();
        own.terminatorLen = own.terminatorEnd == pos - len ? own.terminatorLen + len : len;
        own.terminatorEnd = pos;
    }

    final int droppable() {
        return hasTail() && tail.terminatorEnd == pos ? tail.terminatorLen : 0;
    }

    final void dropTerminator(String name) {
        if (droppable() > 0) {
            seal(0, name);
            pos -= tail.terminatorLen;
            tail.seal = pos;
            tail.terminatorEnd = NOWHERE;
        }
    }

    final Outer enter() {
        outer = new Outer(buf, pos, bit, base, limit, pinned, positioned, isLent, states, outer);
        pinned = pinned == NOWHERE ? pos : pinned;
        buf = new byte[FIRST_CAPACITY];
        pos = bit = base = 0;
        limit = buf.length;
        positioned = NOWHERE;
        isLent = false;
        states = null;
        openRegion();
        return outer;
    }

    final byte[] leave(Outer around, String name) {
        closeRegion(name);
        byte[] bytes = Arrays.copyOf(buf, pos);
        restore(around);
        return bytes;
    }

    final void restore(Outer around) {
        buf = around.buf;
        pos = around.pos;
        bit = around.bit;
        base = around.base;
        limit = around.limit;
        pinned = around.pinned;
        positioned = around.positioned;
        isLent = around.isLent;
        states = around.states;
        outer = around.outer;
    }

    final byte[] cobs(byte[] plain, String name) {
        return WireTransforms.encodeCobs(plain);
    }

    final byte[] slip(byte[] plain, String name) {
        return WireTransforms.encodeSlip(plain);
    }

    final byte[] trimZeros(byte[] plain, int most, String name) {
        if (plain.length == 0) {
            throw new WireException(name, pos, "the value takes no bytes, so none can be kept");
        }
        int len = plain.length;
        while (len > 1 && plain.length - len < most && plain[len - 1] == 0) {
            len--;
        }
        return Arrays.copyOf(plain, len);
    }

    final byte[] deflate(byte[] plain, String name) {
        return WireTransforms.deflate(plain, false);
    }

    final byte[] zlib(byte[] plain, String name) {
        return WireTransforms.deflate(plain, true);
    }

    final byte[] gzip(byte[] plain, String name) {
        return WireTransforms.gzip(plain);
    }
}
