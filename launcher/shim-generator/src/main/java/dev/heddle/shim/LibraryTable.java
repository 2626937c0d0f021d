package dev.heddle.shim;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The API of one of NVIDIA's libraries. docs/adding-a-library.md describes the format. */
final class LibraryTable {
    /** Why a call can fail outside the library's own rules. */
    enum Cause {
        UNSUPPORTED,
        START,
        MEMORY,
        ARGUMENT,
        EXECUTION,
        INTERNAL
    }

    /** One shim. */
    record Release(String soname, List<Integer> version, Optional<String> symbolVersion) {
        /** The soname's own version, which need not be the library's. */
        int major() {
            return Integer.parseInt(soname.substring(soname.lastIndexOf('.') + 1));
        }
    }

    private static final Map<String, Passing> BUILT_IN_TYPES = Map.of(
            "int", Passing.I32,
            "unsigned", Passing.I32,
            "char", Passing.U8,
            "int64_t", Passing.I64,
            "uint64_t", Passing.I64,
            "long long", Passing.I64,
            "size_t", Passing.I64,
            "float", Passing.F32,
            "double", Passing.F64,
            "cudaStream_t", Passing.I64);

    private final String name;
    private final Map<String, Passing> types = new HashMap<>(BUILT_IN_TYPES);
    private final Map<String, LibraryFunction.Handle> handles = new HashMap<>();
    private final Map<String, String> imports = new HashMap<>();
    private final Families families = new Families();
    private final List<Release> releases = new ArrayList<>();
    private final List<ApiTable.Result> results = new ArrayList<>();
    private final Map<Cause, String> causes = new EnumMap<>(Cause.class);
    private final Map<Integer, List<String>> renumberings = new HashMap<>();
    private final List<LibraryFunction> functions = new ArrayList<>();
    private final Set<String> implemented = new HashSet<>();

    /** The vendor's functions, each with the major versions that have it, or none if all do. */
    private final Map<String, List<Integer>> exports = new TreeMap<>();

    private String title = "";
    private String resultPrefix = "";
    private String javaPackage = "";

    LibraryTable(Path file) throws IOException {
        name = file.getFileName().toString().replaceFirst("\\.api$", "");
        for (String line : Files.readAllLines(file.resolveSibling(name + ".exports"))) {
            if (!line.isBlank() && !line.startsWith("#")) {
                List<String> fields = List.of(line.strip().split(" +", -1));
                exports.put(
                        fields.getFirst(),
                        fields.stream().skip(1).map(Integer::valueOf).toList());
            }
        }
        read(file);
        Set<Cause> unanswered = EnumSet.allOf(Cause.class);
        unanswered.removeAll(causes.keySet());
        if (!unanswered.isEmpty()) {
            throw new IllegalArgumentException(file + " has no 'on' entry for " + unanswered);
        }
    }

    /** The tables of a folder, by name. */
    static List<LibraryTable> allIn(Path folder) throws IOException {
        List<LibraryTable> tables = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                if (file.toString().endsWith(".api")) {
                    tables.add(new LibraryTable(file));
                }
            }
        }
        return tables;
    }

    private void read(Path file) throws IOException {
        String text = Files.readString(file).replaceAll("(?m)^\\s*#.*\\R", "").replaceAll("\\R[ \\t]+(?=\\S)", " ");
        for (String entry : text.lines().filter(line -> !line.isBlank()).toList()) {
            try {
                add(file, entry.strip().replaceAll("\\s+", " "));
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw new IllegalArgumentException(file.getFileName() + ": " + e.getMessage() + ", in: " + entry, e);
            }
        }
    }

    private void add(Path file, String entry) throws IOException {
        String[] fields = entry.split(" ", 4);
        switch (fields[0]) {
            case "include" -> read(file.resolveSibling(fields[1]));
            case "import" -> imports.put(fields[1].substring(fields[1].lastIndexOf('.') + 1), fields[1]);
            case "library" -> {
                title = fields[1];
                resultPrefix = fields[2];
                javaPackage = fields[3];
            }
            case "release" ->
                releases.add(new Release(
                        fields[1],
                        Stream.of(fields[2].split("\\.", 3))
                                .map(Integer::valueOf)
                                .toList(),
                        Optional.of(fields[3]).filter(version -> !version.equals("-"))));
            case "result" -> results.add(new ApiTable.Result(Integer.parseInt(fields[1]), fields[2], fields[3]));
            case "renumber" ->
                renumberings.put(
                        Integer.valueOf(fields[1]), List.of(after(entry, 2).split(" ", -1)));
            case "on" -> causes.put(Cause.valueOf(fields[1].toUpperCase(Locale.ROOT)), resultPrefix + fields[2]);
            case "type" -> types.put(after(entry, 2), Passing.named(fields[1]));
            case "handle" -> {
                types.put(fields[1], Passing.I64);
                handles.put(fields[1], new LibraryFunction.Handle(qualified(fields[2]), fields[3]));
            }
            case "family" -> families.define(fields[1], after(entry, 2));
            case "export" -> export(after(entry, 1), Optional.empty());
            case "returns" -> export(after(entry, 2), Optional.of(Passing.named(fields[1])));
            default -> throw new IllegalArgumentException("unknown entry " + fields[0]);
        }
    }

    private static String after(String entry, int fields) {
        return entry.split(" ", fields + 1)[fields];
    }

    private void export(String declaration, Optional<Passing> value) {
        String[] fields = declaration.split(" ", 3);
        for (Families.Member member : families.expand(fields[0])) {
            String symbol = member.spelling();
            if (!exports.containsKey(symbol) || !implemented.add(symbol)) {
                throw new IllegalArgumentException(symbol + " is there twice, or not in " + name + ".exports");
            }
            if (!fields[1].equals("shim")) {
                boolean namesMethod = Character.isLowerCase(fields[1].charAt(fields[1].lastIndexOf('.') + 1));
                functions.add(new LibraryFunction(
                        functions.size(),
                        symbol,
                        value,
                        qualified(fields[1]) + (namesMethod ? "" : "." + ApiFunction.nameOf(symbol)),
                        member.constants().stream().map(this::qualified).toList(),
                        parameters(symbol, fields[2])));
            }
        }
    }

    /** Literals and whole names stay as they are. */
    private String qualified(String java) {
        String first = java.split("\\.", 2)[0];
        if (imports.containsKey(first)) {
            return imports.get(first) + java.substring(first.length());
        }
        boolean relative = java.matches("([a-z]\\w*\\.)*[A-Z].*") && !java.matches("(dev\\.heddle|java)\\..*");
        return relative ? javaPackage + "." + java : java;
    }

    private List<LibraryFunction.Parameter> parameters(String symbol, String list) {
        String inside = list.substring(1, list.length() - 1).strip();
        return inside.isEmpty() || inside.equals("void")
                ? List.of()
                : Stream.of(inside.split(",", -1))
                        .map(declaration -> parameter(symbol, declaration.strip()))
                        .toList();
    }

    private LibraryFunction.Parameter parameter(String symbol, String declaration) {
        String plain = declaration.replaceFirst("(\\w+) ?\\[\\w*]$", "*$1");
        int end = Math.max(plain.lastIndexOf('*'), plain.lastIndexOf(' ')) + 1;
        String parameter = plain.substring(end);
        if (plain.contains("*")) {
            return new LibraryFunction.Parameter(
                    plain.substring(0, end).strip(), parameter, Passing.POINTER, Optional.empty());
        }
        String type = plain.substring(0, end).replace("const ", "").strip();
        if (type.equals("index")) {
            return symbol.endsWith("_64")
                    ? new LibraryFunction.Parameter("int64_t", parameter, Passing.I64, Optional.empty())
                    : new LibraryFunction.Parameter("int", parameter, Passing.WIDENED, Optional.empty());
        }
        Passing passing = types.get(type);
        if (passing == null) {
            throw new IllegalArgumentException("no type entry for " + declaration);
        }
        return new LibraryFunction.Parameter(type, parameter, passing, Optional.ofNullable(handles.get(type)));
    }

    /** The name of its file and its service. */
    String name() {
        return name;
    }

    String title() {
        return title;
    }

    String resultPrefix() {
        return resultPrefix;
    }

    Map<String, Passing> types() {
        return types;
    }

    String javaPackage() {
        return javaPackage;
    }

    List<Release> releases() {
        return releases;
    }

    List<ApiTable.Result> results() {
        return results;
    }

    /** The statuses that a release numbers otherwise, each as {@code CODE=ITS_CODE}. */
    List<String> renumbered(Release release) {
        return renumberings.getOrDefault(release.major(), List.of());
    }

    /** The C name of the result for a cause. */
    String resultOn(Cause cause) {
        return Objects.requireNonNull(causes.get(cause));
    }

    List<LibraryFunction> functions() {
        return functions;
    }

    /** The exports that the bundle or the shim implements, or else the others. */
    List<String> symbols(boolean areImplemented) {
        return exports.keySet().stream()
                .filter(symbol -> implemented.contains(symbol) == areImplemented)
                .toList();
    }

    /** The exports of other releases alone. */
    List<String> absentFrom(Release release) {
        return exports.entrySet().stream()
                .filter(export ->
                        !export.getValue().isEmpty() && !export.getValue().contains(release.major()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
