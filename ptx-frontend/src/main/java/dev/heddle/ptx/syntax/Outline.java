package dev.heddle.ptx.syntax;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.ptx.syntax.Item.Kind;
import dev.heddle.ptx.syntax.Item.Linkage;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The header and top-level items of a module, found without parsing them. */
public final class Outline {
    /** {@code .alias name, original}. */
    public record Alias(String name, String original, int line) {}

    private static final Set<String> TARGET_OPTIONS =
            Set.of("texmode_unified", "texmode_independent", "debug", "map_f64_to_f32");

    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);

    private final Scanner scanner;
    private final Header header;
    private final List<Item> items = new ArrayList<>();
    private final List<Alias> aliases = new ArrayList<>();

    public Outline(byte[] text) {
        boolean marked = Arrays.equals(text, 0, Math.min(text.length, 3), BYTE_ORDER_MARK, 0, 3);
        int end = text.length;
        while (end > 0 && text[end - 1] == 0) {
            end--;
        }
        scanner = new Scanner(text, marked ? BYTE_ORDER_MARK.length : 0, end, 1);
        if (!scanner.next().equals(".version")) {
            throw new HeddleException(
                    Status.INVALID_IMAGE, "the image is no fatbin, no cubin and no PTX, which starts with .version");
        }
        int version = Header.version(scanner.next(), scanner.line());
        expect(".target");
        header = Header.of(version, target(), scanner.line());
        while (scanner.peek() >= 0) {
            topLevel();
            checkCount(0);
        }
    }

    public Header header() {
        return header;
    }

    public List<Item> items() {
        return items;
    }

    public List<Alias> aliases() {
        return aliases;
    }

    private void checkCount(int pending) {
        if (items.size() + aliases.size() + pending > Limits.SYMBOLS) {
            throw PtxErrors.invalid(scanner.line(), "the module passes the limit of " + Limits.SYMBOLS + " names");
        }
    }

    private String target() {
        String target = "";
        do {
            String word = scanner.next();
            if (word.startsWith("sm_") || word.startsWith("compute_")) {
                target = word;
            } else if (!TARGET_OPTIONS.contains(word)) {
                throw unexpected(word, "a target");
            }
        } while (accept(','));
        return target;
    }

    private void topLevel() {
        int start = scanner.position();
        int line = scanner.line();
        String word = scanner.next();
        switch (word) {
            case ".target" -> target();
            case ".address_size" -> {
                if (!scanner.next().equals("64")) {
                    throw PtxErrors.invalid(line, "only .address_size 64 is supported; build for 64 bits");
                }
            }
            case ".file" -> skipFile();
            case ".loc", "@" -> scanner.skipLine();
            case ".pragma" -> skipPragma();
            case ".section" -> skipSection();
            case ".alias" -> {
                String name = scanner.next();
                expect(",");
                aliases.add(new Alias(name, scanner.next(), line));
                expect(";");
            }
            case ".extern" -> declaration(Linkage.EXTERN, scanner.next(), start, line);
            case ".visible" -> declaration(Linkage.VISIBLE, scanner.next(), start, line);
            case ".weak" -> declaration(Linkage.WEAK, scanner.next(), start, line);
            case ".common" -> declaration(Linkage.COMMON, scanner.next(), start, line);
            case ";" -> {}
            default -> declaration(Linkage.PRIVATE, word, start, line);
        }
    }

    private void declaration(Linkage linkage, String word, int start, int line) {
        switch (word) {
            case ".entry" -> function(Kind.KERNEL, linkage, start, line);
            case ".func" -> function(Kind.FUNCTION, linkage, start, line);
            case ".global" -> variables(Kind.GLOBAL, linkage, start, line);
            case ".const" -> variables(Kind.CONSTANT, linkage, start, line);
            case ".shared" -> variables(Kind.SHARED, linkage, start, line);
            default -> throw unexpected(word, "a kernel, a function or a variable");
        }
    }

    private void function(Kind kind, Linkage linkage, int start, int line) {
        String name = "";
        int depth = 0;
        while (scanner.peek() != '{' && scanner.peek() != ';') {
            String word = required();
            switch (word) {
                case "(" -> depth++;
                case ")" -> depth--;
                case ".pragma" -> skipPragma();
                default -> {
                    if (depth == 0 && name.isEmpty() && Scanner.isNameStart(word.charAt(0))) {
                        name = word;
                    }
                }
            }
        }
        if (name.isEmpty()) {
            throw PtxErrors.invalid(line, "the function has no name");
        }
        int body = scanner.position();
        boolean defined = !accept(';');
        boolean holdsVariables = defined && scanner.skipBraces();
        items.add(new Item(kind, linkage, name, line, start, body, scanner.position(), defined, holdsVariables));
    }

    private void variables(Kind kind, Linkage linkage, int start, int line) {
        Map<String, Boolean> initialised = new LinkedHashMap<>();
        do {
            declarator(initialised);
            checkCount(initialised.size());
        } while (accept(','));
        expect(";");
        int end = scanner.position();
        for (Map.Entry<String, Boolean> name : initialised.entrySet()) {
            items.add(new Item(kind, linkage, name.getKey(), line, start, end, end, name.getValue(), false));
        }
    }

    private void declarator(Map<String, Boolean> initialised) {
        String name = "";
        boolean hasValue = false;
        int range = 0;
        int depth = 0;
        while (scanner.peek() != ';' && (depth > 0 || scanner.peek() != ',')) {
            if (scanner.peek() == '{') {
                scanner.skipBraces();
                continue;
            }
            String word = required();
            switch (word) {
                case "(" -> depth++;
                case ")" -> depth--;
                case "=" -> hasValue = true;
                case "[" -> depth++;
                case "]" -> depth--;
                case "<" ->
                    range = hasValue || depth > 0 ? range : Limits.range(required(), Limits.NAMES, scanner.line());
                default -> {
                    if (name.isEmpty() && Scanner.isNameStart(word.charAt(0))) {
                        name = word;
                    }
                }
            }
        }
        for (String each : Declaration.names(name, range)) {
            if (each.isEmpty() || initialised.put(each, hasValue) != null) {
                throw PtxErrors.invalid(scanner.line(), "the variable needs a name of its own");
            }
        }
    }

    private void skipFile() {
        scanner.next();
        do {
            scanner.next();
        } while (scanner.peek() == '"' || accept(','));
    }

    private void skipPragma() {
        do {
            scanner.next();
        } while (accept(','));
        expect(";");
    }

    private void skipSection() {
        while (scanner.peek() != '{') {
            required();
        }
        scanner.skipBraces();
    }

    private boolean accept(char punctuation) {
        boolean present = scanner.peek() == punctuation;
        if (present) {
            scanner.next();
        }
        return present;
    }

    private void expect(String expected) {
        String word = scanner.next();
        if (!word.equals(expected)) {
            throw unexpected(word, "'" + expected + "'");
        }
    }

    private String required() {
        String word = scanner.next();
        if (word.isEmpty()) {
            throw unexpected(word, "the rest of the declaration");
        }
        return word;
    }

    private HeddleException unexpected(String word, String expected) {
        String found = word.isEmpty() ? "the end of the text" : "'" + word + "'";
        return PtxErrors.invalid(scanner.line(), "expected " + expected + ", but found " + found);
    }
}
