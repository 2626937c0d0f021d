package dev.heddle.api.library.blas;

/**
 * A batch of matrices as a kernel reaches them. The steps count elements, and may be 0 or negative.
 *
 * @param packed whether it is a triangle without gaps, which has no steps
 */
public record View(Stored memory, long rowStep, long columnStep, boolean conjugated, boolean packed) {
    public static View matrix(Stored memory) {
        return new View(memory, 1, memory.step(), false, false);
    }

    /** A matrix each of whose columns is the vector. As in BLAS, a negative increment starts at the highest address. */
    public static View vector(Stored memory, long length) {
        long step = memory.step();
        return new View(step < 0 ? memory.shifted((1 - length) * step) : memory, step, 0, false, false);
    }

    public static View of(Problem problem, Parameter operand) {
        Stored memory = problem.stored(operand);
        return switch (operand.kind()) {
            case MATRIX -> matrix(memory);
            case VECTOR -> vector(memory, problem.shape(operand).rows());
            default -> new View(memory, 1, 0, false, operand == Parameter.PACKED);
        };
    }

    public View after(long operation) {
        if (operation == Parameter.AS_IS) {
            return this;
        }
        boolean conjugates = operation == Parameter.ADJOINT && memory.type().isComplex();
        return new View(memory, /* rowStep= */ columnStep, /* columnStep= */ rowStep, conjugated != conjugates, packed);
    }

    /** Whether each column goes on where the one before has ended. */
    public boolean isContinuous(long rows) {
        return !packed && columnStep == rows * rowStep;
    }
}
