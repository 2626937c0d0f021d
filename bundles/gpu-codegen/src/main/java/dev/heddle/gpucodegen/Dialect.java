package dev.heddle.gpucodegen;

import dev.heddle.api.Status;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Slot;
import dev.heddle.api.ir.Type;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import org.jspecify.annotations.Nullable;

/** What one vendor writes in its own way, in one kernel. */
public interface Dialect {
    /** Reserves a thread's memory for a slot, and gives a pointer in the local address space. */
    Operand allocate(Slot slot);

    /** Writes what a thread does before the kernel's first instruction. */
    default void enter() {}

    /** Announces that a block of the kernel begins. */
    default void beginBlock() {}

    /**
     * Writes an instruction, or gives null to leave it to {@link KernelWriter}, which knows plain arithmetic, addresses
     * and weak accesses. An instruction with several results gives a vector.
     */
    @Nullable
    Operand write(Instruction instruction);

    /** The type in which a block's parameter arrives. */
    default LlvmType carrier(Type type) {
        return LlvmType.of(type);
    }

    /** What a block uses for one of its parameters. */
    default Operand receive(Operand parameter) {
        return parameter;
    }

    /** Writes what a thread does between reporting a trap and ending. */
    void afterTrap(Status status);
}
