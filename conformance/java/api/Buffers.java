package api;

import static api.Checks.equal;
import static api.Checks.hex;
import static api.Checks.thrown;

import edges.Text;
import edges.TextFrame;
import edges.WireException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ReadOnlyBufferException;
import java.util.ArrayList;
import java.util.List;

/** Each kind of buffer. */
final class Buffers {
    private static final Text UNSENDABLE = new Text("x".repeat(256));

    private static List<ByteBuffer> buffers(int capacity) {
        List<ByteBuffer> buffers = new ArrayList<>();
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            buffers.add(ByteBuffer.allocate(capacity).order(order));
            buffers.add(ByteBuffer.allocate(capacity + 7).slice(5, capacity).order(order));
            buffers.add(ByteBuffer.allocateDirect(capacity).order(order));
        }
        return buffers;
    }

    private static byte[] written(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.position()];
        buffer.get(0, bytes);
        return bytes;
    }

    public static void aFailedEncodeLeavesWhatWasWritten() {
        for (ByteBuffer buffer : buffers(300)) {
            new TextFrame("abc").encode(buffer);
            thrown(WireException.class, () -> UNSENDABLE.encode(buffer));
            thrown(BufferOverflowException.class, () -> new TextFrame("x".repeat(294)).encode(buffer));
            new TextFrame("z").encode(buffer);
            equal(written(buffer), hex("0003 616263 0001 7a"));
        }
        thrown(ReadOnlyBufferException.class, () -> new Text("a").encode(ByteBuffer.allocate(9).asReadOnlyBuffer()));
    }

    public static void aPrefixAdvancesOnlyOnSuccess() {
        for (ByteBuffer buffer : buffers(2000)) {
            TextFrame longer = new TextFrame("\u00e9".repeat(700));
            buffer.put(hex("0001 7a")).put(longer.toBytes()).put(hex("0001 ff")).flip();
            equal(TextFrame.decodePrefix(buffer), new TextFrame("z"));
            equal(TextFrame.decodePrefix(buffer.limit(1404)), null);
            equal(buffer.position(), 3);
            equal(TextFrame.decodePrefix(buffer.limit(1408)), longer);
            equal(thrown(WireException.class, () -> TextFrame.decodePrefix(buffer)).offset(), 2);
            equal(buffer.position(), 1405);
        }
    }

    public static void decodeTakesAllOrNothing() {
        for (ByteBuffer buffer : buffers(9)) {
            buffer.put(hex("ff 0161 00")).flip().position(1);
            equal(thrown(WireException.class, () -> Text.decode(buffer)).getMessage(), "Text at byte 2: 1 byte is left over");
            equal(thrown(WireException.class, () -> Text.decode(buffer.limit(2))).needed(), 1);
            equal(Text.decode(buffer.limit(3)), new Text("a"));
            equal(buffer.remaining(), 0);
        }
    }

    public static void nettyBuffersGrowAndKeepTheirIndexesOnFailure() {
        PooledByteBufAllocator pool = PooledByteBufAllocator.DEFAULT;
        for (ByteBuf buffer : List.of(Unpooled.buffer(1), pool.heapBuffer(1), pool.directBuffer(1), Unpooled.compositeBuffer())) {
            TextFrame longer = new TextFrame("x".repeat(9000));
            new TextFrame("abc").encode(buffer);
            thrown(WireException.class, () -> UNSENDABLE.encode(buffer));
            longer.encode(buffer);
            buffer.writeBytes(hex("0002 61"));
            thrown(WireException.class, () -> TextFrame.decode(buffer));
            equal(TextFrame.decodePrefix(buffer), new TextFrame("abc"));
            equal(TextFrame.decodePrefix(buffer), longer);
            equal(TextFrame.decodePrefix(buffer), null);
            equal(TextFrame.decode(buffer.writeByte('b')), new TextFrame("ab"));
            equal(buffer.readableBytes(), 0);
            buffer.release();
        }
    }
}
