package api;

import static api.Checks.equal;
import static api.Checks.hex;
import static api.Checks.thrown;

import com.sun.management.ThreadMXBean;
import edges.Claim;
import edges.Deep;
import edges.Nest;
import edges.OtherKeys;
import edges.Packed;
import edges.Tuple2;
import edges.WireException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

/** Input that is meant to cost time, memory or stack. */
final class Hostile {
    /** Counts how often it is compared for equality, as a key's part. */
    private record Counted(int number, int[] comparisons) implements Comparable<Counted> {
        @Override
        public boolean equals(Object other) {
            comparisons[0]++;
            return other instanceof Counted that && number == that.number;
        }

        @Override
        public int hashCode() {
            return 0;
        }

        @Override
        public int compareTo(Counted other) {
            return Integer.compare(number, other.number);
        }
    }

    public static void keysWithOneHashCodeStayApart() {
        // "Aa" and "BB" have one hash code, and so do all strings of seven of them.
        ByteBuffer input = ByteBuffer.allocate(4096).put((byte) 128);
        List<Tuple2<Integer, String>> keys = new ArrayList<>();
        for (int i = 0; i < 128; i++) {
            String text = Integer.toBinaryString(128 + i).substring(1).replace("0", "Aa").replace("1", "BB");
            input.put(hex("00 0e")).put(text.getBytes(StandardCharsets.US_ASCII));
            keys.add(new Tuple2<>(0, text));
        }
        Set<Tuple2<Integer, String>> set = OtherKeys.decode(input.put(new byte[4]).flip()).item1();
        equal(List.copyOf(set), keys);
        equal(set.containsAll(keys), true);
    }

    public static void keysWithOneHashCodeTakeNoQuadraticTime() {
        @SuppressWarnings("unchecked")
        Set<Object> set = (Set<Object>) (Set<?>) OtherKeys.decode(new byte[5]).item1();
        int[] comparisons = {0};
        int count = 4096;
        for (int i = 0; i < count; i++) {
            set.add(new Tuple2<>(0, List.of(new Counted(i, comparisons))));
        }
        equal(set.size(), count);
        equal(comparisons[0] < 32 * count, true);
    }

    /** Asserts that {@code call} throws {@code type}, and allocates less than {@code most} bytes on its way. */
    private static void refusedWithin(long most, Class<? extends RuntimeException> type, Runnable call) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        // The first call also loads classes.
        thrown(type, call);
        long before = threads.getCurrentThreadAllocatedBytes();
        thrown(type, call);
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        if (allocated <= 0 || allocated >= most) {
            throw new AssertionError("it allocates " + allocated + " bytes");
        }
    }

    public static void aCountWithNothingBehindItTakesNoMemory() {
        for (int tag = 0; tag < 8; tag++) {
            for (String count : List.of("00100000", "7ffffff0", "ffffffff")) {
                byte[] input = hex("0" + tag + count + "00000001 01");
                refusedWithin(16 << 10, WireException.class, () -> Claim.decode(input));
            }
        }
    }

    public static void nestedCountsDoNotEachClaimTheInput() {
        // In NBT: lists of lists, each of 2^31 - 1 items, around a type that does not exist.
        byte[] input = Arrays.copyOf(hex("0a0000 090000" + "09 7fffffff".repeat(500) + "7f 00000001"), 1 << 20);
        refusedWithin(1 << 20, blockoffensive.WireException.class, () -> blockoffensive.Root.decode(input));
    }

    public static void aBombStopsAtTheBudget() {
        byte[] zeros = new byte[32 << 20];
        Packed raw = new Packed.Deflate(zeros);
        for (Packed bomb : List.of(new Packed.Gzip(zeros), new Packed.Zlib(zeros), new Packed.Again(raw))) {
            byte[] input = bomb.toBytes();
            // The array doubles up to the budget.
            refusedWithin(4 * ((1 << 20) + 64L * input.length), WireException.class, () -> Packed.decode(input));
        }
    }

    public static void theDefaultStackReachesTheLimitOfDepth() {
        byte[] endless = hex("01".repeat(100_000));
        Nest nest = new Nest.End();
        for (int i = 0; i < 100_000; i++) {
            nest = new Nest.Boxed(nest);
        }
        List<Nest> items = new ArrayList<>();
        items.add(new Nest.Listed(items));
        for (Runnable call : List.<Runnable>of(() -> Deep.decode(endless), nest::toBytes, items.get(0)::toBytes)) {
            equal(thrown(WireException.class, call).reason(), "nested deeper than max_depth allows");
        }
    }

    public static void aSmallStackGivesAWireError() throws InterruptedException {
        byte[] input = hex("01".repeat(1000) + "00");
        Deep deep = Deep.decode(input);
        for (Runnable call : List.<Runnable>of(() -> Deep.decode(input), deep::toBytes)) {
            AtomicReference<Throwable> thrown = new AtomicReference<>();
            Thread thread = new Thread(null, () -> nearTheEndOfTheStack(call), "small", 256 << 10);
            thread.setUncaughtExceptionHandler((failed, error) -> thrown.set(error));
            thread.start();
            thread.join();
            equal(((WireException) thrown.get()).reason(), "nested too deep for the stack");
        }
    }

    /** Tries {@code call} from the last frame that fits, and then from each before it. */
    private static void nearTheEndOfTheStack(Runnable call) {
        try {
            nearTheEndOfTheStack(call);
        } catch (StackOverflowError overflow) {
            call.run();
        }
    }
}
