package wire;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;

/** Operations on values. Unlike Java's own, they look inside arrays, however deep those lie. */
final class Wire {
    /** A little less than any virtual machine allows. */
    static final int MAX_ARRAY = Integer.MAX_VALUE - 16;

    private Wire() {}

    static boolean same(float a, float b) {
        return Float.floatToRawIntBits(a) == Float.floatToRawIntBits(b);
    }

    static boolean same(double a, double b) {
        return Double.doubleToRawLongBits(a) == Double.doubleToRawLongBits(b);
    }

    static boolean same(Object a, Object b) {
        if (a instanceof List<?> left && b instanceof List<?> right) {
            Iterator<?> others = right.iterator();
            boolean isSame = left.size() == right.size();
            for (Iterator<?> items = left.iterator(); isSame && items.hasNext(); ) {
                isSame = same(items.next(), others.next());
            }
            return isSame;
        }
        if (a instanceof Set<?> left && b instanceof Set<?> right) {
            return left.size() == right.size() && WireKey.setOf(left).containsAll(right);
        }
        if (a instanceof Map<?, ?> left && b instanceof Map<?, ?> right) {
            return same(left.entrySet(), right.entrySet());
        }
        if (a instanceof Map.Entry<?, ?> left && b instanceof Map.Entry<?, ?> right) {
            return same(left.getKey(), right.getKey()) && same(left.getValue(), right.getValue());
        }
        return Objects.deepEquals(a, b);
    }

    static int hashOf(Object... parts) {
        return hash(Arrays.asList(parts));
    }

    static int hash(Object value) {
        if (value instanceof Collection<?> items) {
            int factor = value instanceof List<?> ? 31 : 1;
            int hash = 1;
            for (Object item : items) {
                hash = factor * hash + hash(item);
            }
            return hash;
        }
        if (value instanceof Map<?, ?> map) {
            return hash(map.entrySet());
        }
        if (value instanceof Map.Entry<?, ?> entry) {
            return hashOf(entry.getKey(), entry.getValue());
        }
        return Arrays.deepHashCode(new Object[] {value});
    }

    static String text(Object value) {
        if (value instanceof byte[] bytes) {
            return "[" + HexFormat.ofDelimiter(" ").formatHex(bytes) + "]";
        }
        if (value instanceof Map<?, ?> map) {
            return joined(map.entrySet(), new StringJoiner(", ", "{", "}"));
        }
        if (value instanceof Map.Entry<?, ?> entry) {
            return text(entry.getKey()) + "=" + text(entry.getValue());
        }
        if (value instanceof Collection<?> items) {
            return joined(items, new StringJoiner(", ", "[", "]"));
        }
        return value != null && value.getClass().isArray() ? text(boxed(value)) : String.valueOf(value);
    }

    private static String joined(Collection<?> items, StringJoiner joiner) {
        items.forEach(item -> joiner.add(text(item)));
        return joiner.toString();
    }

    private static List<Object> boxed(Object array) {
        Object[] items = new Object[Array.getLength(array)];
        Arrays.setAll(items, i -> Array.get(array, i));
        return Arrays.asList(items);
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }

    /** The next length of an array that is full at {@code len}. */
    static int grown(int len) {
        return (int) Math.min(2L * len, MAX_ARRAY);
    }

    @SafeVarargs
    static <T> List<T> listOf(T... items) {
        List<T> list = new ArrayList<>(items.length);
        for (T item : items) {
            list.add(item);
        }
        return list;
    }

    /** {@code list}, or a copy if walking it by index would take quadratic time. */
    static <T> List<T> indexed(List<T> list) {
        return list.getClass() == ArrayList.class || list instanceof RandomAccess ? list : new ArrayList<>(list);
    }

    /** Says whether the key is new. */
    static <K, V> boolean insert(Map<K, V> map, K key, V value) {
        int before = map.size();
        map.put(key, value);
        return map.size() > before;
    }

    /** The value of {@code key}, which may be an array, in a map of any class. */
    static <V> Some<V> lookUp(Map<?, V> map, Object key) {
        if (map.containsKey(key)) {
            return new Some<>(map.get(key));
        }
        for (Map.Entry<?, V> entry : map.entrySet()) {
            if (same(entry.getKey(), key)) {
                return new Some<>(entry.getValue());
            }
        }
        return null;
    }

    static <V> V orNull(Some<V> some) {
        return some == null ? null : some.value();
    }

    static boolean hasRepeats(Set<?> keys) {
        return WireKey.setOf(keys).size() < keys.size();
    }

    static BigInteger unsigned(long bits) {
        return bits < 0 ? BigInteger.valueOf(bits & Long.MAX_VALUE).setBit(63) : BigInteger.valueOf(bits);
    }

    static BigInteger truncated(double number) {
        return new BigDecimal(number).toBigInteger();
    }

    static Inet4Address ipv4(byte[] octets) {
        try {
            return (Inet4Address) InetAddress.getByAddress(octets);
        } catch (UnknownHostException wrongLength) {
            throw new IllegalArgumentException(wrongLength);
        }
    }

    /** Unlike {@link InetAddress#getByAddress(byte[])}, it leaves an IPv4-mapped address as it is. */
    static Inet6Address ipv6(byte[] octets) {
        try {
            return Inet6Address.getByAddress(null, octets, -1);
        } catch (UnknownHostException wrongLength) {
            throw new IllegalArgumentException(wrongLength);
        }
    }

    static UUID uuid(byte[] octets) {
        return new UUID((long) WireCursor.LONG_BE.get(octets, 0), (long) WireCursor.LONG_BE.get(octets, 8));
    }

    static byte[] octets(UUID uuid) {
        return ByteBuffer.allocate(16).putLong(uuid.getMostSignificantBits()).putLong(uuid.getLeastSignificantBits())
            .array();
    }
}
