package wire;

import java.lang.reflect.RecordComponent;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A key that compares by value, and that has an order. A peer can choose keys with one hash code, and
 * {@code HashMap} then takes quadratic time unless it can sort them.
 */
final class WireKey implements Comparable<WireKey> {
    private static final ClassValue<RecordComponent[]> COMPONENTS = new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
            return type.getRecordComponents();
        }
    };

    private final Object value;

    private WireKey(Object value) {
        this.value = value;
    }

    /** An empty map that keeps the order of insertion. */
    static <K, V> Map<K, V> newMap() {
        return new KeyedMap<>();
    }

    /** An empty set that keeps the order of insertion. */
    static <T> Set<T> newSet() {
        return new KeyedSet<>();
    }

    static Set<?> setOf(Set<?> items) {
        Set<Object> set = newSet();
        set.addAll(items);
        return set;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof WireKey that && Wire.same(value, that.value);
    }

    @Override
    public int hashCode() {
        return Wire.hash(value);
    }

    @Override
    public int compareTo(WireKey other) {
        return compare(value, other.value);
    }

    /** Some order in which equal values tie. It runs only where hash codes collide, so it can use reflection. */
    private static int compare(Object a, Object b) {
        if (a == null || b == null) {
            return Boolean.compare(a != null, b != null);
        }
        if (a instanceof Map<?, ?> left && b instanceof Map<?, ?> right) {
            return compare(left.entrySet(), right.entrySet());
        }
        if (a instanceof Map.Entry<?, ?> left && b instanceof Map.Entry<?, ?> right) {
            return compare(partsOf(left), partsOf(right));
        }
        if (a instanceof Collection<?> left && b instanceof Collection<?> right) {
            int bySize = Integer.compare(left.size(), right.size());
            return bySize != 0 ? bySize : Arrays.compare(inOrder(left), inOrder(right), WireKey::compare);
        }
        if (a.getClass() != b.getClass()) {
            return a.getClass().getName().compareTo(b.getClass().getName());
        }
        if (a.getClass().isArray()) {
            return compareArrays(a, b);
        }
        if (a instanceof Comparable<?>) {
            @SuppressWarnings("unchecked")
            Comparable<Object> comparable = (Comparable<Object>) a;
            return comparable.compareTo(b);
        }
        return compare(partsOf(a), partsOf(b));
    }

    private static int compareArrays(Object a, Object b) {
        return a instanceof byte[] left ? Arrays.compare(left, (byte[]) b)
            : a instanceof short[] left ? Arrays.compare(left, (short[]) b)
            : a instanceof int[] left ? Arrays.compare(left, (int[]) b)
            : a instanceof long[] left ? Arrays.compare(left, (long[]) b)
            : a instanceof float[] left ? Arrays.compare(left, (float[]) b)
            : a instanceof double[] left ? Arrays.compare(left, (double[]) b)
            : Arrays.compare((boolean[]) a, (boolean[]) b);
    }

    private static Object[] inOrder(Collection<?> items) {
        Object[] array = items.toArray();
        if (items instanceof Set<?>) {
            Arrays.sort(array, WireKey::compare);
        }
        return array;
    }

    /** It is empty for a class from the hooks file, whose equality is its own affair. */
    private static List<Object> partsOf(Object value) {
        if (value instanceof Map.Entry<?, ?> entry) {
            return Arrays.asList(entry.getKey(), entry.getValue());
        }
        if (value instanceof InetAddress address) {
            return List.of(address.getAddress());
        }
        if (value instanceof InetSocketAddress socket) {
            return Arrays.asList(socket.getAddress(), socket.getPort());
        }
        if (value instanceof WireWide wide) {
            return Arrays.asList(wide.parts);
        }
        List<Object> parts = new ArrayList<>();
        if (value instanceof Record && !value.getClass().getNestHost().getSimpleName().equals("Hooks")) {
            for (RecordComponent component : COMPONENTS.get(value.getClass())) {
                try {
                    parts.add(component.getAccessor().invoke(value));
                } catch (ReflectiveOperationException impossible) {
                    throw new IllegalStateException(impossible);
                }
            }
        }
        return parts;
    }

    private static final class KeyedSet<T> extends AbstractSet<T> {
        private final Map<WireKey, T> items = new LinkedHashMap<>();

        @Override
        public int size() {
            return items.size();
        }

        @Override
        public Iterator<T> iterator() {
            return items.values().iterator();
        }

        @Override
        public boolean contains(Object item) {
            return items.containsKey(new WireKey(item));
        }

        @Override
        public boolean add(T item) {
            return Wire.insert(items, new WireKey(item), item);
        }

        @Override
        public boolean remove(Object item) {
            return items.keySet().remove(new WireKey(item));
        }
    }

    private static final class KeyedMap<K, V> extends AbstractMap<K, V> {
        private final Map<WireKey, Map.Entry<K, V>> entries = new LinkedHashMap<>();

        @Override
        public int size() {
            return entries.size();
        }

        @Override
        public boolean containsKey(Object key) {
            return entries.containsKey(new WireKey(key));
        }

        @Override
        public V get(Object key) {
            return valueOf(entries.get(new WireKey(key)));
        }

        @Override
        public V put(K key, V value) {
            return valueOf(entries.put(new WireKey(key), new SimpleEntry<>(key, value)));
        }

        @Override
        public V remove(Object key) {
            return valueOf(entries.remove(new WireKey(key)));
        }

        private V valueOf(Map.Entry<K, V> entry) {
            return entry == null ? null : entry.getValue();
        }

        @Override
        public Set<Map.Entry<K, V>> entrySet() {
            return new AbstractSet<>() {
                @Override
                public int size() {
                    return entries.size();
                }

                @Override
                public Iterator<Map.Entry<K, V>> iterator() {
                    return entries.values().iterator();
                }
            };
        }
    }
}
