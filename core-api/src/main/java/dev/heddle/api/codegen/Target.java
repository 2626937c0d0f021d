package dev.heddle.api.codegen;

/**
 * All that compiled code depends on besides its kernel.
 *
 * @param generator the {@link CodeGenerator}'s name: {@code cpu}, {@code comgr} or {@code nvptx}
 * @param processor such as {@code avx512}, {@code gfx90a:xnack-} or {@code sm_90}
 * @param stackBytes each thread's room for recursion and {@code alloca}, as a program would ask for it
 * @param dispatch how the code will be launched; only {@code comgr} tells the ways apart
 * @param effort only {@code cpu} tells the two apart
 */
public record Target(
        String generator, String processor, BlockShape block, int stackBytes, Dispatch dispatch, Effort effort) {
    /** The stack that CUDA gives a thread unless the program asks for another. */
    public static final int DEFAULT_STACK_BYTES = 1024;

    /** Launches that exceed a GPU's limits take variants of their own, so that all others pay nothing for them. */
    public enum Dispatch {
        /** The grid is one native launch. */
        WHOLE,
        /**
         * The same, but the kernel does nothing if its {@linkplain GpuArguments#setHaltWord halt word} is set. This is
         * how work that is queued behind a trap is abandoned. The variants below do so too.
         */
        GUARDED,
        /** The grid is cut into boxes, with a native launch for each. See {@link GpuArguments#setPiece}. */
        PIECES,
        /**
         * As {@link #PIECES}, and global memory stands in for all shared memory, so the native launch asks for none.
         * For blocks whose native static size and dynamic size together exceed what the GPU has. See {@link
         * GpuArguments#setSharedStandIn}.
         */
        PIECES_WITH_SHARED_STAND_IN
    }

    /** How much time code is worth. */
    public enum Effort {
        /** For a first launch: {@link #DRAFT} for a long kernel, and else {@link #FULL}. */
        PROMPT,
        /** Compile time comes before all else. See {@link CpuSeat#NEEDS_DRAFT_SIZE}. */
        DRAFT,
        /** Optimised, but with calls where a long sequence would be a little faster. */
        COMPACT,
        /** The fastest code, or {@link #COMPACT} for a long kernel. */
        FULL,
        /** As {@link #PROMPT}, with each access checked. See {@link CpuChecks}. */
        CHECKED
    }

    public Target(String generator, String processor, BlockShape block, int stackBytes, Dispatch dispatch) {
        this(generator, processor, block, stackBytes, dispatch, Effort.PROMPT);
    }

    public Target(String generator, String processor, BlockShape block, int stackBytes) {
        this(generator, processor, block, stackBytes, Dispatch.WHOLE);
    }

    /** Text that differs whenever targets do. */
    public String key() {
        return generator + " " + processor + " " + block.key() + " " + stackBytes + " " + dispatch.name() + " "
                + effort.name();
    }
}
