import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** As a mod writes it: a call on the buffer for each field, few checks, and text as in {@code FriendlyByteBuf}. */
final class ByNetty implements Model {
    private ByNetty() {}

    static Frame readFrame(ByteBuf in) {
        Vec position = readVec(in);
        int animationFrame = in.readUnsignedShortLE();
        int animationId = in.readUnsignedShortLE();
        Vec scale = readVec(in);
        int flags = in.readUnsignedShortLE();
        Integer dashes = (flags & HAS_DASHES) != 0 ? Integer.valueOf(in.readUnsignedByte()) : null;
        return new Frame(position, animationFrame, animationId, scale, flags, dashes);
    }

    static void write(Frame frame, ByteBuf out) {
        write(frame.position(), out);
        out.writeShortLE(frame.animationFrame());
        out.writeShortLE(frame.animationId());
        write(frame.scale(), out);
        out.writeShortLE(frame.flags());
        if ((frame.flags() & HAS_DASHES) != 0) {
            out.writeByte(frame.dashes());
        }
    }

    static Roster readRoster(ByteBuf in) {
        int id = in.readIntLE();
        String name = readText(in);
        int count = in.readUnsignedShortLE();
        List<Channel> channels = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            channels.add(new Channel(in.readIntLE(), readText(in)));
        }
        count = in.readUnsignedShortLE();
        List<Player> players = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            players.add(readPlayer(in));
        }
        return new Roster(id, name, channels, players);
    }

    static void write(Roster roster, ByteBuf out) {
        out.writeIntLE(roster.id());
        write(roster.name(), out);
        out.writeShortLE(roster.channels().size());
        for (Channel channel : roster.channels()) {
            out.writeIntLE(channel.id());
            write(channel.name(), out);
        }
        out.writeShortLE(roster.players().size());
        for (Player player : roster.players()) {
            write(player, out);
        }
    }

    static Mesh readMesh(ByteBuf in) {
        int count = in.readInt();
        List<float[]> triangles = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            float[] triangle = new float[12];
            for (int j = 0; j < 12; j++) {
                triangle[j] = in.readFloat();
            }
            triangles.add(triangle);
        }
        return new Mesh(triangles);
    }

    static void write(Mesh mesh, ByteBuf out) {
        out.writeInt(mesh.triangles().size());
        for (float[] triangle : mesh.triangles()) {
            for (float number : triangle) {
                out.writeFloat(number);
            }
        }
    }

    private static Player readPlayer(ByteBuf in) {
        int present = in.readUnsignedByte();
        List<Hair> graphics = null;
        if ((present & HAS_GRAPHICS) != 0) {
            graphics = new ArrayList<>(4);
            for (int i = 0; i < 4; i++) {
                graphics.add(new Hair(in.readUnsignedByte(), in.readIntLE()));
            }
        }
        State state = (present & HAS_STATE) == 0
            ? null
            : new State(readVec(in), in.readUnsignedByte(), in.readFloatLE(), in.readUnsignedByte(), in.readBoolean());
        return new Player(
            graphics, state, in.readIntLE(), in.readIntLE(), readText(in), readText(in), in.readUnsignedByte(),
            readText(in));
    }

    private static void write(Player player, ByteBuf out) {
        State state = player.state();
        out.writeByte((player.graphics() != null ? HAS_GRAPHICS : 0) | (state != null ? HAS_STATE : 0));
        if (player.graphics() != null) {
            for (Hair hair : player.graphics()) {
                out.writeByte(hair.length());
                out.writeIntLE(hair.color());
            }
        }
        if (state != null) {
            write(state.position(), out);
            out.writeByte(state.dashes());
            out.writeFloatLE(state.timeRate());
            out.writeByte(state.sprite());
            out.writeBoolean(state.dead());
        }
        out.writeIntLE(player.channel());
        out.writeIntLE(player.id());
        write(player.name(), out);
        write(player.map(), out);
        out.writeByte(player.side());
        write(player.room(), out);
    }

    private static Vec readVec(ByteBuf in) {
        return new Vec(in.readFloatLE(), in.readFloatLE());
    }

    private static void write(Vec vec, ByteBuf out) {
        out.writeFloatLE(vec.x());
        out.writeFloatLE(vec.y());
    }

    private static String readText(ByteBuf in) {
        int len = in.readUnsignedShortLE();
        String text = in.toString(in.readerIndex(), len, StandardCharsets.UTF_8);
        in.skipBytes(len);
        return text;
    }

    private static void write(String text, ByteBuf out) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        if (bytes.length > 0xffff) {
            throw Model.bad();
        }
        out.writeShortLE(bytes.length);
        out.writeBytes(bytes);
    }
}
