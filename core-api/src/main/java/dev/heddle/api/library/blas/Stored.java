package dev.heddle.api.library.blas;

import dev.heddle.api.library.DataType;

/**
 * An operand in device memory.
 *
 * @param address of the lowest element, or if {@code indirect} of an array of such addresses, one for each member of the
 *     batch
 * @param step the leading dimension of a matrix, or the increment of a vector
 * @param stride elements from one member of the batch to the next, unless {@code indirect}
 * @param offset bytes to add to each address in that array; 0 unless a provider has {@linkplain #shifted shifted} it
 */
public record Stored(DataType type, long address, long step, long stride, boolean indirect, long offset)
        implements Operand {
    public static Stored strided(DataType type, long address, long step, long stride) {
        return new Stored(type, address, step, stride, false, 0);
    }

    public static Stored listed(DataType type, long pointers, long step) {
        return new Stored(type, pointers, step, 0, true, 0);
    }

    /** The same batch without its first members. */
    public Stored from(long member) {
        long bytes = indirect ? Long.BYTES : stride * type.bytes();
        return new Stored(type, address + member * bytes, step, stride, indirect, offset);
    }

    /** Each member, from a later element on. */
    public Stored shifted(long elements) {
        long bytes = elements * type.bytes();
        return new Stored(
                type, indirect ? address : address + bytes, step, stride, indirect, indirect ? offset + bytes : 0);
    }
}
