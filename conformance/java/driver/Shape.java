package driver;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;

/** A type as Rust has it and as Java does. {@code table} has the suite's derived types. */
record Shape(Json rust, Type java, Json table) {
    private static final Json BYTE = Json.parse("{\"int\": {\"bits\": 8, \"signed\": false}}");
    private static final Json FOREIGN_MEMBERS = Json.parse("[{\"type\": {\"int\": {\"bits\": 16, \"signed\": false}}}]");
    private static final Map<Class<?>, List<Class<?>>> VARIANTS = new HashMap<>();
    private static final Map<Class<?>, Product> PRODUCTS = new HashMap<>();

    /** A record, a tuple or a variant, through its public members alone. */
    record Product(Class<?> type, List<Method> accessors, List<Shape> parts) {
        Object make(Object[] values) throws ReflectiveOperationException {
            if (type.isRecord()) {
                Class<?>[] types = accessors.stream().map(Method::getReturnType).toArray(Class<?>[]::new);
                Constructor<?> constructor = type.getConstructor(types);
                return constructor.newInstance(values);
            }
            Object builder = type.getMethod("builder").invoke(null);
            for (int i = 0; i < values.length; i++) {
                Method accessor = accessors.get(i);
                builder.getClass().getMethod(accessor.getName(), accessor.getReturnType()).invoke(builder, values[i]);
            }
            return builder.getClass().getMethod("build").invoke(builder);
        }
    }

    /** What Rust calls it, such as {@code list} or {@code union}. */
    String kind() {
        return switch (rust.tag()) {
            case "derived" -> definition().get("kind").text();
            case "non_zero" -> "int";
            case "array" -> "list";
            default -> rust.tag();
        };
    }

    Class<?> raw() {
        return (Class<?>) (java instanceof ParameterizedType generic ? generic.getRawType() : java);
    }

    Json definition() {
        return table.get(rust.content().number());
    }

    boolean isBytes() {
        return item().rust.equals(BYTE);
    }

    boolean isSigned() {
        return kind().equals("int") && rust.content().get("signed").text().equals("true");
    }

    /** Of a list or a set. */
    Shape item() {
        Json item = rust.tag().equals("array") ? rust.content().get(1) : rust.content();
        return new Shape(item, raw().isArray() ? raw().getComponentType() : argument(0), table);
    }

    /** A map's key or value. */
    Shape side(int index) {
        return new Shape(rust.content().get(index), argument(index), table);
    }

    /** Whether it is an option of an option, which takes a {@code Some}. */
    boolean isWrapped() {
        return rust.content().tag().equals("option");
    }

    /** What an option holds. */
    Shape inner() {
        return new Shape(rust.content(), isWrapped() ? argument(0) : java, table);
    }

    List<Object> constants() throws ReflectiveOperationException {
        return Arrays.asList((Object[]) raw().getMethod("values").invoke(null));
    }

    Product product() throws ReflectiveOperationException {
        if (!rust.tag().equals("tuple")) {
            return product(raw(), rust.tag().equals("foreign") ? FOREIGN_MEMBERS : definition().get("members"));
        }
        List<Shape> parts = new ArrayList<>();
        for (Json member : rust.content().items()) {
            parts.add(new Shape(member, argument(parts.size()), table));
        }
        return new Product(raw(), Arrays.stream(raw().getRecordComponents()).map(RecordComponent::getAccessor).toList(), parts);
    }

    Product variant(int index) throws ReflectiveOperationException {
        return product(variants().get(index), definition().get("variants").get(index).get("members"));
    }

    /** A union's classes in Rust's order, which reflection does not keep. */
    List<Class<?>> variants() {
        return VARIANTS.computeIfAbsent(raw(), union -> {
            // Of two names that clash, the later one has the longer suffix.
            Map<String, Queue<Class<?>>> byName = Arrays.stream(union.getPermittedSubclasses())
                .sorted(Comparator.comparing(type -> type.getSimpleName().length()))
                .collect(groupingBy(type -> letters(type.getSimpleName()), toCollection(ArrayDeque::new)));
            return definition().get("variants").items().stream()
                .<Class<?>>map(variant -> byName.get(letters(variant.get("name").text())).remove())
                .toList();
        });
    }

    private static String letters(String name) {
        return name.replaceAll("_\\d*$|_", "").toLowerCase(Locale.ROOT);
    }

    private Product product(Class<?> type, Json members) throws ReflectiveOperationException {
        if (PRODUCTS.containsKey(type)) {
            return PRODUCTS.get(type);
        }
        List<Method> accessors = new ArrayList<>();
        List<Shape> parts = new ArrayList<>();
        RecordComponent[] components = type.getRecordComponents();
        for (Json member : members.items()) {
            Method accessor = components != null
                ? components[parts.size()].getAccessor()
                : type.getMethod(member.get("name").text().replace("_", ""));
            accessors.add(accessor);
            parts.add(new Shape(member.get("type"), accessor.getGenericReturnType(), table));
        }
        PRODUCTS.put(type, new Product(type, accessors, parts));
        return PRODUCTS.get(type);
    }

    private Type argument(int index) {
        return ((ParameterizedType) java).getActualTypeArguments()[index];
    }
}
