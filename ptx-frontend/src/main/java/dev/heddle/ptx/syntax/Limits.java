package dev.heddle.ptx.syntax;

/** The bounds past which input is refused, each far above what compilers write. */
public final class Limits {
    /** Of one PTX text or cubin, also after decompression. */
    public static final int MODULE_BYTES = 256 << 20;

    /** Of the text of one function or variable. */
    public static final int ITEM_BYTES = 64 << 20;

    /** Of all units of a linked module together. */
    public static final int LINKED_BYTES = 1 << 30;

    /** Of braces in a function, and of brackets and operators in an expression. */
    public static final int NESTING = 100;

    /** Of the registers that one {@code name<n>} declares. */
    public static final int REGISTERS = 1 << 24;

    /** Of the variables that one {@code name<n>} declares, and of the labels that it lists. */
    public static final int NAMES = 1 << 10;

    /** Of the kernels, functions, variables and aliases of one PTX text, and of the names in one function. */
    public static final int SYMBOLS = 1 << 20;

    public static final long VARIABLE_BYTES = 1L << 40;
    public static final int ALIGNMENT = 1 << 20;

    // CUDA's own.
    public static final int CONSTANT_BYTES = 64 << 10;
    public static final int STATIC_SHARED_BYTES = 48 << 10;
    public static final int LOCAL_BYTES = 512 << 10;
    public static final int PARAMETER_BYTES = 32764;

    private Limits() {}

    /** The n of {@code name<n>}. */
    static int range(String literal, int limit, int line) {
        long count = ConstantExpressions.integer(literal, line).value();
        if (count < 0 || count > limit) {
            throw PtxErrors.invalid(line, "<" + literal + "> passes the limit of " + limit + " names");
        }
        return (int) count;
    }
}
