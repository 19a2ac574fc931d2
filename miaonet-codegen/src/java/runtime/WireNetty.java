package wire;

import io.netty.buffer.ByteBuf;

/** What {@link Codec} does, for Netty's buffers. An index moves only on success. */
public final class WireNetty {
    private WireNetty() {}

    /** {@return the value that takes all the readable bytes of {@code buffer}} */
    public static <T> T decode(Codec<T> codec, ByteBuf buffer) {
        int start = buffer.readerIndex();
        int len = buffer.readableBytes();
        T value;
        if (buffer.hasArray()) {
            value = codec.decode(buffer.array(), buffer.arrayOffset() + start, len);
        } else {
            byte[] copy = new byte[len];
            buffer.getBytes(start, copy);
            value = codec.decode(copy);
        }
        buffer.readerIndex(start + len);
        return value;
    }

    /** {@return the value that {@code buffer} goes on with, or null if only a part of it is there} */
    public static <T> T decodePrefix(Codec<T> codec, ByteBuf buffer) {
        int start = buffer.readerIndex();
        Codec.Prefix<T> prefix = buffer.hasArray()
            ? codec.decodePrefix(buffer.array(), buffer.arrayOffset() + start, buffer.readableBytes())
            : codec.decodePrefix(into -> buffer.getBytes(start, into), buffer.readableBytes());
        if (prefix == null) {
            return null;
        }
        buffer.readerIndex(start + prefix.len());
        return prefix.value();
    }

    /** Writes the bytes of {@code value} to {@code buffer}, which grows as it needs to. */
    public static <T> void encode(Codec<T> codec, T value, ByteBuf buffer) {
        codec.encode(value, (bytes, len) -> buffer.writeBytes(bytes, 0, len));
    }
}
