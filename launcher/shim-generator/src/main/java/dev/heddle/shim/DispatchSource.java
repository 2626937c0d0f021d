package dev.heddle.shim;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The Java side of an API: its result codes, and the switch from a function's index to its method. */
final class DispatchSource {
    /** HotSpot does not compile a method of more than 8000 bytes, so the switch has two levels. */
    private static final int GROUP = 24;

    private DispatchSource() {}

    static String results(ApiTable table) {
        return """
                package %s.call;

                /** The ways in which a call can fail. */
                public enum Result {
                    %s;

                    private final int code;

                    Result(int code) {
                        this.code = code;
                    }

                    public int code() {
                        return code;
                    }
                }
                """.formatted(table.javaPackage(), constants(table.results(), table.resultPrefix()));
    }

    /** The results that have a prefix, as the constants of an enum. */
    static String constants(List<ApiTable.Result> results, String prefix) {
        return results.stream()
                .filter(result -> result.name().startsWith(prefix))
                .map(result -> "%s(%d)".formatted(result.name().substring(prefix.length()), result.code()))
                .collect(Collectors.joining(",\n    "));
    }

    static String dispatch(ApiTable table) {
        Map<Integer, String> statements = new TreeMap<>();
        for (ApiFunction function : table.functions()) {
            if (function.implementation() instanceof ApiFunction.InJava java) {
                statements.put(
                        function.index(),
                        "%s.%s.%s(caller%s);"
                                .formatted(table.javaPackage(), java.className(), java.method(), arguments(function)));
            }
        }
        return """
                package %s.call;

                import static dev.heddle.api.os.NativeMemory.getInt;
                import static dev.heddle.api.os.NativeMemory.getLong;

                final class Dispatch {
                    private Dispatch() {}

                    static void call(Caller caller, int function, long frame) {
                        dispatch(caller, function, frame);
                    }
                %s}
                """.formatted(table.javaPackage(), switches("Caller", statements));
    }

    /** The method {@code dispatch}, which runs the statement of a function's index, and returns 0 unless that returns. */
    static String switches(String callerType, Map<Integer, String> statements) {
        Map<Integer, StringBuilder> groups = new TreeMap<>();
        statements.forEach((index, statement) -> groups.computeIfAbsent(index / GROUP, _ -> new StringBuilder())
                .append("            case %d -> %s\n".formatted(index, statement)));
        StringBuilder outer = new StringBuilder();
        StringBuilder methods = new StringBuilder();
        groups.forEach((group, cases) -> {
            outer.append("            case %1$d -> { return group%1$d(caller, function, frame); }\n".formatted(group));
            methods.append(method("group" + group, callerType, "function", cases));
        });
        return method("dispatch", callerType, "function / " + GROUP, outer) + methods;
    }

    private static String method(String name, String callerType, String selector, CharSequence cases) {
        // The condition keeps the last line reachable where every case returns.
        return """

                    private static long %s(%s caller, int function, long frame) {
                        if (function >= 0) switch (%s) {
                %s            default -> throw new IllegalStateException("the shim and the bundle are of different builds");
                        }
                        return 0;
                    }
                """.formatted(name, callerType, selector, cases);
    }

    private static String arguments(ApiFunction function) {
        StringBuilder arguments = new StringBuilder();
        int slot = ShimSource.HEADER_SLOTS;
        for (ApiFunction.Parameter parameter : function.parameters()) {
            arguments.append(", ").append(parameter.passing().load("frame + " + Long.BYTES * slot++));
        }
        return arguments.toString();
    }
}
