package protocols;

import java.net.Inet4Address;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** For tests/protocols. */
public final class Hooks implements WireHooks {
    private static final Crc MCRF4XX = new Crc(16, 0x1021, 0xffff, true, true, 0);
    /** The byte that each MAVLink message adds to its checksum, by its ID. */
    private static final Map<Integer, Integer> EXTRAS = Map.of(0, 50, 30, 39, 76, 152, 253, 83);

    Hooks() {}

    /** Where each DNS name, and each end of one, was first written. */
    private record Names(Map<List<String>, Integer> positions) {}

    @Override
    public int crc(byte[] bytes) {
        int id = (bytes[6] & 0xff) | (bytes[7] & 0xff) << 8 | (bytes[8] & 0xff) << 16;
        byte[] all = Arrays.copyOf(bytes, bytes.length + 1);
        all[bytes.length] = EXTRAS.getOrDefault(id, 0).byteValue();
        return (int) MCRF4XX.of(all, 0, all.length);
    }

    @Override
    public long websocketFramePayloadNumber(FrameHeader header) {
        return header.len64() != null ? header.len64() : header.len16() != null ? header.len16() : header.len7();
    }

    @Override
    public void validateFrameHeader(FrameHeader header) {
        long len = websocketFramePayloadNumber(header);
        if (header.len7() != (len < 0 || len > 0xffff ? 127 : Math.min(len, 126))) {
            throw new WireException("the length has a shorter form");
        }
    }

    @Override
    public List<String> decodeCompressed(WireReader in) {
        List<String> labels = new ArrayList<>();
        int size = 1;
        int at = in.position();
        for (boolean jumped = false; ; ) {
            int first = read(in, jumped, at, 1)[0] & 0xff;
            if (first == 0) {
                return labels;
            } else if (first < 64) {
                String label = new String(read(in, jumped, at + 1, first), StandardCharsets.ISO_8859_1);
                size = grown(size, label);
                at += 1 + first;
                labels.add(label);
            } else if (first >= 0xc0) {
                int target = (first & 0x3f) << 8 | (read(in, jumped, at + 1, 1)[0] & 0xff);
                if (target >= at) {
                    throw new WireException("a pointer does not lead backwards");
                }
                at = target;
                jumped = true;
            } else {
                throw new WireException("a label has a reserved type");
            }
        }
    }

    private static byte[] read(WireReader in, boolean jumped, int at, int len) {
        return jumped ? in.earlier(at, at + len) : in.readBytes(len);
    }

    @Override
    public void encodeCompressed(WireWriter out, List<String> labels) {
        int size = 1;
        for (String label : labels) {
            size = grown(size, label);
        }
        Map<List<String>, Integer> written = out.state(Names.class, () -> new Names(new HashMap<>())).positions();
        for (int i = 0; i < labels.size(); i++) {
            List<String> rest = labels.subList(i, labels.size());
            int here = out.position();
            if (written.containsKey(rest)) {
                out.writeU16(0xc000 | written.get(rest), ByteOrder.BIG_ENDIAN);
                return;
            }
            if (here < 0x4000) {
                written.put(rest, here);
            }
            out.writeU8(rest.get(0).length());
            out.writeBytes(rest.get(0).getBytes(StandardCharsets.US_ASCII));
        }
        out.writeU8(0);
    }

    private static int grown(int size, String label) {
        int grown = size + 1 + label.length();
        if (label.isEmpty() || label.length() > 63 || grown > 255 || label.chars().anyMatch(c -> c >= 0x80)) {
            throw new WireException("a name is too long, or has a bad label");
        }
        return grown;
    }

    @Override
    public int tcpUrgentChecksum(byte[] segment, Inet4Address src, Inet4Address dst) {
        return sum(src, dst, 6, segment);
    }

    @Override
    public int udpDataChecksum(byte[] segment, Inet4Address src, Inet4Address dst) {
        return sum(src, dst, 17, segment);
    }

    private static int sum(Inet4Address src, Inet4Address dst, int protocol, byte[] segment) {
        ByteBuffer all = ByteBuffer.allocate(12 + segment.length).put(src.getAddress()).put(dst.getAddress());
        int len = all.putShort((short) protocol).putShort((short) segment.length).put(segment).position();
        return new WireReader(all.array(), 0, len, len).internetSum(0, len, 0, 0);
    }
}
