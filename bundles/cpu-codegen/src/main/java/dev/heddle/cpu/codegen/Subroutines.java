package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmModule;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Code that a module holds once and calls from many places. LLVM's time grows faster than a function's blocks, and an
 * unrolled kernel repeats the same few long sequences hundreds of times.
 */
final class Subroutines {
    /** What a subroutine does to memory. */
    enum Kind {
        READS("memory(read)"),
        WRITES(""),
        PERMUTES("memory(none)"),
        /** It touches no memory, and needs most registers. */
        COMPUTES("memory(none)");

        private final String effects;

        Kind(String effects) {
            this.effects = effects;
        }
    }

    /** Writes a subroutine's code, and gives its results. */
    interface Body {
        List<Operand> write(LlvmFunction code, List<Operand> parameters);
    }

    /** Without these, LLVM would split vectors of 512 bits, and take address 0 for unreachable code. */
    static final String COMMON_ATTRIBUTES =
            "null_pointer_is_valid \"prefer-vector-width\"=\"512\" \"min-legal-vector-width\"=\"512\"";

    private record Key(Object purpose, Kind kind, List<LlvmType> parameters) {}

    private static final String NAME = "heddle.subroutine";
    private static final int RESULT_REGISTERS = 4;

    private final LlvmModule module;
    private final CpuLevel level;
    private final int registerBits;
    private final @Nullable Assemblies assemblies;
    private final Map<Key, String> symbols = new HashMap<>();

    /** @param assemblies for a draft, whose subroutines are optimised apart from it */
    Subroutines(LlvmModule module, CpuLevel level, @Nullable Assemblies assemblies) {
        registerBits = level.registerBits();
        this.level = level;
        this.assemblies = assemblies;
        this.module = module;
    }

    /**
     * Calls a subroutine, and writes it if this is its first call.
     *
     * @param purpose with the arguments' types, determines the body
     */
    List<Operand> call(
            LlvmFunction caller,
            Object purpose,
            Kind kind,
            List<Operand> arguments,
            List<LlvmType> results,
            Body body) {
        LlvmType record = results.isEmpty()
                ? LlvmType.VOID
                : LlvmType.named(results.stream().map(LlvmType::toString).collect(Collectors.joining(", ", "{", "}")));
        Key key = new Key(purpose, kind, arguments.stream().map(Operand::type).toList());
        String symbol = symbols.get(key);
        if (symbol == null) {
            int number = symbols.size();
            symbol = "@" + NAME + number;
            symbols.put(key, symbol);
            if (assemblies == null) {
                define(module, symbol, key, record, results, body);
            } else {
                LlvmModule own = Pipeline.newModule(level);
                define(own, "@" + NAME, key, record, results, body);
                include(assemblies.of(level, own.toString()), number);
                module.line("declare dso_local " + header(symbol, key, record));
            }
        }
        Operand returned = caller.invoke(record, symbol, arguments.toArray(Operand[]::new));
        return IntStream.range(0, results.size())
                .mapToObj(i -> caller.emit(results.get(i), "extractvalue " + returned + ", " + i))
                .toList();
    }

    /**
     * A subroutine that saves the few registers it needs costs the code around a call nothing. LLVM gets that wrong for
     * an argument in a part of a register, for results that go through memory, and in a draft.
     */
    private boolean canSaveRegisters(List<LlvmType> parameters, List<LlvmType> results) {
        return assemblies == null
                && parameters.stream().allMatch(this::fillsRegisters)
                && results.stream()
                                .mapToInt(type -> Math.ceilDiv(type.bits() * type.lanes(), registerBits))
                                .sum()
                        <= RESULT_REGISTERS;
    }

    private boolean fillsRegisters(LlvmType type) {
        return type.isVector()
                ? type.bits() * type.lanes() >= registerBits
                : type.equals(LlvmType.POINTER) || type.equals(LlvmType.I64);
    }

    /** The number keeps its name and its labels apart from others. */
    private void include(String assembly, int number) {
        module.line("module asm "
                + LlvmModule.quoted(assembly.replace(NAME, NAME + number).replace(".L", ".L" + number + "_")));
    }

    private static List<Operand> parameters(Key key) {
        return IntStream.range(0, key.parameters().size())
                .mapToObj(i -> new Operand(key.parameters().get(i), "%p" + i))
                .toList();
    }

    private static String header(String symbol, Key key, LlvmType record) {
        String list = parameters(key).stream().map(Operand::toString).collect(Collectors.joining(", ", "(", ")"));
        return record + " " + symbol + list + " nounwind willreturn " + key.kind().effects + " " + COMMON_ATTRIBUTES;
    }

    private void define(LlvmModule home, String symbol, Key key, LlvmType record, List<LlvmType> results, Body body) {
        boolean saves = key.kind() != Kind.COMPUTES && canSaveRegisters(key.parameters(), results);
        LlvmFunction code = home.define(
                "internal " + header(symbol, key, record) + (saves ? " \"no_caller_saved_registers\"" : ""));
        List<Operand> values = body.write(code, parameters(key));
        Operand returned = record.undefined();
        for (int i = 0; i < values.size(); i++) {
            Operand value = code.bitcast(values.get(i), results.get(i));
            returned = code.emit(record, "insertvalue " + returned + ", " + value + ", " + i);
        }
        code.statement(results.isEmpty() ? "ret void" : "ret " + returned);
    }
}
