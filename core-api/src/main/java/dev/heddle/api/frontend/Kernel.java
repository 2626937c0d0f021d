package dev.heddle.api.frontend;

import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Program;
import java.util.List;

/** An entry point of a module. */
public interface Kernel {
    String name();

    /** A hash of all that {@link #lower} reads. Needs no parsing on a warm start. */
    String fingerprint();

    /** Needs no parsing on a warm start. */
    Signature signature();

    /**
     * Parses the kernel and the functions it reaches into a fresh graph that the caller owns. Fails, with the line, if
     * they are invalid or use an instruction that Heddle lacks.
     */
    Program lower();

    /** Where the access of an {@link Instruction#line} stands, for the user: in the PTX and, if that tells, in the source. */
    default List<String> describeAccess(int line) {
        return List.of();
    }
}
