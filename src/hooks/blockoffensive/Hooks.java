package blockoffensive;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The parts of BlockOffensive that are code. This file is yours: it is written once, and never replaced. */
public final class Hooks implements WireHooks {
    Hooks() {}

    @Override
    public void validateCompound(Compound compound) {
        refuseRepeats(compound.value(), Entry::item1);
    }

    @Override
    public void validateCsGameWeaponData(CSGameWeaponData data) {
        refuseRepeats(data.weaponDataMap(), Tuple2::item1);
    }

    @Override
    public void validateWeaponData(WeaponData data) {
        refuseRepeats(data.weaponData(), Tuple2::item1);
    }

    /** Keys that can be sorted stay fast in a set, even if a peer gives them all one hash code. */
    private static <T, K extends Comparable<K>> void refuseRepeats(List<T> items, Function<T, K> keyOf) {
        Set<K> seen = new HashSet<>();
        for (T item : items) {
            if (!seen.add(keyOf.apply(item))) {
                throw new WireException("duplicate key " + keyOf.apply(item));
            }
        }
    }
}
