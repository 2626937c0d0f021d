package dev.heddle.gpucodegen;

import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmModule;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.Arrays;
import java.util.stream.Collectors;

/** Native instructions that LLVM has no form for. */
public final class InlineAssembly {
    private InlineAssembly() {}

    /** Code whose result depends on its operands alone, so that LLVM may move, share or drop it. */
    public static Operand pure(LlvmFunction code, LlvmType result, String text, String constraints, Operand... inputs) {
        return code.compute(
                result, call(result, "asm", text, constraints, inputs) + " nounwind willreturn memory(none)");
    }

    /** Code that exchanges values between lanes and touches no memory. It stays with the threads that run it. */
    public static Operand collective(
            LlvmFunction code, LlvmType result, String text, String constraints, Operand... inputs) {
        return code.emit(
                result,
                call(result, "asm", text, constraints, inputs) + " nounwind convergent willreturn memory(none)");
    }

    /** Code that stays where it is among memory accesses, and with the threads that run it. */
    public static Operand pinned(
            LlvmFunction code, LlvmType result, String text, String constraints, Operand... inputs) {
        String clobbering = (constraints.isEmpty() ? "" : constraints + ",") + "~{memory}";
        String call = call(result, "asm sideeffect", text, clobbering, inputs) + " nounwind convergent";
        if (result.equals(LlvmType.VOID)) {
            code.statement(call);
            return result.undefined();
        }
        return code.emit(result, call);
    }

    private static String call(LlvmType result, String kind, String text, String constraints, Operand... inputs) {
        String arguments = Arrays.stream(inputs).map(Operand::toString).collect(Collectors.joining(", "));
        return "call " + result + " " + kind + " " + LlvmModule.quoted(text) + ", \"" + constraints + "\"(" + arguments
                + ")";
    }
}
