package dev.heddle.shim;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The generator's command line. For the driver's table: {@code c TABLE FOLDER} or {@code java TABLE FOLDER}. For a
 * module's tables: {@code libraries TABLE_FOLDER BUILD_FOLDER}. For the manual: {@code pages CHECKOUT}.
 */
public final class ShimGenerator {
    private ShimGenerator() {}

    public static void main(String[] arguments) throws IOException {
        Path in = Path.of(arguments[1]);
        switch (arguments[0]) {
            case "c" -> driverShim(new ApiTable(Files.readAllLines(in)), Path.of(arguments[2]));
            case "java" -> driverDispatch(new ApiTable(Files.readAllLines(in)), Path.of(arguments[2]));
            case "libraries" -> libraries(LibraryTable.allIn(in), Path.of(arguments[2]));
            case "pages" -> {
                for (Map.Entry<Path, String> page : pages(in).entrySet()) {
                    write(page.getKey(), page.getValue());
                }
            }
            default -> throw new IllegalArgumentException("unknown output " + arguments[0]);
        }
    }

    /** Each generated page of a checkout's manual, with what it should hold. */
    static Map<Path, String> pages(Path checkout) throws IOException {
        Map<Path, String> pages = new TreeMap<>(LibraryPage.allIn(checkout));
        ApiTable driver = new ApiTable(Files.readAllLines(checkout.resolve("launcher/cuda-shim/cuda.api")));
        pages.put(checkout.resolve("docs/driver-functions.md"), SupportPage.of(driver));
        return pages;
    }

    private static void driverShim(ApiTable table, Path out) throws IOException {
        write(out.resolve("api.h"), ShimSource.header(table));
        write(out.resolve("exports.c"), ShimSource.exports(table));
        write(out.resolve("listing.txt"), ListingText.of(table));
    }

    private static void driverDispatch(ApiTable table, Path out) throws IOException {
        Path folder = packageFolder(out, table.javaPackage() + ".call");
        write(folder.resolve("Result.java"), DispatchSource.results(table));
        write(folder.resolve("Dispatch.java"), DispatchSource.dispatch(table));
    }

    private static void libraries(List<LibraryTable> tables, Path build) throws IOException {
        Path java = build.resolve("generated-sources/api");
        for (LibraryTable table : tables) {
            Path shim = build.resolve("shims").resolve(table.name());
            write(shim.resolve("api.h"), LibraryShimSource.header(table));
            write(shim.resolve("exports.c"), LibraryShimSource.exports(table));
            write(shim.resolve("listing.txt"), ListingText.of(table));
            for (LibraryTable.Release release : table.releases()) {
                write(shim.resolve(release.soname() + ".c"), LibraryShimSource.version(table, release));
                write(shim.resolve(release.soname() + ".map"), LibraryShimSource.versionScript(table, release));
            }
            Path folder = packageFolder(java, table.javaPackage());
            write(folder.resolve("Result.java"), LibraryDispatchSource.results(table));
            write(
                    folder.resolve(LibraryDispatchSource.className(table) + ".java"),
                    LibraryDispatchSource.dispatch(table));
        }
        write(
                packageFolder(java, tables.getFirst().javaPackage()).resolve("Activator.java"),
                LibraryDispatchSource.activator(tables));
    }

    private static Path packageFolder(Path root, String javaPackage) {
        return root.resolve(javaPackage.replace('.', '/'));
    }

    /** Leaves a file that is current alone, so that nothing is compiled again because of it. */
    private static void write(Path file, String text) throws IOException {
        if (!Files.exists(file) || !Files.readString(file).equals(text)) {
            Files.createDirectories(file.toAbsolutePath().getParent());
            Files.writeString(file, text);
        }
    }
}
