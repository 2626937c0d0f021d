package dev.heddle.shim;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * An API, read from a text file with one entry on each line. Lines that start with {@code #} are comments.
 *
 * <pre>
 * api RESULT_PREFIX JAVA_PACKAGE
 * result CODE NAME DESCRIPTION
 * type PASSING C_TYPE
 * variable SYMBOL BYTES
 * export SYMBOL VERSION SUFFIX:VERSION IMPLEMENTATION (PARAMETERS)
 * internal SYMBOL - - IMPLEMENTATION (PARAMETERS)
 * </pre>
 *
 * <p>An export's second and third fields say from which version a lookup finds it and its per-thread variant, or are
 * {@code -}. The implementation is {@code -} for none, {@code shim}, {@code package.Class} for the static method named
 * like the symbol without its {@code _v2}, or {@code package.Class.method}. Every parameter that is not a pointer needs
 * an earlier {@code type} line.
 */
final class ApiTable {
    record Result(int code, String name, String description) {}

    record Variable(String symbol, int bytes) {}

    private static final String NONE = "-";

    private final Map<String, Passing> types = new HashMap<>();
    private final List<Result> results = new ArrayList<>();
    private final List<Variable> variables = new ArrayList<>();
    private final List<ApiFunction> functions = new ArrayList<>();
    private String resultPrefix = "";
    private String javaPackage = "";

    ApiTable(List<String> lines) {
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1).strip();
            try {
                if (!line.isEmpty() && !line.startsWith("#")) {
                    add(line);
                }
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw new IllegalArgumentException("line " + number + " of the API table: " + e.getMessage(), e);
            }
        }
    }

    private void add(String line) {
        String[] fields = line.split(" ", 6);
        switch (fields[0]) {
            case "api" -> {
                resultPrefix = fields[1];
                javaPackage = fields[2];
            }
            case "result" -> results.add(new Result(Integer.parseInt(fields[1]), fields[2], line.split(" ", 4)[3]));
            case "type" -> types.put(line.split(" ", 3)[2], Passing.named(fields[1]));
            case "variable" -> variables.add(new Variable(fields[1], Integer.parseInt(fields[2])));
            case "export", "internal" -> functions.add(function(fields));
            default -> throw new IllegalArgumentException("unknown entry " + fields[0]);
        }
    }

    private ApiFunction function(String[] fields) {
        String symbol = fields[1];
        String parameters = fields[5].substring(1, fields[5].length() - 1);
        return new ApiFunction(
                functions.size(),
                fields[0].equals("export"),
                symbol,
                fields[2].equals(NONE) ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(fields[2])),
                variant(symbol, fields[3]),
                implementation(symbol, fields[4]),
                parameters.isEmpty()
                        ? List.of()
                        : Stream.of(parameters.split(", ", -1))
                                .map(this::parameter)
                                .toList());
    }

    private static Optional<ApiFunction.Variant> variant(String symbol, String field) {
        if (field.equals(NONE)) {
            return Optional.empty();
        }
        String[] parts = field.split(":", 2);
        return Optional.of(new ApiFunction.Variant(symbol + "_" + parts[0], Integer.parseInt(parts[1])));
    }

    private static ApiFunction.Implementation implementation(String symbol, String field) {
        if (field.equals(NONE)) {
            return new ApiFunction.Missing();
        }
        if (field.equals("shim")) {
            return new ApiFunction.InShim();
        }
        int lastDot = field.lastIndexOf('.');
        return Character.isUpperCase(field.charAt(lastDot + 1))
                ? new ApiFunction.InJava(field, ApiFunction.nameOf(symbol))
                : new ApiFunction.InJava(field.substring(0, lastDot), field.substring(lastDot + 1));
    }

    private ApiFunction.Parameter parameter(String declaration) {
        if (declaration.contains("*")) {
            int end = declaration.lastIndexOf('*') + 1;
            return new ApiFunction.Parameter(
                    declaration.substring(0, end), declaration.substring(end), Passing.POINTER);
        }
        int space = declaration.lastIndexOf(' ');
        Passing passing = types.get(declaration.substring(0, space));
        if (passing == null) {
            throw new IllegalArgumentException("no type line for " + declaration);
        }
        return new ApiFunction.Parameter(declaration.substring(0, space), declaration.substring(space + 1), passing);
    }

    /** What the names of failures start with. */
    String resultPrefix() {
        return resultPrefix;
    }

    Map<String, Passing> types() {
        return types;
    }

    String javaPackage() {
        return javaPackage;
    }

    List<Result> results() {
        return results;
    }

    List<Variable> variables() {
        return variables;
    }

    List<ApiFunction> functions() {
        return functions;
    }
}
