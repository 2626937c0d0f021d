package dev.heddle.api.dispatch;

import dev.heddle.api.Host;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the build has written down about an API table, in the installation's {@code apis/NAME.txt}. Each line has fields
 * between tabs, of which the first says what it holds.
 *
 * @param functions those that reach Java, by their index
 * @param handwritten the exports that the shim answers by itself
 * @param missing the exports that are not implemented
 */
public record ApiListing(
        String name,
        List<String> sonames,
        Map<Integer, String> results,
        Map<Integer, Signature> functions,
        Set<String> handwritten,
        Set<String> missing) {
    /** What a value is, for showing it. */
    public enum Kind {
        STATUS,
        INT,
        UNSIGNED,
        LONG,
        /** A pointer or a handle. */
        ADDRESS,
        FLOAT,
        DOUBLE,
        STRING,
        /** A structure that is passed by value. */
        OPAQUE
    }

    /**
     * A parameter.
     *
     * @param type as C spells it, but without the star of an output
     * @param output whether it points to where the function may store such a value
     */
    public record Parameter(String name, String type, Kind kind, boolean output) {}

    /** A function. One that is not exported serves the CUDA runtime or the shim. */
    public record Signature(
            String symbol, String perThreadSymbol, boolean exported, Kind result, List<Parameter> parameters) {}

    private static final String SUFFIX = ".txt";

    public static ApiListing named(Host host, String name) {
        ApiListing listing = new ApiListing(
                name, new ArrayList<>(), new HashMap<>(), new HashMap<>(), new HashSet<>(), new HashSet<>());
        try (Stream<String> lines = Files.lines(host.home().resolve("apis").resolve(name + SUFFIX))) {
            lines.forEach(line -> listing.add(List.of(line.split("\t", -1))));
            return listing;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<ApiListing> all(Host host) throws IOException {
        try (Stream<Path> files = Files.list(host.home().resolve("apis"))) {
            return files.map(file ->
                            named(host, String.valueOf(file.getFileName()).replace(SUFFIX, "")))
                    .toList();
        }
    }

    private void add(List<String> fields) {
        switch (fields.getFirst()) {
            case "soname" -> sonames.add(fields.get(1));
            case "result" -> results.put(Integer.valueOf(fields.get(1)), fields.get(2));
            case "handwritten" -> handwritten.add(fields.get(1));
            case "missing" -> missing.add(fields.get(1));
            default ->
                functions.put(
                        Integer.valueOf(fields.get(1)),
                        new Signature(
                                fields.get(2),
                                fields.get(3),
                                fields.getFirst().equals("export"),
                                Kind.valueOf(fields.get(4)),
                                fields.stream()
                                        .skip(5)
                                        .map(ApiListing::parameter)
                                        .toList()));
        }
    }

    private static Parameter parameter(String field) {
        String[] parts = field.split(":", 4);
        return new Parameter(parts[0], parts[1], Kind.valueOf(parts[2]), parts[3].equals("out"));
    }
}
