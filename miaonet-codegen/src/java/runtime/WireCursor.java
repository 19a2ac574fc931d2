package wire;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** What reading and writing have in common. Positions are indexes into {@link #buf}. */
abstract class WireCursor {
    static final int NOWHERE = -1;

    static final VarHandle SHORT_LE = view(short[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle SHORT_BE = view(short[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle INT_LE = view(int[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle INT_BE = view(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONG_LE = view(long[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle LONG_BE = view(long[].class, ByteOrder.BIG_ENDIAN);

    /** From this many numbers on, one copy through a buffer is faster than a loop. */
    static final int BULK = 64;

    private static final int DEFAULT_MAX_DEPTH = 128;
    private static final int MAX_OPEN = 1024;

    byte[] buf;
    int pos;
    /** How many bits of the byte at {@link #pos} are done. */
    int bit;
    /** Where the bytes at hand start. */
    int base;
    /** Within transformed bytes, the place of their field in the message. */
    int pinned = NOWHERE;
    /** How many containers are open. */
    int depth;
    /** The depth that a format has stated as the limit, or {@link #NOWHERE}. */
    int maxDepth = NOWHERE;
    Map<Class<?>, Object> states;

    WireCursor(byte[] buf, int start) {
        this.buf = buf;
        this.pos = start;
        this.base = start;
    }

    private static VarHandle view(Class<?> array, ByteOrder order) {
        return MethodHandles.byteArrayViewVarHandle(array, order);
    }

    /**
     * The value of {@code type} that all hooks share for this message. It starts anew in transformed bytes.
     *
     * @param <S> the type of the state
     * @param type which state it is
     * @param initial makes it, the first time
     * @return the state
     */
    public <S> S state(Class<S> type, Supplier<? extends S> initial) {
        if (states == null) {
            states = new HashMap<>();
        }
        return type.cast(states.computeIfAbsent(type, absent -> initial.get()));
    }

    /** Where the bytes that can be searched end. */
    abstract int filled();

    final void descend(String name) {
        if (depth >= (maxDepth == NOWHERE ? DEFAULT_MAX_DEPTH : maxDepth)) {
            throw new WireException(name, pos, "nested deeper than max_depth allows");
        }
        depth++;
    }

    final void ascend() {
        depth--;
    }

    final int limitDepth(int max) {
        int before = maxDepth;
        int wanted = depth + Math.min(max, MAX_OPEN - depth);
        maxDepth = before == NOWHERE ? wanted : Math.min(before, wanted);
        return before;
    }

    final void restoreDepth(int before) {
        maxDepth = before;
    }

    final int find(byte[] wanted, int unit, int from) {
        int last = filled() - wanted.length;
        int at = wanted.length == 1 && unit == 1 ? skipWordsWithout(wanted[0], from, last - 7) : from;
        for (; at <= last; at += unit) {
            if (buf[at] == wanted[0] && matching(wanted, at) == wanted.length) {
                return at - from;
            }
        }
        return -1;
    }

    /** Passes eight bytes at a time, up to the first {@code wanted} or to just past {@code last}. */
    private int skipWordsWithout(byte wanted, int from, int last) {
        final long ones = 0x0101010101010101L;
        int at = from;
        for (; at <= last; at += 8) {
            long word = (long) LONG_LE.get(buf, at) ^ (wanted & 0xff) * ones;
            long zeros = (word - ones) & ~word & (ones << 7);
            if (zeros != 0) {
                return at + Long.numberOfTrailingZeros(zeros) / 8;
            }
        }
        return at;
    }

    final int matching(byte[] wanted, int at) {
        int most = Math.min(wanted.length, filled() - at);
        int count = 0;
        while (count < most && buf[at + count] == wanted[count]) {
            count++;
        }
        return count;
    }

    final int trim(byte[] unit, int from, int to) {
        int end = to;
        while (end - from >= unit.length && matching(unit, end - unit.length) == unit.length) {
            end -= unit.length;
        }
        return end;
    }

    final int internetSum(int from, int to, int hole, int holeLen) {
        long total = 0;
        int at = from;
        for (; at <= to - 4; at += 4) {
            total += (int) INT_BE.get(buf, at) & 0xffffffffL;
        }
        for (int shift = 24; at < to; at++, shift -= 8) {
            total += (buf[at] & 0xffL) << shift;
        }
        for (at = hole; at < hole + holeLen; at++) {
            total -= (buf[at] & 0xffL) << (24 - 8 * ((at - from) & 3));
        }
        while (total > 0xffff) {
            total = (total & 0xffff) + (total >>> 16);
        }
        return (int) total ^ 0xffff;
    }

    final long addSum(int from, int to, int hole, int holeLen) {
        return added(from, to) - added(hole, hole + holeLen);
    }

    private long added(int from, int to) {
        long total = 0;
        for (int at = from; at < to; at++) {
            total += buf[at] & 0xff;
        }
        return total;
    }

    final int xorSum(int from, int to, int hole, int holeLen) {
        return (xored(from, to) ^ xored(hole, hole + holeLen)) & 0xff;
    }

    private int xored(int from, int to) {
        int total = 0;
        for (int at = from; at < to; at++) {
            total ^= buf[at];
        }
        return total;
    }

    final int crc32(Crc crc, int from, int to, int hole, int holeLen) {
        return (int) crc64(crc, from, to, hole, holeLen);
    }

    final long crc64(Crc crc, int from, int to, int hole, int holeLen) {
        return holeLen == 0 ? crc.of(buf, from, to) : crc.of(covered(from, to, hole, holeLen), 0, to - from);
    }

    final byte[] covered(int from, int to, int hole, int holeLen) {
        byte[] copy = Arrays.copyOfRange(buf, from, to);
        if (holeLen > 0) {
            Arrays.fill(copy, hole - from, hole - from + holeLen, (byte) 0);
        }
        return copy;
    }

    static ByteOrder order(boolean big) {
        return big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    }

    final byte[] xor(byte[] bytes, byte[] key, String name) {
        return WireTransforms.xor(bytes, key);
    }
}
