package dev.heddle.api.library.blas;

/** The parameters of all routines, by BLAS's names. Options have cuBLAS's numbers. */
public enum Parameter {
    SIDE("LR"),
    FILL("LU"),
    /** What is applied to A, and in rank updates to B too. */
    OPERATION("NTC"),
    OPERATION_B("NTC"),
    DIAGONAL("NU"),

    M(Kind.SIZE),
    N(Kind.SIZE),
    /** Also the width of a symmetric or triangular band, and the number of right-hand sides. */
    K(Kind.SIZE),
    BELOW(Kind.SIZE),
    ABOVE(Kind.SIZE),

    A(Kind.MATRIX),
    B(Kind.MATRIX),
    C(Kind.MATRIX),
    X(Kind.VECTOR),
    Y(Kind.VECTOR),
    PACKED(Kind.ARRAY),
    PIVOTS(Kind.ARRAY),
    TAU(Kind.ARRAY),
    INFO(Kind.ARRAY),

    ALPHA(Kind.SCALAR),
    BETA(Kind.SCALAR),
    RESULT(Kind.SCALAR),
    COSINE(Kind.SCALAR),
    SINE(Kind.SCALAR),
    /** The flag and the matrix of a modified rotation. */
    ROTATION(Kind.SCALAR),
    /** The point that a rotation is to take to the first axis, and for a modified one the weights of the axes. */
    POINT_X(Kind.SCALAR),
    POINT_Y(Kind.SCALAR),
    WEIGHT_X(Kind.SCALAR),
    WEIGHT_Y(Kind.SCALAR);

    public enum Kind {
        OPTION,
        SIZE,
        /** An address and a leading dimension. */
        MATRIX,
        /** An address and an increment. */
        VECTOR,
        /** The address of consecutive elements. */
        ARRAY,
        /** Likewise, on the host or the device as the pointer mode says. */
        SCALAR
    }

    /** The values of an operation. */
    public static final int AS_IS = 0;

    public static final int TRANSPOSE = 1;
    public static final int ADJOINT = 2;

    private final Kind kind;
    private final String letters;

    Parameter(Kind kind) {
        this.kind = kind;
        this.letters = "";
    }

    Parameter(String letters) {
        this.kind = Kind.OPTION;
        this.letters = letters;
    }

    public Kind kind() {
        return kind;
    }

    /** What Fortran calls each value of an option. */
    public String letters() {
        return letters;
    }

    public boolean isOperand() {
        return kind != Kind.OPTION && kind != Kind.SIZE;
    }

    public boolean hasStep() {
        return kind == Kind.MATRIX || kind == Kind.VECTOR;
    }
}
