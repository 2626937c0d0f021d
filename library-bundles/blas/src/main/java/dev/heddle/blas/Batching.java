package dev.heddle.blas;

/** How a form of a routine passes a batch. Its size follows the routine's own arguments. */
enum Batching {
    NONE,
    /** Each matrix or vector is an array of pointers. */
    POINTERS,
    /** Each matrix or vector is followed by a stride. */
    STRIDED
}
