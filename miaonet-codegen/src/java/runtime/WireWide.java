package wire;

import java.util.Arrays;
import java.util.StringJoiner;

/** What a record would be, for a type with more fields than a constructor can take. */
abstract class WireWide {
    final Object[] parts;

    WireWide(Object[] parts) {
        this.parts = parts;
    }

    @SuppressWarnings("unchecked")
    final <T> T part(int index) {
        return (T) parts[index];
    }

    /** {@code names} has those of the fields, between spaces. */
    final String toString(String names) {
        StringJoiner text = new StringJoiner(", ", getClass().getSimpleName() + "[", "]");
        int index = 0;
        for (String name : names.split(" ")) {
            text.add(name + "=" + Wire.text(parts[index++]));
        }
        return text.toString();
    }

    @Override
    public final boolean equals(Object other) {
        return other instanceof WireWide that && getClass() == that.getClass()
            && Wire.same(Arrays.asList(parts), Arrays.asList(that.parts));
    }

    @Override
    public final int hashCode() {
        return Wire.hashOf(parts);
    }
}
