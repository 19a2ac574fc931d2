package api;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/** Runs each public static method of the classes that call generated code as a user does. */
public final class Checks {
    private Checks() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        int count = 0;
        for (Class<?> group : List.of(Buffers.class, Hostile.class, Streams.class, Values.class)) {
            Method[] methods = group.getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Method::getName));
            for (Method method : methods) {
                if (Modifier.isPublic(method.getModifiers())) {
                    method.invoke(null);
                    count++;
                }
            }
        }
        System.out.println("api: " + count + " checks passed");
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    static void equal(Object actual, Object expected) {
        if (!Objects.deepEquals(actual, expected)) {
            throw new AssertionError("found and expected: " + Arrays.deepToString(new Object[] {actual, expected}));
        }
    }

    static <T extends Throwable> T thrown(Class<T> type, Runnable call) {
        try {
            call.run();
        } catch (RuntimeException error) {
            if (type.isInstance(error)) {
                return type.cast(error);
            }
            throw error;
        }
        throw new AssertionError("no " + type.getName());
    }
}
