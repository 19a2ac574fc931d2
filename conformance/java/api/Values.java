package api;

import static api.Checks.equal;
import static api.Checks.hex;
import static api.Checks.thrown;

import big.Many;
import big.Wide;
import edges.ByteTag;
import edges.BytesAsKeys;
import edges.Duplex;
import edges.LongFlags;
import edges.Nest;
import edges.Rate;
import edges.Single;
import edges.Text;
import edges.Unsigned;
import edges.WireException;
import edges.WordTag;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The generated types. */
final class Values {
    public static void reservedNamesGetASuffix() {
        Rate rate = Rate.decode(hex("01 02 03 04 05 06 07 08 09"));
        equal(List.of(rate.class_(), rate.params(), rate.rate(), rate.hashCode_(), rate.hashCode_2()), List.of(1, 4, 7, 8, 9));
    }

    public static void recordsCompareArraysByTheirContents() {
        Unsigned value = new Unsigned(ByteTag.HIGH, WordTag.HIGH, hex("01ff"));
        Unsigned copy = Unsigned.decode(value.toBytes());
        equal(copy, value);
        equal(copy.hashCode(), value.hashCode());
        equal(copy.equals(new Unsigned(ByteTag.HIGH, WordTag.HIGH, hex("01fe"))), false);
        equal(copy.toString(), "Unsigned[item1=HIGH, item2=HIGH, item3=[01 ff]]");
    }

    public static void keysCompareByTheirContentsAndKeepTheirOrder() {
        BytesAsKeys value = BytesAsKeys.decode(hex("02 0109 0107  01 0102 05  00"));
        equal(value.item1().toArray(), new Object[] {hex("09"), hex("07")});
        equal(value.item2().get(hex("0102")), 5);
        BytesAsKeys made = new BytesAsKeys(Set.of(hex("07"), hex("09")), Map.of(hex("0102"), 5), Set.of());
        equal(made, value);
        equal(made.hashCode(), value.hashCode());
        Set<byte[]> twice = new LinkedHashSet<>(List.of(hex("07"), hex("07")));
        thrown(WireException.class, () -> new BytesAsKeys(twice, Map.of(), Set.of()).toBytes());
    }

    public static void idsAreConstants() {
        String name = switch (Nest.decode(hex("01 00")).variantId()) {
            case Nest.Boxed.ID -> "boxed";
            default -> "other";
        };
        equal(name, "boxed");
        equal(Duplex.Ping.ID, 2);
        equal(WordTag.HIGH.id(), 4294967295L);
        equal(ByteTag.fromId(200), ByteTag.HIGH);
        equal(ByteTag.fromId(1), null);
    }

    public static void flagsCombineAndKeepUnnamedBits() {
        LongFlags flags = LongFlags.HIGH.with(LongFlags.LOW).with(new LongFlags(2));
        equal(flags.toBytes(), hex("8000000000000003"));
        equal(flags.without(LongFlags.LOW.with(LongFlags.MIDDLE)), new LongFlags(Long.MIN_VALUE | 2));
        equal(flags.contains(LongFlags.HIGH.with(LongFlags.MIDDLE)), false);
        equal(flags.intersects(LongFlags.HIGH.with(LongFlags.MIDDLE)), true);
    }

    public static void onlyAnOptionMayBeNull() {
        thrown(NullPointerException.class, () -> new Text(null).toBytes());
        thrown(NullPointerException.class, () -> new Unsigned(null, WordTag.HIGH, hex("")).toBytes());
        thrown(WireException.class, () -> new Nest.Boxed(null).toBytes());
    }

    public static void aDecodedListMayBeChanged() {
        Nest.Listed nest = (Nest.Listed) Nest.decode(hex("02 01 00"));
        nest.value().add(new Nest.End());
        equal(nest.toBytes(), hex("02 02 00 00"));
    }

    public static void aLoneSurrogateIsRefusedInTextOfAnyLength() {
        for (int len : new int[] {0, 63, 64, 200}) {
            String text = "?".repeat(len);
            equal(Text.decode(new Text(text).toBytes()).value(), text);
            equal(thrown(WireException.class, () -> new Text(text + "\ud800").toBytes()).offset(), 1 + len);
        }
    }

    public static void aNanKeepsItsBits() {
        for (String bits : List.of("7fa00001", "ffc00000", "80000000")) {
            equal(Single.decode(hex(bits)).toBytes(), hex(bits));
        }
    }

    public static void aHugeEnumIsUsedLikeAnyOther() {
        equal(Many.decode(hex("1387")) == Many.V4999, true);
        equal(Many.V2000.toBytes(), hex("07d0"));
        equal(Many.valueOf("V4999").ordinal(), Many.values().length - 1);
        equal(Many.fromId(7).toString(), "V7");
    }

    public static void aWideStructHasABuilder() {
        Wide wide = Wide.builder().field0(1).field299(2).build();
        equal(wide.toBytes(), hex("01" + "00".repeat(298) + "02"));
        equal(Wide.decode(wide.toBytes()), wide);
        equal(Wide.decode(wide.toBytes()).hashCode(), wide.hashCode());
        equal(wide.toBuilder().field0(3).build().equals(wide), false);
        equal(wide.field299(), 2);
        equal(thrown(big.WireException.class, () -> wide.toBuilder().field150(256).build().toBytes()).path(), "Wide.field150");
    }

    public static void anErrorSaysWhereAndHasATrace() {
        WireException error = thrown(WireException.class, () -> Text.decode(hex("02 61 ff")));
        equal(error.getMessage(), "Text at byte 2: invalid UTF-8");
        equal(error.isIncomplete(), false);
        equal(List.of(error.getStackTrace()).stream().anyMatch(frame -> frame.getClassName().equals("api.Values")), true);
    }

    public static void aMessageCannotForgeALine() {
        equal(new WireException("a\n\u001b[2J\u202e").getMessage(), "at byte 0: a\\u{a}\\u{1b}[2J\\u{202e}");
    }
}
