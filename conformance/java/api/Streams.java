package api;

import static api.Checks.equal;
import static api.Checks.hex;
import static api.Checks.thrown;

import edges.Deframer;
import edges.Packed;
import edges.Text;
import edges.TextFrame;
import edges.WireException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import miaonet_v05.Hooks.StringPool;
import miaonet_v05.MiaoPacket;

/** The deframer. */
final class Streams {
    private static List<String> drained(Deframer frames) {
        List<String> texts = new ArrayList<>();
        for (TextFrame frame; (frame = frames.next(TextFrame.CODEC)) != null; ) {
            texts.add(frame.value());
        }
        return texts;
    }

    public static void piecesOfAnySizeGiveTheSamePackets() {
        List<String> sent = List.of("abc", "", "x".repeat(60_000), "z");
        ByteBuffer stream = ByteBuffer.allocate(8 * 60_012);
        for (int i = 0; i < 8; i++) {
            sent.forEach(text -> new TextFrame(text).encode(stream));
        }
        for (int size : new int[] {1, 2, 7, 4096, 400_000}) {
            Deframer frames = new Deframer();
            List<String> received = new ArrayList<>();
            for (int at = 0; at < stream.position(); at += size) {
                frames.push(stream.array(), at, Math.min(size, stream.position() - at));
                received.addAll(drained(frames));
            }
            equal(received, Collections.nCopies(8, sent).stream().flatMap(List::stream).toList());
            equal(frames.pending(), 0);
        }
    }

    public static void aPacketOverTheLimitIsRefusedAtItsHeader() {
        Deframer frames = new Deframer().withLimit(5);
        frames.push(hex("0003 616263 0004"));
        equal(frames.next(TextFrame.CODEC), new TextFrame("abc"));
        String message = "TextFrame at byte 0: a packet of at least 6 bytes is over the limit of 5";
        equal(thrown(WireException.class, () -> drained(frames)).getMessage(), message);
        frames.push(hex("61626364"));
        equal(thrown(WireException.class, () -> drained(frames)).getMessage(), message);
        equal(drained(frames.withLimit(6)), List.of("abcd"));
    }

    public static void eachCallMayAskForAnotherType() {
        Deframer frames = new Deframer();
        frames.push(hex("0161"));
        equal(frames.next(TextFrame.CODEC), null);
        equal(frames.next(Text.CODEC), new Text("a"));
    }

    public static void aStreamThatEndsWithinAPacketIsAnError() {
        Deframer frames = new Deframer();
        frames.push(hex("0003 61"));
        equal(drained(frames), List.of());
        frames.finish();
        equal(thrown(WireException.class, () -> drained(frames)).needed(), 2);
    }

    public static void resynchronizingSkipsNoise() {
        Deframer frames = new Deframer().withLimit(16).resynchronizing();
        frames.push(hex("ff 0001 ff 0001 61 0009 0001 62"));
        equal(drained(frames), List.of("a"));
        frames.finish();
        equal(drained(frames), List.of("b"));
        equal(frames.bytesSkipped(), 6L);
    }

    public static void aTypeThatNoStreamCanCarryIsRefused() {
        thrown(IllegalArgumentException.class, () -> new Deframer().next(Packed.CODEC));
        miaonet_v05.Deframer noisy = new miaonet_v05.Deframer().resynchronizing();
        thrown(IllegalArgumentException.class, () -> noisy.next(MiaoPacket.codec(new StringPool())));
    }

    public static void aPartialFrameLeavesTheContextAlone() {
        StringPool pool = new StringPool();
        miaonet_v05.Deframer frames = new miaonet_v05.Deframer();
        List<MiaoPacket> packets = new ArrayList<>();
        // A sound that defines its name, and the same by its number.
        for (byte next : hex("0800 1d00 84000080 0100 61 00  0500 1d00 84000000 00")) {
            frames.push(new byte[] {next});
            packets.add(frames.next(MiaoPacket.codec(pool)));
        }
        packets.removeIf(packet -> packet == null);
        equal(packets.size(), 2);
        equal(packets.get(0), packets.get(1));
        equal(pool.nextId(), 133L);
    }
}
