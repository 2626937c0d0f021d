package dev.heddle.api.library.blas;

import dev.heddle.api.library.DataType;

/** Numbers that a routine works on. */
public sealed interface Operand permits Stored, Immediate {
    DataType type();
}
