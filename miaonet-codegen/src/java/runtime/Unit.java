package wire;

/** The value that holds nothing: Rust's {@code ()}. */
public record Unit() {}
