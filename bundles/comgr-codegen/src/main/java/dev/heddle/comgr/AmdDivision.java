package dev.heddle.comgr;

import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Type;
import dev.heddle.gpucodegen.InlineAssembly;
import dev.heddle.gpucodegen.Values;
import dev.heddle.gpucodegen.Words;
import dev.heddle.ir.analysis.Shapes;
import dev.heddle.ir.llvm.Arithmetic;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.Operand;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Integer division by a variable, which LLVM expands to a long run of instructions. */
record AmdDivision(LlvmFunction code, Values values, Set<Instruction> uniformLongDivisions) {
    /** The 64-bit divisions whose result is the same in all lanes of a wave. Needs what {@link Shapes} needs. */
    static Set<Instruction> findUniformLongOnes(Routine routine) {
        List<Instruction> divisions = routine.instructions().stream()
                .filter(each -> each.type() == Type.B64 && isByVariable(each))
                .toList();
        return divisions.isEmpty()
                ? Set.of()
                : divisions.stream().filter(Shapes.ofPairs(routine)::isUniform).collect(Collectors.toSet());
    }

    private static boolean isByVariable(Instruction instruction) {
        return switch (instruction.op()) {
            case DIV_U, DIV_S, REM_U, REM_S -> !(instruction.operand(1) instanceof Constant);
            default -> false;
        };
    }

    /** Null where the ordinary form serves. */
    @Nullable
    Operand write(Instruction division) {
        if (uniformLongDivisions.contains(division)) {
            return onVectorUnit(division);
        }
        boolean isUnsigned = division.op() == Op.DIV_U || division.op() == Op.REM_U;
        return isUnsigned && isByVariable(division) && mayHaveLeadingOnes(division) ? atFullWidth(division) : null;
    }

    /**
     * The expansion starts with a reciprocal, which only the vector unit has. Left to itself, LLVM weighs each way from
     * there back to the scalar unit against every other, which can be a quarter of its time for a kernel.
     */
    private Operand onVectorUnit(Instruction division) {
        Operand divisor = values.integer(division.operand(1));
        Operand result = divide(division, InlineAssembly.pure(code, divisor.type(), "", "=v,0", divisor));
        return Words.each(code, result, word -> code.call(word.type(), "llvm.amdgcn.readfirstlane", word));
    }

    /**
     * The LLVM of ROCm 6 divides in fewer bits where both operands have many sign bits, even if those may be ones. Adding
     * a zero that it cannot see hides the divisor's, and keeps a uniform one uniform.
     */
    private Operand atFullWidth(Instruction division) {
        Operand divisor = values.integer(division.operand(1));
        Operand zero = InlineAssembly.pure(
                code, divisor.type(), "", "=s,0", divisor.type().zero());
        return divide(division, code.binary("add", divisor, zero));
    }

    private Operand divide(Instruction division, Operand divisor) {
        return new Arithmetic(code).apply(division, List.of(values.integer(division.operand(0)), divisor));
    }

    private static boolean mayHaveLeadingOnes(Instruction division) {
        return division.type().bits() >= Integer.SIZE
                && !division.operands().stream()
                        .allMatch(operand -> operand instanceof Instruction source && source.op() == Op.ZERO_EXTEND);
    }
}
