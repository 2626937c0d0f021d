package dev.heddle.shim;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What traces and {@code heddle check} need to know of a table, in the form that core-api's {@code ApiListing} reads. */
final class ListingText {
    private static final Set<String> COUNTS =
            Set.of("size_t", "int64_t", "uint64_t", "cuuint64_t", "long long", "long long int", "unsigned long long");

    private final StringBuilder text = new StringBuilder();
    private final Map<String, Passing> types;

    private ListingText(Map<String, Passing> types, List<ApiTable.Result> results) {
        this.types = types;
        results.forEach(result -> line(Stream.of("result", result.code(), result.name())));
    }

    static String of(ApiTable table) {
        ListingText listing = new ListingText(table.types(), table.results());
        listing.line(Stream.of("soname", "libcuda.so.1"));
        for (ApiFunction function : table.functions()) {
            String perThread =
                    function.perThread().map(ApiFunction.Variant::symbol).orElse(function.symbol());
            if (function.implementation() instanceof ApiFunction.Missing) {
                Stream.of(function.symbol(), perThread)
                        .distinct()
                        .forEach(symbol -> listing.line(Stream.of("missing", symbol)));
            } else {
                String entry = function.exported() ? "export" : "internal";
                listing.line(Stream.concat(
                        Stream.of(entry, function.index(), function.symbol(), perThread, "STATUS"),
                        function.parameters().stream().map(p -> listing.parameter(p.name(), p.type(), p.passing()))));
            }
        }
        return listing.text.toString();
    }

    static String of(LibraryTable table) {
        ListingText listing = new ListingText(table.types(), table.results());
        table.releases().forEach(release -> listing.line(Stream.of("soname", release.soname())));
        table.symbols(false).forEach(symbol -> listing.line(Stream.of("missing", symbol)));
        Set<String> handwritten = new TreeSet<>(table.symbols(true));
        table.functions().forEach(function -> handwritten.remove(function.symbol()));
        handwritten.forEach(symbol -> listing.line(Stream.of("handwritten", symbol)));
        for (LibraryFunction function : table.functions()) {
            String result =
                    function.value().map(passing -> kind("size_t", passing)).orElse("STATUS");
            listing.line(Stream.concat(
                    Stream.of("export", function.index(), function.symbol(), function.symbol(), result),
                    function.parameters().stream().map(p -> listing.parameter(p.name(), p.type(), p.passing()))));
        }
        return listing.text.toString();
    }

    private void line(Stream<?> fields) {
        text.append(fields.map(String::valueOf).collect(Collectors.joining("\t", "", "\n")));
    }

    private String parameter(String name, String type, Passing passing) {
        if (passing == Passing.POINTER && type.endsWith("*")) {
            String target = type.substring(0, type.length() - 1).strip();
            Passing stored = target.endsWith("*") ? Passing.POINTER : types.get(target);
            if (target.equals("const char") || target.equals("char")) {
                return String.join(":", name, target, "STRING", target.equals("char") ? "out" : "in");
            }
            if (stored != null && stored != Passing.U8 && stored != Passing.U16) {
                return String.join(":", name, target, kind(target, stored), "out");
            }
        }
        return String.join(":", name, type, kind(type, passing), "in");
    }

    private static String kind(String type, Passing passing) {
        return switch (passing) {
            case U8, U16, I32, WIDENED -> type.matches(".*(unsigned|uint|ptr).*") ? "UNSIGNED" : "INT";
            case I64 -> COUNTS.contains(type) ? "LONG" : "ADDRESS";
            case F32 -> "FLOAT";
            case F64 -> "DOUBLE";
            case POINTER -> "ADDRESS";
            case BYTES64, BYTES128, REAL32, REAL64, COMPLEX32, COMPLEX64 -> "OPAQUE";
        };
    }
}
