package wire;

import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Decodes and encodes one type, for code that takes any. Each type has it as {@code CODEC} or, if it
 * needs a context, from {@code codec(context)}.
 *
 * <p>Bytes that do not decode, and a value that cannot be sent, give a {@link WireException}. A buffer's
 * position moves only on success, and its byte order plays no part.
 *
 * @param <T> the type
 */
public abstract class Codec<T> {
    /** An error's path starts with the packet, and not with the type. */
    static final int REGISTRY = 1;
    /** Its end can be told from its header. */
    static final int FRAMED = 2;
    /** A stream cannot tell where it ends, or cannot try it again when more has come. */
    static final int NOT_FOR_STREAMS = 4;
    static final int HAS_CONTEXT = 8;
    /** A hook may look at all of the input. */
    static final int PEEKS = 16;
    /** It may write bytes and then take them back. */
    static final int RETRACTS = 32;

    private static final int FIRST_COPY = 256;
    private static final int MAX_SPARE = 64 * 1024;
    /** The array that each thread encodes into. It is missing while it is in use. */
    private static final ThreadLocal<byte[][]> SPARE = ThreadLocal.withInitial(() -> new byte[1][]);

    final String label;
    private final int traits;

    /** Bytes that are in no array of the heap. */
    interface Source {
        /** Fills {@code into} with the first of them. */
        void copy(byte[] into);
    }

    /** Takes the first {@code len} of {@code bytes}, which last only for the call. */
    interface Sink<R> {
        R accept(byte[] bytes, int len);
    }

    /** A value, and how many bytes it took. */
    record Prefix<T>(T value, int len) {}

    Codec(String label, int traits) {
        this.label = label;
        this.traits = traits;
    }

    abstract T read(WireReader r);

    abstract void write(WireWriter w, T value);

    final boolean is(int trait) {
        return (traits & trait) != 0;
    }

    /** {@return the value that takes all of {@code bytes}} */
    public final T decode(byte[] bytes) {
        return decode(bytes, 0, bytes.length);
    }

    /** {@return the value that takes all the remaining bytes of {@code buffer}} */
    public final T decode(ByteBuffer buffer) {
        int start = buffer.position();
        int len = buffer.remaining();
        T value;
        if (buffer.hasArray()) {
            value = decode(buffer.array(), buffer.arrayOffset() + start, len);
        } else {
            byte[] copy = new byte[len];
            buffer.get(start, copy);
            value = decode(copy);
        }
        buffer.position(start + len);
        return value;
    }

    /** {@return the value that {@code buffer} goes on with, or null if only a part of it is there} */
    public final T decodePrefix(ByteBuffer buffer) {
        int start = buffer.position();
        Prefix<T> prefix = buffer.hasArray()
            ? decodePrefix(buffer.array(), buffer.arrayOffset() + start, buffer.remaining())
            : decodePrefix(into -> buffer.get(start, into), buffer.remaining());
        if (prefix == null) {
            return null;
        }
        buffer.position(start + prefix.len);
        return prefix.value;
    }

    /** {@return the bytes of {@code value}} */
    public final byte[] toBytes(T value) {
        return encode(value, Arrays::copyOf);
    }

    /**
     * Puts the bytes of {@code value} into {@code buffer}.
     *
     * @throws BufferOverflowException if they do not fit
     */
    public final void encode(T value, ByteBuffer buffer) {
        if (!buffer.hasArray() || is(RETRACTS)) {
            encode(value, (bytes, len) -> buffer.put(bytes, 0, len));
            return;
        }
        int offset = buffer.arrayOffset();
        WireWriter w = new WireWriter(buffer.array(), offset + buffer.position(), offset + buffer.limit(), true);
        writeMessage(w, value);
        buffer.position(w.pos - offset);
    }

    final T decode(byte[] bytes, int start, int len) {
        try {
            return readMessage(new WireReader(bytes, start, len, len), true);
        } catch (WireException error) {
            throw error.traced();
        }
    }

    final Prefix<T> decodePrefix(byte[] bytes, int start, int len) {
        try {
            return readPrefix(bytes, start, len, len);
        } catch (WireException error) {
            if (error.isIncomplete()) {
                return null;
            }
            throw error.traced();
        }
    }

    /** Copies no more than the message needs, so that taking many from one buffer takes linear time. */
    final Prefix<T> decodePrefix(Source source, int available) {
        int len = is(NOT_FOR_STREAMS | PEEKS) ? available : Math.min(available, FIRST_COPY);
        while (true) {
            byte[] copy = new byte[len];
            source.copy(copy);
            try {
                return readPrefix(copy, 0, len, available);
            } catch (WireException error) {
                if (!error.isIncomplete()) {
                    throw error.traced();
                }
                if (error.needed() > available - len) {
                    return null;
                }
                len += Math.max(error.needed(), Math.min(len, available - len));
            }
        }
    }

    /** Throws for incomplete input too, and takes no trace. */
    final Prefix<T> readPrefix(byte[] bytes, int start, int len, int inputLen) {
        WireReader r = new WireReader(bytes, start, len, inputLen);
        T value = readMessage(r, false);
        return new Prefix<>(value, r.pos - start);
    }

    final <R> R encode(T value, Sink<R> sink) {
        byte[][] spare = SPARE.get();
        byte[] buf = spare[0] == null ? new byte[FIRST_COPY] : spare[0];
        spare[0] = null;
        WireWriter w = new WireWriter(buf, 0, buf.length, false);
        writeMessage(w, value);
        R result = sink.accept(w.buf, w.pos);
        spare[0] = w.buf.length <= MAX_SPARE ? w.buf : buf;
        return result;
    }

    private T readMessage(WireReader r, boolean isWhole) {
        int origin = r.pos;
        try {
            T value = read(r);
            if (isWhole) {
                r.requireEnd("");
            }
            return value;
        } catch (WireException error) {
            throw finished(error, r.pos, r.pinned, origin);
        } catch (StackOverflowError overflow) {
            throw finished(WireException.tooDeepForTheStack(), r.pos, r.pinned, origin);
        }
    }

    private void writeMessage(WireWriter w, T value) {
        int origin = w.pos;
        try {
            write(w, value);
            w.closeRegion("");
        } catch (WireException error) {
            throw finished(error, w.pos, w.pinned, origin).traced();
        } catch (StackOverflowError overflow) {
            throw finished(WireException.tooDeepForTheStack(), w.pos, w.pinned, origin).traced();
        }
    }

    /** It takes numbers and not the cursor, which the compiler can then keep off the heap. */
    private WireException finished(WireException error, int pos, int pinned, int origin) {
        return error.adopt(pos).pin(pinned).finish(is(REGISTRY) && error.hasPath() ? "" : label, origin);
    }
}
