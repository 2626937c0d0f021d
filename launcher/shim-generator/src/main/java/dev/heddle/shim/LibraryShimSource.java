package dev.heddle.shim;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The C side of a library. Its exports are compiled once, and linked with a few lines for each release. */
final class LibraryShimSource {
    private LibraryShimSource() {}

    static String header(LibraryTable table) {
        return "#include \"library.h\"\n\n" + ShimSource.resultCodes(table.results());
    }

    static String exports(LibraryTable table) {
        StringBuilder out = new StringBuilder("#include \"api.h\"\n\n");
        String causes = Stream.of(LibraryTable.Cause.values())
                .map(cause -> ".on_%s = %s".formatted(cause.name().toLowerCase(Locale.ROOT), table.resultOn(cause)))
                .collect(Collectors.joining(", "));
        out.append("const struct shim_library shim_library = {.name = \"%s\", %s};\n".formatted(table.name(), causes));
        table.functions().forEach(function -> out.append(definition(function)));
        table.symbols(false).forEach(symbol -> out.append("SHIM_MISSING(%s)\n".formatted(symbol)));
        return out + ShimSource.results(table.results());
    }

    private static String definition(LibraryFunction function) {
        StringJoiner parameters = new StringJoiner(", ", "(", ")").setEmptyValue("(void)");
        StringBuilder slots = new StringBuilder();
        for (int i = 0; i < function.parameters().size(); i++) {
            Passing passing = function.parameters().get(i).passing();
            parameters.add(passing.declare("a" + i));
            slots.append(", ").append(passing.store("a" + i));
        }
        String kind = function.value()
                .map(passing -> switch (passing) {
                    case F32 -> "float";
                    case F64 -> "double";
                    case COMPLEX32 -> "float_pair";
                    case COMPLEX64 -> "double_pair";
                    default -> "uint64_t";
                })
                .orElse("int");
        return "SHIM_EXPORT %1$s %2$s%3$s { return shim_call_%1$s(%4$d, (uint64_t[]){0, 0, 0%5$s}, 3 + %6$d); }\n"
                .formatted(
                        kind,
                        function.symbol(),
                        parameters,
                        function.index(),
                        slots,
                        function.parameters().size());
    }

    static String version(LibraryTable table, LibraryTable.Release release) {
        List<Integer> version = release.version();
        String renumbering = table.renumbered(release).stream()
                .map(pair -> "status == %s : ".formatted(pair.replace("=", " ? ")))
                .collect(Collectors.joining());
        return """
                #include "library.h"

                const struct shim_version shim_version = {%d, %d, %d, %d};
                int shim_renumber(int status) { return %sstatus; }
                """.formatted(version.get(0), version.get(1), version.get(2), release.major(), renumbering);
    }

    /** For the linker: the symbols' version, and which of them this release lacks. */
    static String versionScript(LibraryTable table, LibraryTable.Release release) {
        List<String> absent = table.absentFrom(release);
        return "%s {\n    global: *;\n%s};\n"
                .formatted(
                        release.symbolVersion().orElse(""),
                        absent.isEmpty() ? "" : "    local: " + String.join("; ", absent) + ";\n");
    }
}
