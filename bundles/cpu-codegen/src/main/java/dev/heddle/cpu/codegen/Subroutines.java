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

    private static final int RESULT_REGISTERS = 4;

    private final LlvmModule module;
    private final int registerBits;
    private final boolean draft;
    private final Map<Key, String> symbols = new HashMap<>();

    Subroutines(LlvmModule module, CpuLevel level, boolean draft) {
        registerBits = level.includes(CpuLevel.AVX512) ? 512 : 256;
        this.draft = draft;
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
            symbol = "@.subroutine" + symbols.size();
            symbols.put(key, symbol);
            define(symbol, key, record, results, body);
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
        return !draft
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

    private void define(String symbol, Key key, LlvmType record, List<LlvmType> results, Body body) {
        List<Operand> parameters = IntStream.range(0, key.parameters().size())
                .mapToObj(i -> new Operand(key.parameters().get(i), "%p" + i))
                .toList();
        String list = parameters.stream().map(Operand::toString).collect(Collectors.joining(", ", "(", ")"));
        boolean saves = key.kind() != Kind.COMPUTES && canSaveRegisters(key.parameters(), results);
        LlvmFunction code = module.define("internal " + record + " " + symbol + list + " nounwind willreturn "
                + key.kind().effects + (saves ? " \"no_caller_saved_registers\" " : " ") + COMMON_ATTRIBUTES);
        List<Operand> values = body.write(code, parameters);
        Operand returned = record.undefined();
        for (int i = 0; i < values.size(); i++) {
            Operand value = code.bitcast(values.get(i), results.get(i));
            returned = code.emit(record, "insertvalue " + returned + ", " + value + ", " + i);
        }
        code.statement(results.isEmpty() ? "ret void" : "ret " + returned);
    }
}
