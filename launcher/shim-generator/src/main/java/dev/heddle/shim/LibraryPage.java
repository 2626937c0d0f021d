package dev.heddle.shim;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The page of the manual that says which of a library's exports are implemented. */
final class LibraryPage {
    private static final int COLUMNS = 120;

    private LibraryPage() {}

    /** Each page's file in a checkout, with what it should hold. */
    static Map<Path, String> allIn(Path checkout) throws IOException {
        Map<Path, String> pages = new TreeMap<>();
        try (Stream<Path> modules = Files.list(checkout.resolve("library-bundles"))) {
            for (Path folder : modules.map(module -> module.resolve("src/main/api"))
                    .filter(Files::isDirectory)
                    .toList()) {
                for (LibraryTable table : LibraryTable.allIn(folder)) {
                    pages.put(checkout.resolve("docs/" + table.name() + "-functions.md"), of(table));
                }
            }
        }
        return pages;
    }

    private static String of(LibraryTable table) {
        List<String> implemented = table.symbols(true);
        List<String> missing = table.symbols(false);
        return """
                # %s functions

                Generated from the library's table; see [libraries.md](libraries.md). %d of the %d functions are implemented.
                The others are exported too: each says so once on stderr and returns `%s`.

                | Shim | Version that it reports |
                |---|---|
                %s
                ## Implemented

                %s

                ## Not implemented

                %s
                """.formatted(
                        table.title(),
                        implemented.size(),
                        implemented.size() + missing.size(),
                        table.resultOn(LibraryTable.Cause.UNSUPPORTED),
                        table.releases().stream().map(LibraryPage::row).collect(Collectors.joining()),
                        paragraph(implemented),
                        paragraph(missing));
    }

    private static String row(LibraryTable.Release release) {
        String version = release.version().stream().map(String::valueOf).collect(Collectors.joining("."));
        return "| `%s` | %s |\n".formatted(release.soname(), version);
    }

    private static String paragraph(List<String> symbols) {
        String line = symbols.stream().map(symbol -> "`" + symbol + "`").collect(Collectors.joining(", "));
        return symbols.isEmpty()
                ? "None."
                : line.replaceAll("(.{1," + COLUMNS + "})( |$)", "$1\n").strip();
    }
}
