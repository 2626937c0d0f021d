package dev.heddle.ir.llvm;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A module being written. */
public final class LlvmModule {
    private final Set<String> features;
    private final StringBuilder globals = new StringBuilder();
    private final List<LlvmFunction> functions = new ArrayList<>();
    private final Map<String, String> declarations = new LinkedHashMap<>();
    private final Map<String, String> metadata = new LinkedHashMap<>();

    public LlvmModule() {
        this(Set.of());
    }

    /** For code that depends on the target's features, as LLVM names them. */
    public LlvmModule(Set<String> features) {
        this.features = features;
    }

    public boolean hasFeature(String name) {
        return features.contains(name);
    }

    /** Adds a line at module level, such as the triple or a global variable. */
    public void line(String text) {
        globals.append(text).append('\n');
    }

    /** Starts a function, given all of its header between {@code define} and the opening brace. */
    public LlvmFunction define(String header) {
        LlvmFunction function = new LlvmFunction(this, header);
        functions.add(function);
        return function;
    }

    /** The reference to a metadata node with this content, such as <code>!{i32 0, i32 32}</code>. */
    public String metadata(String node) {
        return metadata.computeIfAbsent(node, _ -> "!" + metadata.size());
    }

    /** A global's name as an operand, whatever characters it has. */
    public static String symbol(String name) {
        return "@" + quoted(name);
    }

    /** Text as a string literal. */
    public static String quoted(String text) {
        StringBuilder literal = new StringBuilder("\"");
        for (byte b : text.getBytes(StandardCharsets.UTF_8)) {
            if (b >= ' ' && b != '"' && b != '\\') {
                literal.append((char) b);
            } else {
                literal.append('\\').append(HexFormat.of().toHexDigits(b));
            }
        }
        return literal.append('"').toString();
    }

    void declare(String name, LlvmType result, Operand... arguments) {
        declarations.computeIfAbsent(
                name,
                _ -> Arrays.stream(arguments)
                        .map(argument -> argument.type().toString())
                        .collect(Collectors.joining(", ", "declare " + result + " @" + name + "(", ")")));
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(globals);
        functions.forEach(function -> function.appendTo(text));
        declarations.values().forEach(line -> text.append(line).append('\n'));
        metadata.forEach((node, name) -> text.append(name + " = " + node + "\n"));
        return text.toString();
    }
}
