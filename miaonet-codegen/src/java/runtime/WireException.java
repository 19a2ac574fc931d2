package wire;

import java.util.ArrayList;

/**
 * Bytes that do not decode, or a value that cannot be sent.
 *
 * <p>Its message reads like {@code Roster.players[3].name at byte 187: invalid UTF-8}.
 */
public final class WireException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int UNPLACED = -1;

    /** What is wrong. */
    private final String reason;
    /** The parts of the path, from the innermost outwards. */
    private final ArrayList<String> segments = new ArrayList<>();
    /** An index into the buffer at hand, until {@link #finish} makes it an offset in the message. */
    private int position;
    /** How many more bytes the input needs. */
    private int needed;
    /** Whether it has left the call that it arose in. */
    private boolean isFinished;

    /**
     * An error in your own words, for a hook to throw. The generated code fills in its place.
     *
     * @param reason what is wrong
     */
    public WireException(String reason) {
        this("", UNPLACED, reason);
        super.fillInStackTrace();
    }

    WireException(String name, int position, String reason) {
        this.reason = reason;
        this.position = position;
        add(name);
    }

    /** Puts {@code number} in place of the {@code {}} in {@code reason}. */
    WireException(String name, int position, String reason, Object number) {
        this(name, position, reason.replace("{}", number.toString()));
    }

    /** For bytes that are {@code missing} after the end, which more input could move unless it {@code isBounded}. */
    static WireException shortOf(String name, int position, int missing, boolean isBounded) {
        if (isBounded) {
            return new WireException(name, position, "the value runs past the length declared for it");
        }
        WireException error = new WireException(name, position, "the input ends early");
        error.needed = missing;
        return error;
    }

    static WireException leftOver(String name, int position, int count) {
        return new WireException(name, position, count == 1 ? "1 byte is left over" : "{} bytes are left over", count);
    }

    static WireException tooDeepForTheStack() {
        return new WireException("", UNPLACED, "nested too deep for the stack");
    }

    /** {@return what is wrong, without its place} */
    public String reason() {
        return reason;
    }

    /** {@return the field at fault, in Rust's names, starting with the outermost type or the packet} */
    public String path() {
        StringBuilder path = new StringBuilder();
        for (int i = segments.size() - 1; i >= 0; i--) {
            String segment = segments.get(i);
            path.append(path.isEmpty() || segment.startsWith("[") ? "" : ".").append(segment);
        }
        return path.toString();
    }

    /** {@return the position of the fault, in bytes from the start of the message} */
    public int offset() {
        return Math.max(position, 0);
    }

    /** {@return whether the input ended early, so that more of it could help} */
    public boolean isIncomplete() {
        return needed > 0;
    }

    /** {@return the least number of further bytes that could complete the input, or 0 if none could} */
    public int needed() {
        return needed;
    }

    @Override
    public String getMessage() {
        StringBuilder message = new StringBuilder(path());
        message.append(message.isEmpty() ? "" : " ").append("at byte ").append(offset()).append(": ");
        // A hook may quote a peer's text, which must not drive a terminal or forge a line of a log.
        reason.codePoints().forEach(c -> {
            switch (Character.getType(c)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    message.append("\\u{").append(Integer.toHexString(c)).append('}');
                default -> message.appendCodePoint(c);
            }
        });
        return message.toString();
    }

    /** Does nothing, since a stream meets incomplete input all the time. The trace is taken on the way out. */
    @Override
    public Throwable fillInStackTrace() {
        return this;
    }

    /** Puts {@code label} in front of the path, with the next of {@code indexes} for each {@code #}. */
    WireException within(String label, int here, int... indexes) {
        adopt(here);
        StringBuilder segment = new StringBuilder();
        int next = 0;
        for (char c : label.toCharArray()) {
            if (c == '#') {
                segment.append(indexes[next++]);
            } else {
                segment.append(c);
            }
        }
        add(segment.toString());
        return this;
    }

    /** Places it at {@code here} if a hook threw it, or got it from a message of its own. */
    WireException adopt(int here) {
        if (isFinished) {
            needed = 0;
        }
        if (isFinished || position == UNPLACED) {
            position = here;
        }
        isFinished = false;
        return this;
    }

    /** Moves it to {@code pinned}, unless that is {@link WireCursor#NOWHERE}. */
    WireException pin(int pinned) {
        if (pinned != WireCursor.NOWHERE) {
            position = pinned;
        }
        return this;
    }

    boolean hasPath() {
        return !segments.isEmpty();
    }

    /** Ends its path with {@code label}, for a message that starts at {@code origin}. */
    WireException finish(String label, int origin) {
        add(label);
        position -= origin;
        isFinished = true;
        return this;
    }

    WireException traced() {
        super.fillInStackTrace();
        return this;
    }

    private void add(String segment) {
        if (!segment.isEmpty()) {
            segments.add(segment);
        }
    }
}
