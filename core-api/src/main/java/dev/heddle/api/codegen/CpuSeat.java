package dev.heddle.api.codegen;

import dev.heddle.api.Dim3;
import dev.heddle.api.Status;

/**
 * The contract between CPU code and the backend that runs it.
 *
 * <p>A <em>seat</em> is the memory of one resident block. A kernel is the function {@code int64_t name(void *seat)},
 * which runs {@link #BLOCK_COUNT} blocks, one after the other. It returns {@link #DONE}, {@link #WAITING}, or the
 * {@link Status} code of a trap. Each warp runs on a stack of its own, so the seat holds all the state of a kernel that
 * is waiting, and any thread can resume it.
 *
 * <p>The constants below are offsets in the seat, unless they say otherwise.
 */
public final class CpuSeat {
    /** The kernel's result when its blocks have ended. */
    public static final int DONE = 0;

    /** The kernel's result when it polls memory that something outside the block must change. */
    public static final int WAITING = 1;

    /** 64 bits: the linear index of the first block to run. */
    public static final int FIRST_BLOCK = 0;

    /** 64 bits: how many blocks to run. The kernel sets it to 0; called with 0, it resumes after {@link #WAITING}. */
    public static final int BLOCK_COUNT = 8;

    /** The address of page-aligned memory for stacks and local memory, as much as {@link #NEEDS} says. */
    public static final int WARP_MEMORY = 16;

    /** The address of C's {@code timespec_get}. */
    public static final int TIME_FUNCTION = 24;

    /** Three times 32 bits. */
    public static final int GRID_EXTENT = 32;

    /** Three times 32 bits. */
    public static final int BLOCK_EXTENT = 44;

    /** 32 bits. */
    public static final int DYNAMIC_SHARED_BYTES = 56;

    /** From here to {@link #ARGUMENTS} the seat is the kernel's own. */
    public static final int PRIVATE = 64;

    public static final int ARGUMENTS = 4096;
    public static final int ARGUMENTS_END = 128 << 10;

    /** Shared memory. Beyond a page on each side it is inaccessible, so that most stray accesses fault. */
    public static final int SHARED = 1 << 20;

    public static final int SHARED_END = SHARED + (128 << 10);
    public static final int END = 2 << 20;

    /** Behind a kernel's name, the symbol of a record with the following 32-bit fields. */
    public static final String NEEDS = ".needs";

    /** In that record: the bytes of warp memory for each warp that is resident. */
    public static final int NEEDS_WARP_BYTES = 0;

    /** In that record: how many warps are resident at once, or 0 for as many as the block has. */
    public static final int NEEDS_WARPS = 4;

    /** In that record: 1 if the kernel can return {@link #WAITING}. */
    public static final int NEEDS_PATIENCE = 8;

    /** In that record: where dynamic shared memory starts, counted from {@link #SHARED}. */
    public static final int NEEDS_SHARED_BYTES = 12;

    /** In that record: 0, unless the code is a draft. Then it is the kernel's length, which the full effort grows with. */
    public static final int NEEDS_DRAFT_SIZE = 16;

    /**
     * In that record: 1 if the code takes only {@link BlockShape.WholeWarps}. At {@link Target.Effort#PROMPT}, that is
     * all that a kernel with warp collectives gets for {@link BlockShape.Any}.
     */
    public static final int NEEDS_WHOLE_WARPS = 20;

    private CpuSeat() {}

    /**
     * The most blocks along x that code for exactly this block shape may be launched with: a power of two. Within it,
     * a thread's global index is known not to be negative, so dividing it by the warp size gives a uniform value.
     */
    public static int mostBlocks(Dim3 block) {
        return Integer.highestOneBit((1 << 30) / block.x());
    }
}
