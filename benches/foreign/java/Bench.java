import bench.Article;
import bench.Event;
import bench.Frame;
import bench.Mesh;
import bench.Outline;
import bench.Roster;
import bench.Snapshot;
import bench.Table;
import bench.Track;
import bench.WireException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/**
 * {@code Bench DATA WORKLOAD SECONDS} prints the least nanoseconds for a message, over interleaved samples.
 *
 * <p>A workload's messages are in the file that is named by the part before any hyphen.
 * Each cell has a loop of its own, so that no call in one has seen another's types.
 */
final class Bench {
    private static final double SAMPLE_NANOS = 1e6;
    /** On a busy machine the compiler may take all of the time that was asked for. */
    private static final int LEAST_PASSES_PER_SECOND = 50;
    /** Decoded values go here, so that they are really made. */
    private static final Object[] SINK = new Object[8];

    private final List<Cell> cells = new ArrayList<>();
    private final byte[][] in;
    private final ByteBuf[] bufs;
    private final ByteBuf buf = Unpooled.buffer(1 << 16);
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    private final LimitWriter writer = new LimitWriter();

    private static final class Cell {
        final String name;
        final Runnable loop;
        double best = Double.MAX_VALUE;

        Cell(String name, Runnable loop) {
            this.name = name;
            this.loop = loop;
        }
    }

    private Bench(Path messages) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(messages)).order(ByteOrder.LITTLE_ENDIAN);
        List<byte[]> all = new ArrayList<>();
        while (file.hasRemaining()) {
            byte[] message = new byte[file.getInt()];
            file.get(message);
            all.add(message);
        }
        in = all.toArray(byte[][]::new);
        bufs = all.stream().map(bytes -> Unpooled.buffer(bytes.length).writeBytes(bytes)).toArray(ByteBuf[]::new);
    }

    public static void main(String[] args) throws IOException {
        String workload = args[1];
        Bench bench = new Bench(Path.of(args[0], workload.split("-")[0] + ".bin"));
        switch (workload) {
            case "frame" -> bench.frame();
            case "roster" -> bench.roster();
            case "mesh" -> bench.mesh();
            case "frame-direct" -> bench.directFrame();
            case "roster-direct" -> bench.directRoster();
            case "event" -> bench.event();
            case "snapshot" -> bench.snapshot();
            case "table" -> bench.table();
            case "ascii", "chinese" -> bench.article();
            case "outline" -> bench.outline();
            case "track" -> bench.track();
            case "event-cut" -> bench.cut();
            case "event-malformed" -> bench.malformed();
            default -> throw new IllegalArgumentException("no workload is called " + workload);
        }
        bench.time(Double.parseDouble(args[2]));
        bench.cells.forEach(cell -> System.out.printf(Locale.ROOT, "%s %s %.2f%n", workload, cell.name, cell.best));
    }

    private void frame() {
        Model.Frame[] plain = each(Model.Frame[]::new, i -> ByNetty.readFrame(bufs[i]));
        Model.Frame[] careful = each(Model.Frame[]::new, i -> LimitReader.frame(in[i]));
        Frame[] ours = each(Frame[]::new, i -> Frame.decode(in[i]));
        netty(() -> { for (Model.Frame value : plain) ByNetty.write(value, buf.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = ByNetty.readFrame(bufs[i].readerIndex(0)); });
        limit(() -> { for (Model.Frame value : careful) writer.clear().write(value); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = LimitReader.frame(in[i]); });
        generated(() -> { for (Frame value : ours) value.encode(buffer.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = Frame.decode(in[i]); });
    }

    private void roster() {
        Model.Roster[] plain = each(Model.Roster[]::new, i -> ByNetty.readRoster(bufs[i]));
        Model.Roster[] careful = each(Model.Roster[]::new, i -> LimitReader.roster(in[i]));
        Roster[] ours = each(Roster[]::new, i -> Roster.decode(in[i]));
        netty(() -> { for (Model.Roster value : plain) ByNetty.write(value, buf.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = ByNetty.readRoster(bufs[i].readerIndex(0)); });
        limit(() -> { for (Model.Roster value : careful) writer.clear().write(value); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = LimitReader.roster(in[i]); });
        generated(() -> { for (Roster value : ours) value.encode(buffer.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = Roster.decode(in[i]); });
    }

    private void mesh() {
        Model.Mesh[] plain = each(Model.Mesh[]::new, i -> ByNetty.readMesh(bufs[i]));
        Model.Mesh[] careful = each(Model.Mesh[]::new, i -> LimitReader.mesh(in[i]));
        Mesh[] ours = each(Mesh[]::new, i -> Mesh.decode(in[i]));
        netty(() -> { for (Model.Mesh value : plain) ByNetty.write(value, buf.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = ByNetty.readMesh(bufs[i].readerIndex(0)); });
        limit(() -> { for (Model.Mesh value : careful) writer.clear().write(value); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = LimitReader.mesh(in[i]); });
        generated(() -> { for (Mesh value : ours) value.encode(buffer.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = Mesh.decode(in[i]); });
    }

    private void directFrame() {
        ByteBuf[] direct = direct();
        ByteBuf out = PooledByteBufAllocator.DEFAULT.directBuffer(1 << 16);
        Model.Frame[] plain = each(Model.Frame[]::new, i -> ByNetty.readFrame(direct[i]));
        Frame[] ours = each(Frame[]::new, i -> Frame.decode(in[i]));
        add("netty", out, () -> { for (Model.Frame value : plain) ByNetty.write(value, out.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = ByNetty.readFrame(direct[i].readerIndex(0)); });
        add("generated", out, () -> { for (Frame value : ours) value.encode(out.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = Frame.decode(direct[i].readerIndex(0)); });
    }

    private void directRoster() {
        ByteBuf[] direct = direct();
        ByteBuf out = PooledByteBufAllocator.DEFAULT.directBuffer(1 << 16);
        Model.Roster[] plain = each(Model.Roster[]::new, i -> ByNetty.readRoster(direct[i]));
        Roster[] ours = each(Roster[]::new, i -> Roster.decode(in[i]));
        add("netty", out, () -> { for (Model.Roster value : plain) ByNetty.write(value, out.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = ByNetty.readRoster(direct[i].readerIndex(0)); });
        add("generated", out, () -> { for (Roster value : ours) value.encode(out.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = Roster.decode(direct[i].readerIndex(0)); });
    }

    /** The messages in the kind of buffer that a Netty server has. */
    private ByteBuf[] direct() {
        return each(ByteBuf[]::new, i -> PooledByteBufAllocator.DEFAULT.directBuffer(in[i].length).writeBytes(in[i]));
    }

    private void event() {
        Event[] ours = each(Event[]::new, i -> Event.decode(in[i]));
        generated(() -> { for (Event value : ours) value.encode(buffer.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = Event.decode(in[i]); });
    }

    private void snapshot() {
        Snapshot[] ours = each(Snapshot[]::new, i -> Snapshot.decode(in[i]));
        generated(() -> { for (Snapshot value : ours) value.encode(buffer.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = Snapshot.decode(in[i]); });
    }

    private void table() {
        Table[] ours = each(Table[]::new, i -> Table.decode(in[i]));
        generated(() -> { for (Table value : ours) value.encode(buffer.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = Table.decode(in[i]); });
    }

    private void article() {
        Article[] ours = each(Article[]::new, i -> Article.decode(in[i]));
        generated(() -> { for (Article value : ours) value.encode(buffer.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = Article.decode(in[i]); });
    }

    private void outline() {
        Outline[] ours = each(Outline[]::new, i -> Outline.decode(in[i]));
        generated(() -> { for (Outline value : ours) value.encode(buffer.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = Outline.decode(in[i]); });
    }

    private void track() {
        Track[] ours = each(Track[]::new, i -> Track.decode(in[i]));
        generated(() -> { for (Track value : ours) value.encode(buffer.clear()); },
            () -> { for (int i = 0; i < in.length; i++) SINK[i & 7] = Track.decode(in[i]); });
    }

    /** Events that lack their last byte, as a stream has them. */
    private void cut() {
        ByteBuffer[] parts = each(ByteBuffer[]::new, i -> ByteBuffer.wrap(in[i], 0, in[i].length - 1));
        cells.add(new Cell("generated dec", () -> {
            for (ByteBuffer part : parts) {
                if (Event.decodePrefix(part) != null) throw new AssertionError("a part decodes");
            }
        }));
    }

    /** Events that end in a bad bool or bad text. A keep-alive has neither. */
    private void malformed() {
        byte[][] bad = Arrays.stream(in).filter(bytes -> !(Event.decode(bytes) instanceof Event.KeepAlive)).toArray(byte[][]::new);
        Arrays.stream(bad).forEach(bytes -> bytes[bytes.length - 1] = -1);
        cells.add(new Cell("generated dec", () -> {
            for (int i = 0; i < in.length; i++) {
                try {
                    throw new AssertionError("it decodes: " + Event.decode(bad[i % bad.length]));
                } catch (WireException error) {
                    SINK[i & 7] = error;
                }
            }
        }));
    }

    private <T> T[] each(IntFunction<T[]> newArray, IntFunction<T> decode) {
        T[] values = newArray.apply(in.length);
        Arrays.setAll(values, decode);
        return values;
    }

    private void netty(Runnable encode, Runnable decode) {
        add("netty", buf, encode, decode);
    }

    private void limit(Runnable encode, Runnable decode) {
        encode.run();
        add("limit", writer.bytes(), encode, decode);
    }

    private void generated(Runnable encode, Runnable decode) {
        encode.run();
        add("generated", Arrays.copyOf(buffer.array(), buffer.position()), encode, decode);
    }

    private void add(String codec, ByteBuf out, Runnable encode, Runnable decode) {
        encode.run();
        add(codec, ByteBufUtil.getBytes(out), encode, decode);
    }

    /** {@code last} is what the codec made of the last message, which it had decoded. */
    private void add(String codec, byte[] last, Runnable encode, Runnable decode) {
        if (!Arrays.equals(last, in[in.length - 1])) {
            throw new AssertionError(codec + " does not give the bytes back");
        }
        cells.add(new Cell(codec + " enc", encode));
        cells.add(new Cell(codec + " dec", decode));
    }

    private void time(double seconds) {
        long stop = System.nanoTime() + (long) (1e9 * seconds);
        int passes = 0;
        do {
            for (Cell cell : cells) {
                int rounds = (int) Math.max(1, Math.ceil(SAMPLE_NANOS / cell.best / in.length));
                long start = System.nanoTime();
                for (int i = 0; i < rounds; i++) {
                    cell.loop.run();
                }
                cell.best = Math.min(cell.best, (System.nanoTime() - start) / (double) rounds / in.length);
            }
        } while (++passes < LEAST_PASSES_PER_SECOND * seconds || System.nanoTime() < stop);
    }
}
