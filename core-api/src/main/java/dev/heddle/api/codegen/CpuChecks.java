package dev.heddle.api.codegen;

import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Space;

/**
 * What {@link Target.Effort#CHECKED} adds to {@link CpuSeat}. Before an access that it cannot vouch for, the kernel
 * describes it and returns {@link #SUSPICIOUS}. If the backend resumes the kernel, the access goes ahead.
 */
public final class CpuChecks {
    /** One more result of a kernel. */
    public static final int SUSPICIOUS = 2;

    /** 64 bits: the address in its space. */
    public static final int ADDRESS = 2560;

    /** 32 bits for each {@link Fact}. */
    private static final int FACTS = ADDRESS + Long.BYTES;

    /** Ranges of global memory that may be accessed, each a 64-bit start and length. The backend fills them in. */
    public static final int RANGES = 3072;

    public static final int RANGE_BYTES = 2 * Long.BYTES;
    public static final int RANGE_COUNT = (CpuSeat.ARGUMENTS - RANGES) / RANGE_BYTES;

    public enum Fact {
        /** The {@link Op} and the {@link Space} by their ordinals. */
        OPERATION,
        SPACE,
        BYTES,
        LINE,
        /** The size of shared or local memory, or the index of the range that a global address was compared with. */
        BOUND,
        /** The thread's linear index in its block. */
        THREAD,
        BLOCK_X,
        BLOCK_Y,
        BLOCK_Z;

        @SuppressWarnings("EnumOrdinal") // The order is the layout.
        public int offset() {
            return FACTS + Integer.BYTES * ordinal();
        }
    }

    private CpuChecks() {}
}
