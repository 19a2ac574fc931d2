package wire;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;

/** Changes to a field's bytes on their way to the wire. Those that undo one give null for malformed bytes. */
final class WireTransforms {
    private static final int COBS_FULL = 0xff;

    private static final byte SLIP_END = (byte) 0xc0;
    private static final byte SLIP_ESCAPE = (byte) 0xdb;
    private static final byte SLIP_ESCAPED_END = (byte) 0xdc;
    private static final byte SLIP_ESCAPED_ESCAPE = (byte) 0xdd;

    private static final int GZIP_HEADER_SUM = 2;
    private static final int GZIP_EXTRA = 4;
    private static final int GZIP_NAME = 8;
    private static final int GZIP_COMMENT = 16;
    private static final int GZIP_RESERVED = 0xe0;
    private static final int GZIP_MAX_TEXT = 65535;

    private WireTransforms() {}

    static byte[] xor(byte[] bytes, byte[] key) {
        byte[] out = new byte[bytes.length];
        // Doubling the key in place leaves one plain loop, which the compiler vectorizes.
        int filled = Math.min(key.length, out.length);
        System.arraycopy(key, 0, out, 0, filled);
        while (filled < out.length) {
            int more = Math.min(filled, out.length - filled);
            System.arraycopy(out, 0, out, filled, more);
            filled += more;
        }
        for (int i = 0; i < out.length; i++) {
            out[i] ^= bytes[i];
        }
        return out;
    }

    static byte[] encodeCobs(byte[] plain) {
        byte[] out = new byte[plain.length + plain.length / (COBS_FULL - 1) + 1];
        int code = 0;
        int len = 1;
        for (int i = 0; i < plain.length; i++) {
            if (plain[i] != 0) {
                out[len++] = plain[i];
            }
            if (plain[i] == 0 || (len - code == COBS_FULL && i + 1 < plain.length)) {
                out[code] = (byte) (len - code);
                code = len++;
            }
        }
        out[code] = (byte) (len - code);
        return Arrays.copyOf(out, len);
    }

    static byte[] decodeCobs(byte[] stored) {
        for (byte next : stored) {
            if (next == 0) {
                return null;
            }
        }
        byte[] out = new byte[stored.length];
        int len = 0;
        for (int at = 0; at < stored.length; ) {
            int code = stored[at] & 0xff;
            if (code > stored.length - at) {
                return null;
            }
            System.arraycopy(stored, at + 1, out, len, code - 1);
            at += code;
            len += code == COBS_FULL || at == stored.length ? code - 1 : code;
        }
        return stored.length == 0 ? null : Arrays.copyOf(out, len);
    }

    static byte[] encodeSlip(byte[] plain) {
        int size = plain.length;
        for (byte next : plain) {
            size += next == SLIP_END || next == SLIP_ESCAPE ? 1 : 0;
        }
        byte[] out = new byte[size];
        int len = 0;
        for (byte next : plain) {
            if (next == SLIP_END || next == SLIP_ESCAPE) {
                out[len++] = SLIP_ESCAPE;
                out[len++] = next == SLIP_END ? SLIP_ESCAPED_END : SLIP_ESCAPED_ESCAPE;
            } else {
                out[len++] = next;
            }
        }
        return out;
    }

    static byte[] decodeSlip(byte[] stored) {
        byte[] out = new byte[stored.length];
        int len = 0;
        for (int at = 0; at < stored.length; at++) {
            if (stored[at] == SLIP_END) {
                return null;
            } else if (stored[at] != SLIP_ESCAPE) {
                out[len++] = stored[at];
            } else if (++at < stored.length && (stored[at] == SLIP_ESCAPED_END || stored[at] == SLIP_ESCAPED_ESCAPE)) {
                out[len++] = stored[at] == SLIP_ESCAPED_END ? SLIP_END : SLIP_ESCAPE;
            } else {
                return null;
            }
        }
        return Arrays.copyOf(out, len);
    }

    static byte[] deflate(byte[] plain, boolean isZlib) {
        Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, !isZlib);
        try {
            deflater.setInput(plain);
            deflater.finish();
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            byte[] chunk = new byte[Math.min(plain.length, 8192) + 64];
            while (!deflater.finished()) {
                out.write(chunk, 0, deflater.deflate(chunk));
            }
            return out.toByteArray();
        } finally {
            deflater.end();
        }
    }

    static byte[] gzip(byte[] plain) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (OutputStream stream = new GZIPOutputStream(out)) {
            stream.write(plain);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return out.toByteArray();
    }

    /** It stops one byte past {@code limit}. */
    static byte[] inflate(byte[] stored, boolean isZlib, int limit) {
        try (Inflation inflation = new Inflation(stored, isZlib, limit)) {
            int end = inflation.run(0);
            return end == stored.length || inflation.len > limit ? inflation.bytes() : null;
        }
    }

    /** Likewise. {@code GZIPInputStream} would ignore whatever follows a member and is not one. */
    static byte[] gunzip(byte[] stored, int limit) {
        try (Inflation inflation = new Inflation(stored, false, limit)) {
            int at = 0;
            do {
                int start = inflation.len;
                at = afterGzipHeader(stored, at);
                at = at < 0 ? at : inflation.run(at);
                if (inflation.len > limit) {
                    break;
                }
                if (at < 0 || stored.length - at < 8
                    || (int) WireCursor.INT_LE.get(stored, at) != crc32(inflation.out, start, inflation.len)
                    || (int) WireCursor.INT_LE.get(stored, at + 4) != inflation.len - start) {
                    return null;
                }
                at += 8;
            } while (at < stored.length);
            return inflation.bytes();
        }
    }

    /** Where the header of RFC 1952 at {@code start} ends, or -1. */
    private static int afterGzipHeader(byte[] stored, int start) {
        if (stored.length - start < 10 || u16(stored, start) != 0x8b1f || stored[start + 2] != 8) {
            return -1;
        }
        int flags = stored[start + 3];
        int at = start + 10;
        if ((flags & GZIP_EXTRA) != 0) {
            int len = u16(stored, at);
            at = len < 0 || len > stored.length - at - 2 ? -1 : at + 2 + len;
        }
        at = (flags & GZIP_NAME) != 0 ? afterZero(stored, at) : at;
        at = (flags & GZIP_COMMENT) != 0 ? afterZero(stored, at) : at;
        if (at >= 0 && (flags & GZIP_HEADER_SUM) != 0) {
            at = u16(stored, at) == (crc32(stored, start, at) & 0xffff) ? at + 2 : -1;
        }
        return (flags & GZIP_RESERVED) == 0 ? at : -1;
    }

    private static int afterZero(byte[] stored, int start) {
        for (int at = start; start >= 0 && at < stored.length && at - start <= GZIP_MAX_TEXT; at++) {
            if (stored[at] == 0) {
                return at + 1;
            }
        }
        return -1;
    }

    /** It is -1 past the end. */
    private static int u16(byte[] stored, int at) {
        return stored.length - at < 2 ? -1 : (short) WireCursor.SHORT_LE.get(stored, at) & 0xffff;
    }

    private static int crc32(byte[] bytes, int from, int to) {
        CRC32 sum = new CRC32();
        sum.update(bytes, from, to - from);
        return (int) sum.getValue();
    }

    /** Output that grows only as compressed data fills it. */
    private static final class Inflation implements AutoCloseable {
        private final Inflater inflater;
        private final byte[] stored;
        private final int limit;
        private byte[] out = new byte[0];
        private int len;

        Inflation(byte[] stored, boolean isZlib, int limit) {
            this.inflater = new Inflater(!isZlib);
            this.stored = stored;
            this.limit = limit;
        }

        /** Adds the stream at {@code at}, and says where that ends, or -1 if it does not. */
        int run(int at) {
            inflater.reset();
            inflater.setInput(stored, at, stored.length - at);
            try {
                while (!inflater.finished() && len <= limit) {
                    if (len == out.length) {
                        long room = Math.max(Math.max(2L * len, 4L * stored.length), 256);
                        out = Arrays.copyOf(out, (int) Math.min(room, limit + 1L));
                    }
                    int count = inflater.inflate(out, len, out.length - len);
                    len += count;
                    if (count == 0 && (inflater.needsInput() || inflater.needsDictionary())) {
                        break;
                    }
                }
            } catch (DataFormatException malformed) {
                return -1;
            }
            return inflater.finished() ? stored.length - inflater.getRemaining() : -1;
        }

        byte[] bytes() {
            return len == out.length ? out : Arrays.copyOf(out, len);
        }

        @Override
        public void close() {
            inflater.end();
        }
    }
}
