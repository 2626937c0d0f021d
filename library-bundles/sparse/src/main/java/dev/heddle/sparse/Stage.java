package dev.heddle.sparse;

/** The functions of one operation that take the same arguments. Only the last needs to do more than check them. */
enum Stage {
    BUFFER_SIZE,
    PREPROCESS,
    RUN
}
