package wire;

/**
 * A value that is there, where null would not say so because the value may itself be null.
 *
 * @param <T> the type of the value
 * @param value the value
 */
public record Some<T>(T value) {
    @Override
    public boolean equals(Object other) {
        return other instanceof Some<?> that && Wire.same(value, that.value);
    }

    @Override
    public int hashCode() {
        return Wire.hash(value);
    }

    @Override
    public String toString() {
        return "Some[" + Wire.text(value) + "]";
    }
}
