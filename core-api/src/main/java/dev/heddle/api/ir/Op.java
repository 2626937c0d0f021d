package dev.heddle.api.ir;

/** The operations. Unless a comment says otherwise, operands and result have one type and there is no attribute. */
public enum Op {
    // Integers. All wrap.
    ADD,
    SUB,
    MUL,
    MUL_HIGH_U,
    MUL_HIGH_S,
    /** Division truncates. By zero, quotient and remainder are all ones. */
    DIV_U,
    DIV_S,
    REM_U,
    REM_S,
    MIN_U,
    MIN_S,
    MAX_U,
    MAX_S,
    ABS,
    AND,
    OR,
    XOR,
    /** Shifts take an unsigned amount of the same type; from the width on, all bits are shifted out. */
    SHL,
    SHR_U,
    SHR_S,
    /** (high, low, amount): the high half of {@code high:low << (amount % width)}. */
    FUNNEL_LEFT,
    /** (high, low, amount): the low half of {@code high:low >>> (amount % width)}. */
    FUNNEL_RIGHT,
    POPCOUNT,
    /** Gives the width for 0. */
    LEADING_ZEROS,
    REVERSE_BITS,
    /** (a, b, selector) in B32: PTX's {@code prmt} in its default mode. */
    PERMUTE_BYTES,
    /** (a, b, c) in B32, with {@link Attribute.Signs}: c plus the products of the four bytes of a and b. */
    DOT4,

    // Comparisons give B1.
    EQ,
    NE,
    LT_U,
    LT_S,
    LE_U,
    LE_S,
    /** (B1, if true, if false). */
    SELECT,
    ZERO_EXTEND,
    SIGN_EXTEND,
    TRUNCATE,

    // Floats, correctly rounded as their FloatMode says. Where the result is a NaN, its sign and payload are open.
    FADD,
    FSUB,
    FMUL,
    FMA,
    FDIV,
    FSQRT,
    /** To another float width. */
    FCONVERT,
    /** To a whole number of the same format. */
    FROUND,
    /** From an integer of 32 or 64 bits. */
    FROM_SIGNED,
    FROM_UNSIGNED,

    // Floats, with no attribute.
    /** To an integer of 32 or 64 bits: truncates, saturates, and gives 0 for a NaN. */
    TO_SIGNED,
    TO_UNSIGNED,
    /** Flips the sign bit. */
    FNEG,
    /** Clears the sign bit. */
    FABS,
    /** A NaN loses to a number, and -0 is below +0. */
    FMIN,
    FMAX,
    /** Turns a subnormal into the zero of its sign. */
    FLUSH,
    /** Clamps to [+0, 1], and gives +0 for a NaN. */
    SATURATE,
    /** Has a {@link FloatComparison}, and gives B1. */
    FCOMPARE,

    // PTX's approximate instructions on B32, within the ISA's bounds. Their FloatMode says only whether to flush.
    APPROX_RCP,
    APPROX_SQRT,
    APPROX_RSQRT,
    APPROX_EXP2,
    APPROX_LOG2,
    APPROX_SIN,
    APPROX_COS,
    APPROX_TANH,

    /** Part {@link Attribute.Index} of an instruction with several results, in the same block. */
    PART,

    // The thread's place, in B32. The first four take the axis as an Attribute.Index.
    THREAD_INDEX(Kind.POSITION),
    BLOCK_EXTENT(Kind.POSITION),
    BLOCK_INDEX(Kind.POSITION),
    GRID_EXTENT(Kind.POSITION),
    /** The thread's linear index in its block, modulo 32. */
    LANE(Kind.POSITION),
    DYNAMIC_SHARED_BYTES(Kind.POSITION),
    /** The B32 address of a {@link Slot} in its space. */
    ADDRESS(Kind.POSITION),
    /** (address), with a {@link Space} other than global: the B64 generic address. Global addresses are generic. */
    TO_GENERIC(Kind.POSITION),
    /** (generic address), with such a {@link Space}: the B32 address in it. */
    FROM_GENERIC(Kind.POSITION),
    /** (generic address), with such a {@link Space}: whether it lies there. */
    IN_SPACE(Kind.POSITION),

    /** A B64 counter of processor cycles. */
    CLOCK(Kind.OBSERVATION),
    /** A B64 counter of nanoseconds. */
    TIMER(Kind.OBSERVATION),
    /** The B32 set of the warp's lanes that run this together. */
    ACTIVE_LANES(Kind.OBSERVATION),
    /** (value): its value in the lowest of those lanes. */
    FIRST_LANE(Kind.OBSERVATION),
    /** The value of a {@link Variable}; any value if it was never written. */
    READ(Kind.OBSERVATION),

    /** (address), with an {@link Access}. With several elements, each is a {@link #PART}. */
    LOAD(Kind.MEMORY),
    /** (address, element...), with an {@link Access}. */
    STORE(Kind.MEMORY),
    /** (address, operand), or (address, expected, new), with an {@link Atomic}: the old value. */
    ATOMIC(Kind.MEMORY),

    // Warp collectives. The first operand is the B32 set of member lanes, which holds the lane itself. Each waits
    // until all members that have not exited reach the same operation with the same set, here or elsewhere.
    /** (members): also orders the members' memory accesses. */
    SYNC_WARP(Kind.COLLECTIVE),
    /** (members, B32 value, B32 lane below 32): that lane's value; any value if it takes no part. */
    SHUFFLE(Kind.COLLECTIVE),
    /** (members, B1): the set of members for which it is true. */
    BALLOT(Kind.COLLECTIVE),
    /** (members, B32 or B64 value): the set of members with the same value. */
    MATCH(Kind.COLLECTIVE),
    /** (members, B32 value), with {@link Attribute.Combine}: the combination of the members' values. */
    REDUCE(Kind.COLLECTIVE),
    /**
     * (members, words of A, words of B, elements of C), with a {@link MatrixProduct}: each element of {@code A * B + C}
     * is a {@link #PART}. All 32 lanes are members, and are promised to reach this very instruction.
     */
    MATRIX_PRODUCT(Kind.COLLECTIVE),

    /**
     * (B32 barrier number, B32 thread count or 0 for the whole block, B1 vote), with a {@link Barrier}. Orders memory
     * within the block. Threads that have exited count as arrived for the whole block.
     */
    BARRIER(Kind.EFFECT),
    /** With a {@link Fence}. */
    FENCE(Kind.EFFECT),
    /**
     * Lets others run, because the thread is waiting for them. The {@link Access.Scope} says who they may be. Only
     * passes add this.
     */
    YIELD(Kind.EFFECT),
    /**
     * (address, B1 whether it applies, B32 size of the space unless that is global), with {@link Attribute.Checked}: ends
     * the launch unless the access is aligned and within bounds. Only the CPU's code generator adds this.
     */
    CHECK(Kind.EFFECT),
    /** (value), with a {@link Variable}. */
    WRITE(Kind.EFFECT),
    /**
     * Calls a {@link Routine}. The operands are the local addresses of its results and parameters, which the caller
     * provides.
     */
    CALL(Kind.EFFECT),
    /** (B32 bytes), with the alignment as {@link Attribute.Index}: a local address, valid until the routine returns. */
    ALLOCA(Kind.EFFECT),
    /** A B32 mark of what {@link #ALLOCA} has given out. */
    STACK_SAVE(Kind.EFFECT),
    /** (mark). */
    STACK_RESTORE(Kind.EFFECT);

    public enum Kind {
        /** The result depends on the operands alone. */
        ARITHMETIC,
        /** The result depends on the operands and on which thread asks, but not on when. */
        POSITION,
        /** The result depends on when it is asked for, but asking changes nothing. */
        OBSERVATION,
        MEMORY,
        COLLECTIVE,
        EFFECT
    }

    private final Kind kind;

    Op() {
        this(Kind.ARITHMETIC);
    }

    Op(Kind kind) {
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    /** Whether equal instructions give equal results, wherever they stand. */
    public boolean isPure() {
        return kind == Kind.ARITHMETIC || kind == Kind.POSITION;
    }
}
