package dev.heddle.shim;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * The C side of an API. Each export stores its arguments in a frame of eight-byte slots, behind two that hold the
 * calling thread's record and whether the per-thread variant was called, and hands it to {@code shim_forward}.
 */
final class ShimSource {
    static final int HEADER_SLOTS = 2;

    private record Entry(String name, int since, boolean perThread, String symbol) {}

    private ShimSource() {}

    /** Declares the result codes, and the functions that the shim's own code calls or defines. */
    static String header(ApiTable table) {
        StringBuilder out = new StringBuilder("#include \"shim.h\"\n\n" + resultCodes(table.results()) + "\n");
        for (ApiFunction function : table.functions()) {
            if (!function.exported()) {
                out.append(prototype(function, function.symbol())).append(";\n");
            }
        }
        return out.toString();
    }

    static String resultCodes(List<ApiTable.Result> results) {
        return results.stream()
                .map(result -> "    %s = %d,\n".formatted(result.name(), result.code()))
                .collect(Collectors.joining("", "enum {\n", "};\n"));
    }

    static String exports(ApiTable table) {
        StringBuilder out = new StringBuilder("#include \"api.h\"\n\n");
        for (ApiTable.Variable variable : table.variables()) {
            out.append("SHIM_EXPORT _Alignas(8) char %s[%d];\n".formatted(variable.symbol(), variable.bytes()));
        }
        for (ApiFunction function : table.functions()) {
            out.append(definition(function, function.symbol(), false));
            function.perThread().ifPresent(variant -> out.append(definition(function, variant.symbol(), true)));
        }
        return out + entries(table) + results(table.results());
    }

    private static String definition(ApiFunction function, String symbol, boolean perThread) {
        String prototype = prototype(function, symbol);
        return switch (function.implementation()) {
            case ApiFunction.InShim _ -> prototype + ";\n";
            case ApiFunction.Missing _ ->
                "%s { static atomic_flag said; return shim_missing(\"%s\", &said); }\n".formatted(prototype, symbol);
            case ApiFunction.InJava _ -> {
                String slots = function.parameters().stream()
                        .map(parameter -> ", " + parameter.passing().store(parameter.name()))
                        .collect(Collectors.joining());
                yield "%s { return shim_forward(%d, (uint64_t[]){0, %d%s}); }\n"
                        .formatted(prototype, function.index(), perThread ? 1 : 0, slots);
            }
        };
    }

    private static String prototype(ApiFunction function, String symbol) {
        StringJoiner parameters = new StringJoiner(", ", "(", ")").setEmptyValue("(void)");
        function.parameters()
                .forEach(parameter -> parameters.add(parameter.passing().declare(parameter.name())));
        return (function.exported() ? "SHIM_EXPORT int " : "int internal_") + symbol + parameters;
    }

    private static String entries(ApiTable table) {
        List<Entry> entries = new ArrayList<>();
        for (ApiFunction function : table.functions()) {
            function.since()
                    .ifPresent(since -> entries.add(new Entry(function.name(), since, false, function.symbol())));
            function.perThread()
                    .ifPresent(variant ->
                            entries.add(new Entry(function.name(), variant.since(), true, variant.symbol())));
        }
        entries.sort(
                Comparator.comparing(Entry::name).thenComparingInt(Entry::since).thenComparing(Entry::perThread));
        return array(
                "shim_entry",
                entries.stream()
                        .map(entry -> "{\"%s\", %d, %b, %s}"
                                .formatted(entry.name(), entry.since(), entry.perThread(), entry.symbol()))
                        .toList());
    }

    static String results(List<ApiTable.Result> results) {
        return array(
                "shim_result",
                results.stream()
                        .map(result ->
                                "{%d, \"%s\", \"%s\"}".formatted(result.code(), result.name(), result.description()))
                        .toList());
    }

    private static String array(String struct, List<String> elements) {
        return "\nconst struct %1$s %1$s_table[] = {\n    %2$s\n};\nconst size_t %1$s_count = %3$d;\n"
                .formatted(struct, String.join(",\n    ", elements), elements.size());
    }
}
