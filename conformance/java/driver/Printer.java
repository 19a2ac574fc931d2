package driver;

import java.lang.reflect.Array;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;

/** Writes a value in the notation of the cases. */
final class Printer {
    private static final HexFormat HEX = HexFormat.of();

    private final StringJoiner words = new StringJoiner(" ");

    static String print(Shape shape, Object value) throws ReflectiveOperationException {
        Printer printer = new Printer();
        printer.add(shape, value);
        return printer.words.toString();
    }

    static String bytes(byte[] bytes) {
        return "b" + HEX.formatHex(bytes);
    }

    private void add(Shape shape, Object value) throws ReflectiveOperationException {
        switch (shape.kind()) {
            case "bool", "char", "int" -> words.add(
                value instanceof Long number && !shape.isSigned() ? Long.toUnsignedString(number) : value.toString());
            case "float" -> words.add(value instanceof Float number
                ? "f" + HEX.toHexDigits(Float.floatToRawIntBits(number))
                : "d" + HEX.toHexDigits(Double.doubleToRawLongBits((Double) value)));
            case "text" -> {
                StringBuilder word = new StringBuilder("s");
                ((String) value).chars().forEach(unit -> word.append(HEX.toHexDigits((char) unit)));
                words.add(word);
            }
            case "address" -> words.add(address(value));
            case "option" -> {
                words.add(value == null ? "none" : "some");
                if (value != null) {
                    add(shape.inner(), shape.isWrapped() ? shape.raw().getMethod("value").invoke(value) : value);
                }
            }
            case "list", "set" -> items(shape, value);
            case "map" -> {
                words.add("{");
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                    add(shape.side(0), entry.getKey());
                    add(shape.side(1), entry.getValue());
                }
                words.add("}");
            }
            case "enum" -> words.add("#" + shape.constants().indexOf(value) + " ( )");
            case "union" -> {
                int index = shape.variants().indexOf(value.getClass());
                words.add("#" + index);
                parts(shape.variant(index), value);
            }
            default -> parts(shape.product(), value);
        }
    }

    private void items(Shape shape, Object value) throws ReflectiveOperationException {
        if (value instanceof byte[] bytes && shape.isBytes()) {
            words.add(bytes(bytes));
            return;
        }
        Object array = value instanceof Collection<?> items ? items.toArray() : value;
        words.add("[");
        for (int i = 0; i < Array.getLength(array); i++) {
            add(shape.item(), Array.get(array, i));
        }
        words.add("]");
    }

    private void parts(Shape.Product product, Object value) throws ReflectiveOperationException {
        words.add("(");
        for (int i = 0; i < product.parts().size(); i++) {
            add(product.parts().get(i), product.accessors().get(i).invoke(value));
        }
        words.add(")");
    }

    private static String address(Object value) {
        if (value instanceof InetSocketAddress socket) {
            return address(socket.getAddress()) + HEX.toHexDigits((short) socket.getPort());
        }
        return value instanceof UUID uuid ? "b" + uuid.toString().replace("-", "") : bytes(((InetAddress) value).getAddress());
    }
}
