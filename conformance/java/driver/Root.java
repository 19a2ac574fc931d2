package driver;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Calls the public methods of a generated type, on each kind of buffer in turn. */
final class Root {
    /** More than a word, so that a wide load or store at the end of a message has room to go wrong. */
    private static final int MARGIN = 9;
    /** It would end a varint. */
    private static final byte FILLER = 0x25;

    private enum Kind { ARRAY, SLICE, READ_ONLY, DIRECT, NETTY_HEAP, NETTY_COMPOSITE }

    record Decoded(Object value, int used) {}

    /** What generated code threw. */
    static final class Thrown extends Exception {
        private static final long serialVersionUID = 1L;

        Thrown(Throwable cause) {
            super(null, cause, false, false);
        }
    }

    final Shape shape;
    private final Class<?> contextType;
    private Object decodingContext;
    private Object encodingContext;
    private int turn;

    Root(Shape shape) {
        this.shape = shape;
        contextType = Arrays.stream(shape.raw().getMethods())
            .filter(method -> method.getName().equals("codec") && method.getParameterCount() == 1)
            .<Class<?>>map(method -> method.getParameterTypes()[0])
            .findAny()
            .orElse(null);
    }

    void renewContexts() throws ReflectiveOperationException {
        if (contextType != null) {
            decodingContext = contextType.getConstructor().newInstance();
            encodingContext = contextType.getConstructor().newInstance();
        }
    }

    private Kind nextKind() {
        return Kind.values()[turn++ % Kind.values().length];
    }

    /** {@code method} is {@code decode} or {@code decodePrefix}. */
    Decoded decode(String method, byte[] bytes) throws Exception {
        Kind kind = nextKind();
        if (kind == Kind.ARRAY && method.equals("decode")) {
            return new Decoded(call(null, method, byte[].class, bytes, decodingContext), bytes.length);
        }
        byte[] padded = new byte[bytes.length + 3 * MARGIN];
        Arrays.fill(padded, FILLER);
        System.arraycopy(bytes, 0, padded, 2 * MARGIN, bytes.length);
        if (kind == Kind.NETTY_HEAP || kind == Kind.NETTY_COMPOSITE) {
            int seam = 2 * MARGIN + 2;
            ByteBuf whole = kind == Kind.NETTY_HEAP
                ? Unpooled.wrappedBuffer(padded)
                : Unpooled.wrappedBuffer(Arrays.copyOf(padded, seam), Arrays.copyOfRange(padded, seam, padded.length));
            ByteBuf buffer = whole.slice(MARGIN, MARGIN + bytes.length).skipBytes(MARGIN);
            Object value = call(null, method, ByteBuf.class, buffer, decodingContext);
            return new Decoded(value, buffer.readerIndex() - MARGIN);
        }
        ByteBuffer whole = switch (kind) {
            case DIRECT -> ByteBuffer.allocateDirect(padded.length).put(padded);
            case READ_ONLY -> ByteBuffer.wrap(padded).asReadOnlyBuffer();
            default -> ByteBuffer.wrap(padded);
        };
        ByteBuffer buffer = whole.clear().slice(MARGIN, MARGIN + bytes.length).position(MARGIN).order(ByteOrder.LITTLE_ENDIAN);
        Object value = call(null, method, ByteBuffer.class, buffer, decodingContext);
        return new Decoded(value, buffer.position() - MARGIN);
    }

    byte[] encode(Object value) throws Exception {
        byte[] bytes = (byte[]) call(value, "toBytes", null, null, encodingContext);
        if (contextType == null) {
            encodeIntoBuffer(value, bytes);
        }
        return bytes;
    }

    /** It must fit just that much room and no less, and touch nothing around it. */
    private void encodeIntoBuffer(Object value, byte[] bytes) throws Exception {
        byte[] expected = new byte[bytes.length + 3 * MARGIN];
        Arrays.fill(expected, FILLER);
        byte[] actual = expected.clone();
        System.arraycopy(bytes, 0, expected, 2 * MARGIN, bytes.length);
        int room = MARGIN + bytes.length + turn++ % 2 * MARGIN;
        ByteBuffer buffer = ByteBuffer.wrap(actual).slice(MARGIN, room).position(MARGIN);
        call(value, "encode", ByteBuffer.class, buffer, null);
        if (!Arrays.equals(actual, expected) || buffer.position() != MARGIN + bytes.length) {
            throw new AssertionError("encode and toBytes disagree");
        }
        try {
            if (bytes.length > 0) {
                call(value, "encode", ByteBuffer.class, buffer.limit(buffer.position() - 1).position(MARGIN), null);
                throw new AssertionError("it fits a buffer that is too short");
            }
        } catch (Thrown thrown) {
            if (!(thrown.getCause() instanceof BufferOverflowException) || buffer.position() != MARGIN) {
                throw new AssertionError("a short buffer gives " + thrown.getCause());
            }
        }
    }

    private Object call(Object target, String name, Class<?> type, Object argument, Object context) throws Exception {
        List<Class<?>> types = new ArrayList<>(Arrays.asList(type, contextType));
        List<Object> arguments = new ArrayList<>(Arrays.asList(argument, context));
        types.removeIf(it -> it == null);
        arguments.removeIf(it -> it == null);
        Method method = shape.raw().getMethod(name, types.toArray(Class<?>[]::new));
        try {
            return method.invoke(target, arguments.toArray());
        } catch (InvocationTargetException failure) {
            throw new Thrown(failure.getCause());
        }
    }
}
