package wire;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Strict conversions between text and bytes. Java's own replace what they cannot convert. */
final class WireText {
    private static final char REPLACEMENT = 0xfffd;

    private WireText() {}

    static String readUtf8(byte[] buf, int at, int len, String name) {
        String text = new String(buf, at, len, StandardCharsets.UTF_8);
        // The search costs nothing in Latin-1 text. What it finds is bad input, or a real U+FFFD.
        if (text.indexOf(REPLACEMENT) >= 0) {
            requireUtf8(buf, at, len, name);
        }
        return text;
    }

    private static void requireUtf8(byte[] buf, int at, int len, String name) {
        ByteBuffer bytes = ByteBuffer.wrap(buf, at, len);
        if (StandardCharsets.UTF_8.newDecoder().decode(bytes, CharBuffer.allocate(len), true).isError()) {
            throw new WireException(name, bytes.position(), "invalid UTF-8");
        }
    }

    static String readAscii(byte[] buf, int at, int len, String name) {
        String text = new String(buf, at, len, StandardCharsets.US_ASCII);
        int bad = text.indexOf(REPLACEMENT);
        if (bad >= 0) {
            throw new WireException(name, at + bad, "invalid ASCII");
        }
        return text;
    }

    static String readLatin1(byte[] buf, int at, int len) {
        return new String(buf, at, len, StandardCharsets.ISO_8859_1);
    }

    static String readUtf16(byte[] buf, int at, int len, boolean big, String name) {
        char[] units = new char[len / 2];
        for (int i = 0; i < units.length; i++) {
            char unit = (char) (short) WireCursor.SHORT_LE.get(buf, at + 2 * i);
            units[i] = big ? Character.reverseBytes(unit) : unit;
        }
        String text = new String(units);
        if (len % 2 != 0 || loneSurrogate(text) >= 0) {
            throw new WireException(name, at, "invalid UTF-16");
        }
        return text;
    }

    static String readMutf8(byte[] buf, int at, int len, String name) {
        int end = at + len;
        int next = at;
        while (next < end && buf[next] > 0) {
            next++;
        }
        if (next == end) {
            return readLatin1(buf, at, len);
        }
        StringBuilder units = new StringBuilder(len);
        for (next = at; next < end; ) {
            int lead = buf[next] & 0xff;
            int size = lead < 0x80 ? 1 : lead >> 5 == 0b110 ? 2 : lead >> 4 == 0b1110 ? 3 : 0;
            boolean isValid = size <= end - next;
            int unit = size == 1 ? lead : lead & (0x7f >> size);
            for (int i = 1; isValid && i < size; i++) {
                isValid = (buf[next + i] & 0xc0) == 0x80;
                unit = (unit << 6) | (buf[next + i] & 0x3f);
            }
            if (!isValid || size != mutf8Len(unit)) {
                throw new WireException(name, next, "invalid modified UTF-8");
            }
            units.append((char) unit);
            next += size;
        }
        String text = units.toString();
        if (loneSurrogate(text) >= 0) {
            throw new WireException(name, at, "invalid modified UTF-8");
        }
        return text;
    }

    /** Writes a byte for each character, up to the first that is not below {@code bound}, and counts them. */
    static int writeBelow(int bound, String text, byte[] buf, int at) {
        int count = 0;
        for (; count < text.length(); count++) {
            char c = text.charAt(count);
            if (c >= bound) {
                break;
            }
            buf[at + count] = (byte) c;
        }
        return count;
    }

    /** Writes {@code text} from the index {@code from} on, and says where it ends. */
    static int writeUtf8(String text, int from, byte[] buf, int at, String name) {
        int next = at;
        for (int i = from; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < 0x80) {
                buf[next++] = (byte) c;
            } else if (!Character.isSurrogate(c)) {
                next = writeWide(c, buf, next);
            } else {
                int point = text.codePointAt(i);
                if (point == c) {
                    throw unencodable(text, i, "UTF-8", next, name);
                }
                buf[next++] = (byte) (0xf0 | (point >> 18));
                buf[next++] = (byte) (0x80 | ((point >> 12) & 0x3f));
                buf[next++] = (byte) (0x80 | ((point >> 6) & 0x3f));
                buf[next++] = (byte) (0x80 | (point & 0x3f));
                i++;
            }
        }
        return next;
    }

    /** Writes a unit in two bytes or three. */
    private static int writeWide(char c, byte[] buf, int at) {
        int next = at;
        if (c < 0x800) {
            buf[next++] = (byte) (0xc0 | (c >> 6));
        } else {
            buf[next++] = (byte) (0xe0 | (c >> 12));
            buf[next++] = (byte) (0x80 | ((c >> 6) & 0x3f));
        }
        buf[next++] = (byte) (0x80 | (c & 0x3f));
        return next;
    }

    static void writeMutf8(String text, byte[] buf, int at, String name) {
        requirePairs(text, "modified UTF-8", at, name);
        int next = at;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (mutf8Len(c) == 1) {
                buf[next++] = (byte) c;
            } else {
                next = writeWide(c, buf, next);
            }
        }
    }

    static void writeUtf16(String text, byte[] buf, int at, boolean big, String name) {
        requirePairs(text, "UTF-16", at, name);
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            WireCursor.SHORT_LE.set(buf, at + 2 * i, (short) (big ? Character.reverseBytes(unit) : unit));
        }
    }

    static int utf8Len(String text) {
        long len = text.length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= 0x80) {
                len += c < 0x800 || Character.isSurrogate(c) ? 1 : 2;
            }
        }
        return (int) Math.min(len, Integer.MAX_VALUE);
    }

    static long mutf8Len(String text) {
        long len = 0;
        for (int i = 0; i < text.length(); i++) {
            len += mutf8Len(text.charAt(i));
        }
        return len;
    }

    private static int mutf8Len(int unit) {
        return unit > 0 && unit < 0x80 ? 1 : unit < 0x800 ? 2 : 3;
    }

    private static void requirePairs(String text, String encoding, int at, String name) {
        int lone = loneSurrogate(text);
        if (lone >= 0) {
            throw unencodable(text, lone, encoding, at, name);
        }
    }

    /** It costs nothing where it is true, since the compiler drops the loop for a string kept as bytes. */
    static boolean isLatin1(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xff) {
                return false;
            }
        }
        return true;
    }

    /** The index of the first, or -1. */
    private static int loneSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && Character.isBmpCodePoint(text.codePointAt(i++))) {
                return i - 1;
            }
        }
        return -1;
    }

    static WireException unencodable(String text, int index, String encoding, int at, String name) {
        return new WireException(name, at, String.format("%s cannot hold U+%04X", encoding, text.codePointAt(index)));
    }

    /** The text of {@code bytes}, or null. {@code high} has the characters from 0x80 on, and U+FFFD for none. */
    static String decodeByTable(byte[] bytes, String high) {
        char[] units = new char[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            units[i] = bytes[i] >= 0 ? (char) bytes[i] : high.charAt(bytes[i] & 0x7f);
        }
        String text = new String(units);
        return text.indexOf(REPLACEMENT) < 0 ? text : null;
    }

    static byte[] encodeByTable(String text, String high) {
        byte[] bytes = new byte[text.length()];
        for (int i = 0; i < bytes.length; i++) {
            char c = text.charAt(i);
            int code = c < 0x80 ? c : high.indexOf(c) | 0x80;
            if (code < 0 || c == REPLACEMENT) {
                return null;
            }
            bytes[i] = (byte) code;
        }
        return bytes;
    }

    /** The text of {@code bytes} in one of the platform's character sets, or null if they are none. */
    static String decode(byte[] bytes, String charset) {
        try {
            return Charset.forName(charset).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException malformed) {
            return null;
        }
    }

    /** The bytes of {@code text}, or null if it would not come back from them. */
    static byte[] encode(String text, String charset) {
        byte[] bytes = text.getBytes(Charset.forName(charset));
        return text.equals(decode(bytes, charset)) ? bytes : null;
    }
}
