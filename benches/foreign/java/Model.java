import java.util.List;

/** The messages, as the codecs by hand hold them. */
interface Model {
    int HAS_DASHES = 1 << 3;
    int HAS_GRAPHICS = 1;
    int HAS_STATE = 1 << 1;

    record Vec(float x, float y) {}

    record Frame(Vec position, int animationFrame, int animationId, Vec scale, int flags, Integer dashes) {}

    record Hair(int length, int color) {}

    record State(Vec position, int dashes, float timeRate, int sprite, boolean dead) {}

    record Player(
        List<Hair> graphics, State state, int channel, int id, String name, String map, int side, String room) {}

    record Channel(int id, String name) {}

    record Roster(int id, String name, List<Channel> channels, List<Player> players) {}

    /** A triangle is twelve floats. */
    record Mesh(List<float[]> triangles) {}

    static RuntimeException bad() {
        return new IllegalArgumentException("it is malformed, or cannot be sent");
    }
}
