package dev.heddle.shim;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The Java side of a library: its statuses, the switch from a function's index to its method, and the activator. */
final class LibraryDispatchSource {
    private LibraryDispatchSource() {}

    static String results(LibraryTable table) {
        return """
                package %s;

                import dev.heddle.api.library.LibraryException;

                /** The statuses of the library's calls. */
                public enum Result {
                    %s;

                    private final int code;

                    Result(int code) {
                        this.code = code;
                    }

                    public int code() {
                        return code;
                    }

                    /** Ends a call with this status when it is thrown. */
                    public LibraryException failure() {
                        return new LibraryException(name(), code);
                    }

                    /** Fails with this status unless a condition holds. */
                    public void unless(boolean condition) {
                        if (!condition) {
                            throw failure();
                        }
                    }
                }
                """.formatted(table.javaPackage(), DispatchSource.constants(table.results(), table.resultPrefix()));
    }

    static String className(LibraryTable table) {
        return Character.toUpperCase(table.name().charAt(0)) + table.name().substring(1) + "Dispatch";
    }

    static String dispatch(LibraryTable table) {
        Map<Integer, String> statements = new TreeMap<>();
        table.functions().forEach(function -> statements.put(function.index(), statement(function)));
        return """
                package %1$s;

                import static dev.heddle.api.os.NativeMemory.getInt;
                import static dev.heddle.api.os.NativeMemory.getLong;

                import dev.heddle.api.library.LibraryApi;
                import dev.heddle.api.library.LibraryCall;

                public final class %2$s implements LibraryApi {
                    @Override
                    public long call(LibraryCall caller, int function, long frame) {
                        return dispatch(caller, function, frame);
                    }

                    private static <T> T handle(LibraryCall caller, long handle, Class<T> type, Result otherwise) {
                        T object = caller.find(handle, type);
                        otherwise.unless(object != null);
                        return object;
                    }
                %3$s}
                """.formatted(table.javaPackage(), className(table), DispatchSource.switches("LibraryCall", statements));
    }

    private static String statement(LibraryFunction function) {
        StringJoiner arguments = new StringJoiner(", ", "(", ")").add("caller");
        function.constants().forEach(arguments::add);
        for (int i = 0; i < function.parameters().size(); i++) {
            LibraryFunction.Parameter parameter = function.parameters().get(i);
            String value = parameter.passing().load("frame + " + Long.BYTES * i);
            arguments.add(parameter
                    .handle()
                    .map(handle -> "handle(caller, %s, %s.class, Result.%s)"
                            .formatted(value, handle.className(), handle.result()))
                    .orElse(value));
        }
        String call = function.method() + arguments;
        return function.value()
                .map(passing -> switch (passing) {
                    case F32 -> "{ return Float.floatToRawIntBits(" + call + "); }";
                    case F64 -> "{ return Double.doubleToRawLongBits(" + call + "); }";
                    default -> "{ return " + call + "; }";
                })
                .orElse(call + ";");
    }

    /** It lies in the package of the first table. */
    static String activator(List<LibraryTable> tables) {
        String registrations = tables.stream()
                .map(table -> "        register(context, \"%s\", new %s.%s());\n"
                        .formatted(table.name(), table.javaPackage(), className(table)))
                .collect(Collectors.joining());
        return """
                package %s;

                import dev.heddle.api.Host;
                import dev.heddle.api.library.LibraryApi;
                import java.util.Map;
                import org.osgi.framework.BundleActivator;
                import org.osgi.framework.BundleContext;
                import org.osgi.framework.FrameworkUtil;

                public final class Activator implements BundleActivator {
                    @Override
                    public void start(BundleContext context) {
                %s    }

                    private static void register(BundleContext context, String name, LibraryApi api) {
                        context.registerService(LibraryApi.class, api, FrameworkUtil.asDictionary(Map.of(Host.NAME, name)));
                    }

                    @Override
                    public void stop(BundleContext context) {}
                }
                """.formatted(tables.getFirst().javaPackage(), registrations);
    }
}
