package dev.heddle.rocm;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeLibrary;
import dev.heddle.api.os.NativeMemory;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * What a provider uses of a ROCm library, as a {@code .binding} resource lists it. A compiler checks that file against
 * ROCm's headers, so nothing else can be reached through this. docs/adding-a-library.md has the format. Thread-safe.
 */
public final class RocmBinding {
    /** A function whose parameters are all integers or pointers. */
    public static final class BoundFunction {
        private final String name;
        private final int parameters;
        private final NativeFunction function;

        private BoundFunction(String name, int parameters, NativeFunction function) {
            this.name = name;
            this.parameters = parameters;
            this.function = function;
        }

        /** Returns the function's status. */
        public int call(long... arguments) {
            if (arguments.length != parameters) {
                throw new IllegalArgumentException(
                        name + " takes " + parameters + " arguments, not " + arguments.length);
            }
            return (int) function.call(arguments);
        }
    }

    private final RocmLibrary which;
    private final NativeLibrary library;
    private final Map<String, Long> constants = new HashMap<>();
    private final Map<String, Integer> parameterCounts = new HashMap<>();
    private final Map<String, BoundFunction> functions = new ConcurrentHashMap<>();

    private RocmBinding(RocmLibrary which, NativeLibrary library, String text) {
        this.which = which;
        this.library = library;
        for (String entry : text.replaceAll("\\R[ \\t]+(?=\\S)", " ").lines().toList()) {
            if (entry.startsWith("constant ") || entry.startsWith("function ")) {
                alternatives(entry).forEach(this::add);
            }
        }
    }

    /** Loads a library, or fails with {@link Status#NOT_SUPPORTED} and the name of the package to install. */
    public static RocmBinding load(Host host, RocmLibrary library, Class<?> provider, String resource) {
        Path file =
                library.find(host).orElseThrow(() -> new HeddleException(Status.NOT_SUPPORTED, library.absence(host)));
        NativeLibrary loaded;
        try {
            loaded = host.platform().load(file.toString());
        } catch (HeddleException e) {
            throw new HeddleException(Status.NOT_SUPPORTED, e.getMessage() + "; reinstall " + library.packageName(), e);
        }
        try (InputStream in = Objects.requireNonNull(provider.getResourceAsStream(resource), resource)) {
            return new RocmBinding(library, loaded, new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Loads it at the first request, and tries again after a failure. */
    public static Supplier<RocmBinding> onDemand(Host host, RocmLibrary library, Class<?> provider, String resource) {
        Map<RocmLibrary, RocmBinding> loaded = new ConcurrentHashMap<>();
        return () -> loaded.computeIfAbsent(library, _ -> load(host, library, provider, resource));
    }

    /**
     * The object that a function makes, which it stores through its first parameter.
     *
     * @param function calls it with all its arguments, and checks its status
     * @param arguments those after the first
     */
    public static long created(Consumer<long[]> function, long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            long result = arena.allocate(ValueLayout.JAVA_LONG).address();
            function.accept(LongStream.concat(LongStream.of(result), LongStream.of(arguments))
                    .toArray());
            return NativeMemory.getLong(result);
        }
    }

    public long constant(String name) {
        return Objects.requireNonNull(constants.get(name), name);
    }

    public BoundFunction function(String name) {
        return functions.computeIfAbsent(
                name, _ -> new BoundFunction(name, parameterCount(name), new NativeFunction(address(name))));
    }

    /** Whether this version of the library has a function. */
    public boolean has(String name) {
        parameterCount(name);
        return library.find(name) != 0;
    }

    /** For a function that takes floating-point values or structures, and so needs a downcall handle of its own. */
    public long address(String name) {
        if (!has(name)) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED, library + " has no function " + name + "; update " + which.packageName());
        }
        return library.find(name);
    }

    private int parameterCount(String name) {
        return Objects.requireNonNull(parameterCounts.get(name), name);
    }

    private void add(String entry) {
        if (entry.startsWith("constant ")) {
            String[] fields = entry.split(" +", 3);
            constants.put(fields[1], Long.decode(fields[2].strip()));
        } else {
            String head = entry.substring(0, entry.indexOf('(')).strip();
            String list = entry.substring(entry.indexOf('(') + 1, entry.lastIndexOf(')'))
                    .strip();
            parameterCounts.put(
                    head.substring(Math.max(head.lastIndexOf(' '), head.lastIndexOf('*')) + 1),
                    list.isEmpty() || list.equals("void") ? 0 : list.split(",", -1).length);
        }
    }

    /** The line with the first alternative of each pair of braces, then with the second, and so on. */
    private static List<String> alternatives(String line) {
        String[] pieces = line.split("[{}]", -1);
        int count = pieces.length == 1 ? 1 : pieces[1].split(",", -1).length;
        List<String> lines = new ArrayList<>();
        for (int choice = 0; choice < count; choice++) {
            StringBuilder chosen = new StringBuilder();
            for (int i = 0; i < pieces.length; i++) {
                chosen.append(i % 2 == 0 ? pieces[i] : pieces[i].split(",", -1)[choice]);
            }
            lines.add(chosen.toString());
        }
        return lines;
    }
}
