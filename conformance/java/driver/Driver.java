package driver;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** {@code Driver CASES ANSWERS SUITE...} answers the cases of each suite, on a stack of the default size. */
public final class Driver {
    /** A shorter input does not nest deeply. */
    private static final int LONG_INPUT = 512;
    private static final long LARGE_STACK = 256 << 20;

    private final String suite;
    private final Json types;
    private final Map<String, Root> roots = new HashMap<>();

    private Driver(String suite, Json types) {
        this.suite = suite;
        this.types = types;
    }

    public static void main(String[] args) throws Exception {
        for (String suite : List.of(args).subList(2, args.length)) {
            Json types = Json.parse(Files.readString(Path.of(args[0], suite + ".types.json")));
            new Driver(suite, types).run(Path.of(args[0], suite + ".cases"), Path.of(args[1], suite + ".answers"));
        }
    }

    private void run(Path cases, Path answers) throws Exception {
        try (BufferedReader in = Files.newBufferedReader(cases); PrintWriter out = new PrintWriter(answers.toFile(), "UTF-8")) {
            for (String line; (line = in.readLine()) != null; ) {
                String[] words = line.split(" ", 5);
                Root root = root(words[1]);
                if (words[2].equals("new")) {
                    root.renewContexts();
                }
                out.println(words[0] + " " + answer(root, words[3], words[4]));
            }
        }
    }

    private Root root(String name) throws ReflectiveOperationException {
        if (!roots.containsKey(name)) {
            Json rust = new Json(Map.of("derived", types.get("roots").get(name)));
            roots.put(name, new Root(new Shape(rust, Class.forName(suite + "." + name), types.get("types"))));
        }
        return roots.get(name);
    }

    private static String answer(Root root, String operation, String input) throws Exception {
        try {
            if (operation.equals("encode")) {
                return "bytes " + Printer.bytes(root.encode(withStackFor(input, () -> Parser.parse(root.shape, input))));
            }
            Root.Decoded decoded = root.decode(operation.equals("prefix") ? "decodePrefix" : "decode", Parser.bytes(input));
            if (decoded.value() == null) {
                return decoded.used() == 0 ? "incomplete" : "crash the position moved";
            }
            String bytes = encoded(root, decoded.value());
            String value = withStackFor(input, () -> Printer.print(root.shape, decoded.value()));
            return "value " + decoded.used() + " " + bytes + " " + value;
        } catch (Parser.Unfit unfit) {
            return "unfit";
        } catch (AssertionError broken) {
            return "crash " + broken.getMessage();
        } catch (Root.Thrown thrown) {
            Throwable error = thrown.getCause();
            if (!isWireError(error)) {
                return "crash " + error + " at " + List.of(error.getStackTrace()).stream().limit(3).toList();
            }
            String path = (String) error.getClass().getMethod("path").invoke(error);
            Object offset = error.getClass().getMethod("offset").invoke(error);
            return "error " + offset + " " + (path.isEmpty() ? "-" : path) + " " + error.getMessage();
        }
    }

    /** The notation takes more stack for a level than generated code does, which must make do with the default. */
    private static <T> T withStackFor(String input, Callable<T> work) throws Exception {
        if (input.length() < LONG_INPUT) {
            return work.call();
        }
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(null, task, "notation", LARGE_STACK).start();
        try {
            return task.get();
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof Exception cause ? cause : failure;
        }
    }

    private static String encoded(Root root, Object value) throws Exception {
        try {
            return Printer.bytes(root.encode(value));
        } catch (Root.Thrown thrown) {
            if (!isWireError(thrown.getCause())) {
                throw thrown;
            }
            return "refused";
        }
    }

    private static boolean isWireError(Throwable error) {
        return error.getClass().getSimpleName().equals("WireException");
    }
}
