package dev.heddle.blas.cpu;

import static dev.heddle.api.library.blas.Parameter.ALPHA;

import dev.heddle.api.library.Operands;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Shape;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.api.os.NativeMemory;

/** Finds one operand's members in the host's memory. */
final class Access {
    private final Operands memory;
    private final Stored operand;
    private final boolean written;
    private final long runBytes;
    private final long runs;
    private final long pitch;

    Access(Operands memory, Problem problem, Parameter parameter) {
        this.memory = memory;
        operand = problem.stored(parameter);
        written = problem.routine().writes(parameter);
        Shape shape = problem.shape(parameter);
        int bytes = operand.type().bytes();
        boolean vector = parameter.kind() == Parameter.Kind.VECTOR;
        boolean unread = !written && (problem.isZero(ALPHA) || shape.count() == 0);
        runBytes = vector ? bytes : shape.rows() * bytes;
        runs = unread ? 0 : vector ? shape.rows() : shape.columns();
        pitch = Math.abs(operand.step()) * bytes;
    }

    /** Bytes from one member to the next if nothing lies between them, or else 0. */
    long denseStride() {
        boolean dense = !operand.indirect() && (runs == 1 || pitch == runBytes);
        return dense && operand.stride() * operand.type().bytes() == runs * runBytes ? runs * runBytes : 0;
    }

    /** The first of some members that have a {@link #denseStride}, which saves checking each. */
    long denseMembers(long first, long end) {
        long address = operand.address() + first * denseStride();
        long bytes = (end - first) * denseStride();
        return written ? memory.write(address, bytes) : memory.read(address, bytes);
    }

    long member(long index) {
        if (runs == 0) {
            return 0;
        }
        long address = operand.indirect()
                ? NativeMemory.getLong(memory.read(operand.address() + index * Long.BYTES, Long.BYTES))
                        + operand.offset()
                : operand.address() + index * operand.stride() * operand.type().bytes();
        return written
                ? memory.write(address, runBytes, runs, pitch)
                : memory.read(address, (runs - 1) * pitch + runBytes);
    }
}
