package wire;

import java.nio.ByteBuffer;

/**
 * Takes the bytes of a stream in pieces of any size, and gives its packets. It does no I/O, and is for
 * one thread at a time.
 */
public final class Deframer {
    private static final int FRAMED_LIMIT = 1024 * 1024;
    /** Lower, since a packet with no frame is decoded again each time that more of it arrives. */
    private static final int UNFRAMED_LIMIT = 64 * 1024;
    /** The room that is kept once the large packet that took more is gone. */
    private static final int RETAINED = 64 * 1024;
    private static final int DEFAULT_LIMIT = -1;

    private byte[] buf = new byte[0];
    private int start;
    private int end;
    private int limit = DEFAULT_LIMIT;
    private boolean resynchronizes;
    private boolean isFinished;
    private long skipped;
    /** The next packet takes at least this many bytes, if a codec of the class {@link #wantedBy} reads it. */
    private int wanted;
    private Class<?> wantedBy;

    /** A deframer with the default limit, which stops at bytes that do not decode. */
    public Deframer() {}

    /**
     * Sets the size of the largest packet to accept, header included. The default is 1 MiB for a type
     * whose header has its length, and 64 KiB for any other.
     *
     * @return this deframer
     */
    public Deframer withLimit(int bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("the limit is negative: " + bytes);
        }
        limit = bytes;
        wanted = 0;
        return this;
    }

    /**
     * Skips a byte at a time past whatever does not decode or is over the limit, as on a noisy serial line.
     *
     * <p>A false start holds back the packets behind it until as many bytes have come as it claims, or
     * until {@link #finish}. So set the limit to the largest packet.
     *
     * @return this deframer
     */
    public Deframer resynchronizing() {
        resynchronizes = true;
        return this;
    }

    /** Adds the next bytes of the stream. */
    public void push(byte[] bytes) {
        push(ByteBuffer.wrap(bytes));
    }

    /** Adds {@code len} of {@code bytes}, from {@code offset} on. */
    public void push(byte[] bytes, int offset, int len) {
        push(ByteBuffer.wrap(bytes, offset, len));
    }

    /** Takes the remaining bytes of {@code buffer}. */
    public void push(ByteBuffer buffer) {
        int len = buffer.remaining();
        int size = Math.addExact(pending(), len);
        // With half of the room free after each move, the copying stays linear.
        int capacity = (int) Math.min(2L * size, Wire.MAX_ARRAY);
        boolean isOversized = buf.length / 4 > Math.max(RETAINED, size);
        if (len > buf.length - end || isOversized) {
            byte[] moved = isOversized || buf.length < capacity ? new byte[capacity] : buf;
            System.arraycopy(buf, start, moved, 0, pending());
            buf = moved;
            end -= start;
            start = 0;
        }
        buffer.get(buf, end, len);
        end += len;
        isFinished &= len == 0;
    }

    /** Says that no more bytes will come, so that {@link #next} waits for none. Pushing more takes that back. */
    public void finish() {
        isFinished = true;
    }

    /** {@return how many bytes have been pushed, but neither decoded nor skipped} */
    public int pending() {
        return end - start;
    }

    /** {@return how many bytes have been skipped so far} */
    public long bytesSkipped() {
        return skipped;
    }

    /**
     * {@return the next packet, or null until all of it has come} Each call may ask for another type.
     *
     * @throws WireException if the packet is malformed, is over the limit, or is cut short by {@link #finish}
     * @throws IllegalArgumentException if a stream cannot carry the type
     */
    public <T> T next(Codec<T> codec) {
        requireSuitable(codec);
        int most = limit != DEFAULT_LIMIT ? limit : codec.is(Codec.FRAMED) ? FRAMED_LIMIT : UNFRAMED_LIMIT;
        while (pending() > 0 && (isFinished || pending() >= wanted || wantedBy != codec.getClass())) {
            int seen = Math.min(pending(), most);
            wanted = 0;
            try {
                Codec.Prefix<T> prefix = codec.readPrefix(buf, start, seen, seen);
                start += prefix.len();
                return prefix.value();
            } catch (WireException error) {
                long size = (long) seen + error.needed();
                if (error.isIncomplete() && size <= most && !isFinished) {
                    wanted = (int) size;
                    wantedBy = codec.getClass();
                } else if (resynchronizes) {
                    start++;
                    skipped++;
                } else if (size > most) {
                    String reason = "a packet of at least " + size + " bytes is over the limit of " + most;
                    throw new WireException("", 0, reason).finish(codec.label, 0).traced();
                } else {
                    throw error.traced();
                }
            }
        }
        return null;
    }

    private void requireSuitable(Codec<?> codec) {
        if (codec.is(Codec.NOT_FOR_STREAMS)) {
            throw new IllegalArgumentException("a stream cannot carry " + codec.label + ": give the type a frame");
        }
        if (resynchronizes && codec.is(Codec.HAS_CONTEXT)) {
            throw new IllegalArgumentException(
                "cannot resynchronize on " + codec.label + ", since a false start would change its context");
        }
    }
}
