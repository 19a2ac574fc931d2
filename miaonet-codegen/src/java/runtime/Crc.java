package wire;

import java.util.function.Supplier;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** A cyclic redundancy check of up to 64 bits, with the parameters of the RevEng catalogue. */
final class Crc {
    private final int width;
    private final boolean reflectsIn;
    private final boolean reflectsOut;
    private final long start;
    private final long xorOut;
    /** Eight tables, for eight bytes at a time. The register is kept so that the next byte meets its lowest. */
    private final long[] tables = new long[8 * 256];
    /** The platform's own, which uses the processor's instructions, if it has this one. */
    private final Supplier<Checksum> builtIn;

    Crc(int width, long poly, long init, boolean reflectsIn, boolean reflectsOut, long xorOut) {
        this.width = width;
        this.reflectsIn = reflectsIn;
        this.reflectsOut = reflectsOut;
        this.xorOut = xorOut;
        start = turned(init << (64 - width));
        for (int i = 0; i < 256; i++) {
            long register = turned(i);
            for (int step = 0; step < 8; step++) {
                register = (register << 1) ^ (register < 0 ? poly << (64 - width) : 0);
            }
            tables[i] = turned(register);
        }
        for (int i = 256; i < tables.length; i++) {
            tables[i] = (tables[i - 256] >>> 8) ^ tables[(int) tables[i - 256] & 0xff];
        }
        boolean isUsual = width == 32 && reflectsIn && reflectsOut && init == 0xffffffffL && xorOut == init;
        builtIn = isUsual && poly == 0x04c11db7 ? CRC32::new : isUsual && poly == 0x1edc6f41 ? CRC32C::new : null;
    }

    /** Converts between a register that is aligned to the top and one that is in the tables' order. */
    private long turned(long register) {
        return reflectsIn ? Long.reverse(register) : Long.reverseBytes(register);
    }

    long of(byte[] bytes, int from, int to) {
        if (builtIn != null) {
            Checksum sum = builtIn.get();
            sum.update(bytes, from, to - from);
            return sum.getValue();
        }
        long register = start;
        int at = from;
        for (; at <= to - 8; at += 8) {
            long word = register ^ (long) WireCursor.LONG_LE.get(bytes, at);
            register = 0;
            for (int i = 0; i < 8; i++) {
                register ^= tables[256 * (7 - i) + ((int) (word >>> (8 * i)) & 0xff)];
            }
        }
        for (; at < to; at++) {
            register = (register >>> 8) ^ tables[((int) register ^ bytes[at]) & 0xff];
        }
        register = turned(register);
        return (reflectsOut ? Long.reverse(register) : register >>> (64 - width)) ^ xorOut;
    }
}
