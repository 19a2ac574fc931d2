package driver;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Builds a value from the notation of the cases, in the containers that a user would. */
final class Parser {
    /** The generated types cannot hold the value. */
    static final class Unfit extends Exception {
        private static final long serialVersionUID = 1L;
    }

    private final Deque<String> words;

    private Parser(String text) {
        words = new ArrayDeque<>(Arrays.asList(text.split(" ")));
    }

    static Object parse(Shape shape, String text) throws Exception {
        return new Parser(text).value(shape);
    }

    static byte[] bytes(String word) {
        return HexFormat.of().parseHex(word, 1, word.length());
    }

    private Object value(Shape shape) throws Exception {
        String word = words.remove();
        switch (shape.kind()) {
            case "bool":
                return word.equals("true");
            case "char", "int":
                return integer(shape, new BigInteger(word));
            case "float":
                ByteBuffer bits = ByteBuffer.wrap(bytes(word));
                return word.startsWith("f") ? (Object) bits.getFloat() : (Object) bits.getDouble();
            case "text":
                return ByteBuffer.wrap(bytes(word)).asCharBuffer().toString();
            case "address":
                return address(shape.rust().content().text(), bytes(word));
            case "option":
                Object inner = word.equals("none") ? null : value(shape.inner());
                boolean wraps = word.equals("some") && shape.isWrapped();
                return wraps ? shape.raw().getConstructor(Object.class).newInstance(inner) : inner;
            case "list":
                return word.startsWith("b") ? bytes(word) : list(shape);
            case "set":
                List<Object> items = items(shape.item());
                return whole(new LinkedHashSet<>(items), new LinkedHashSet<>(items).size() == items.size());
            case "map":
                return map(shape);
            case "enum":
                words.remove();
                words.remove();
                return shape.constants().get(position(word));
            case "union":
                words.remove();
                return product(shape.variant(position(word)));
            default:
                return product(shape.product());
        }
    }

    private static int position(String word) {
        return Integer.parseInt(word.substring(1).split(":")[0]);
    }

    private static <T> T whole(T value, boolean isWhole) throws Unfit {
        if (!isWhole) {
            throw new Unfit();
        }
        return value;
    }

    private static Object integer(Shape shape, BigInteger number) throws Unfit {
        Class<?> type = MethodType.methodType(shape.raw()).unwrap().returnType();
        int bits = number.bitLength();
        if (type == long.class && !shape.isSigned() && shape.rust().content().get("bits").number() == 64) {
            return whole(number.longValue(), number.signum() >= 0 && bits <= 64);
        } else if (type == long.class) {
            return whole(number.longValue(), bits < 64);
        } else if (type == int.class) {
            return whole(number.intValue(), bits < 32);
        } else if (type == short.class) {
            return whole(number.shortValue(), bits < 16);
        } else if (type == byte.class) {
            return whole(number.byteValue(), bits < 8);
        }
        return number;
    }

    private static Object address(String kind, byte[] bytes) throws UnknownHostException {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        return switch (kind) {
            case "ipv4" -> InetAddress.getByAddress(bytes);
            case "ipv6" -> Inet6Address.getByAddress(null, bytes, -1);
            case "uuid" -> new UUID(buffer.getLong(), buffer.getLong());
            default -> new InetSocketAddress(InetAddress.getByAddress(Arrays.copyOf(bytes, 4)), buffer.getChar(4));
        };
    }

    private boolean ends() {
        boolean ends = "]>}".contains(words.element());
        if (ends) {
            words.remove();
        }
        return ends;
    }

    private List<Object> items(Shape item) throws Exception {
        List<Object> items = new ArrayList<>();
        while (!ends()) {
            items.add(value(item));
        }
        return items;
    }

    private Object list(Shape shape) throws Exception {
        List<Object> items = items(shape.item());
        if (!shape.raw().isArray()) {
            return items;
        }
        Object array = Array.newInstance(shape.raw().getComponentType(), items.size());
        for (int i = 0; i < items.size(); i++) {
            Array.set(array, i, items.get(i));
        }
        return array;
    }

    private Object map(Shape shape) throws Exception {
        Map<Object, Object> map = new LinkedHashMap<>();
        int count = 0;
        for (; !ends(); count++) {
            map.put(value(shape.side(0)), value(shape.side(1)));
        }
        return whole(map, map.size() == count);
    }

    private Object product(Shape.Product product) throws Exception {
        Object[] values = new Object[product.parts().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = value(product.parts().get(i));
        }
        words.remove();
        return product.make(values);
    }
}
