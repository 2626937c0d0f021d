package dev.heddle.cpu;

/** When a kernel gets code for one block shape. */
enum Specialising {
    /** For its first shapes, as a draft if it is long, and for any shape that proves hot. */
    AUTO,

    ALWAYS,
    NEVER
}
