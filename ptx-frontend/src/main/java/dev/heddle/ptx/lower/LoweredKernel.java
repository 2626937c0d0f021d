package dev.heddle.ptx.lower;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.frontend.Signature;
import dev.heddle.api.ir.Program;
import dev.heddle.api.ir.Routine;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A kernel in the IR.
 *
 * @param gaps what it uses and Heddle lacks, each with a message that gives its place
 */
public record LoweredKernel(Routine routine, Signature signature, Map<String, String> gaps) {
    private static final int GAPS_SHOWN = 10;

    /** Fails if there are gaps. */
    public Program program() {
        if (!gaps.isEmpty()) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    gaps.values().stream().limit(GAPS_SHOWN).collect(Collectors.joining("\n")));
        }
        return new Program(routine, signature);
    }
}
