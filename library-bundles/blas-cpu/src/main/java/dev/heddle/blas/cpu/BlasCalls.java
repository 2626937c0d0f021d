package dev.heddle.blas.cpu;

import static dev.heddle.api.library.blas.Parameter.A;
import static dev.heddle.api.library.blas.Parameter.ALPHA;
import static dev.heddle.api.library.blas.Parameter.AS_IS;
import static dev.heddle.api.library.blas.Parameter.B;
import static dev.heddle.api.library.blas.Parameter.BETA;
import static dev.heddle.api.library.blas.Parameter.C;
import static dev.heddle.api.library.blas.Parameter.DIAGONAL;
import static dev.heddle.api.library.blas.Parameter.FILL;
import static dev.heddle.api.library.blas.Parameter.K;
import static dev.heddle.api.library.blas.Parameter.M;
import static dev.heddle.api.library.blas.Parameter.N;
import static dev.heddle.api.library.blas.Parameter.OPERATION;
import static dev.heddle.api.library.blas.Parameter.OPERATION_B;
import static dev.heddle.api.library.blas.Parameter.RESULT;
import static dev.heddle.api.library.blas.Parameter.SIDE;
import static dev.heddle.api.library.blas.Parameter.X;
import static dev.heddle.api.library.blas.Parameter.Y;

import dev.heddle.api.library.Operands;
import dev.heddle.api.library.blas.Immediate;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeMemory;
import java.util.ArrayList;
import java.util.List;

/** Runs a BLAS routine for some members of a batch, on the calling thread. Its factors are known. */
final class BlasCalls {
    private final OpenBlas library;
    private final Operands memory;

    BlasCalls(OpenBlas library, Operands memory) {
        this.library = library;
        this.memory = memory;
    }

    void run(Problem problem, long first, long end) {
        Routine routine = problem.routine();
        if (routine.has(RESULT)) {
            reduce(problem);
        } else if (routine == Routine.TRMM) {
            multiplyByTriangle(problem);
        } else if (routine == Routine.SYRKX || routine == Routine.HERKX) {
            updateTriangle(problem);
        } else {
            call(library.routine(routine, problem.type()), problem, routine.parameters(), first, end);
        }
    }

    /** The frame is made once, so that a member costs only its addresses. */
    private void call(long function, Problem problem, List<Parameter> parameters, long first, long end) {
        List<Access> accesses = new ArrayList<>(parameters.size());
        int[] positions = new int[parameters.size()];
        Frame frame = new Frame();
        for (Parameter parameter : parameters) {
            if (parameter.isOperand() && problem.operand(parameter) instanceof Stored) {
                positions[accesses.size()] = frame.size();
                accesses.add(new Access(memory, problem, parameter));
            }
            append(frame, problem, parameter, 0);
        }
        long[] strides = new long[accesses.size()];
        for (int i = 0; i < strides.length; i++) {
            strides[i] = accesses.get(i).denseStride();
        }
        for (long member = first; member < end; member++) {
            for (int i = 0; i < strides.length; i++) {
                long address = strides[i] == 0
                        ? accesses.get(i).member(member)
                        : member == first
                                ? accesses.get(i).denseMembers(first, end)
                                : frame.get(positions[i]) + strides[i];
                frame.replace(positions[i], address);
            }
            frame.call(function);
        }
    }

    static void append(Frame frame, Problem problem, Parameter parameter, long address) {
        if (parameter.kind() == Parameter.Kind.OPTION) {
            frame.letter(parameter.letters().charAt((int) problem.get(parameter)));
        } else if (parameter.kind() == Parameter.Kind.SIZE) {
            frame.integer(problem.get(parameter));
        } else if (problem.operand(parameter) instanceof Immediate known) {
            frame.scalar(known);
        } else if (parameter.hasStep()) {
            frame.address(address).integer(problem.stored(parameter).step());
        } else {
            frame.address(address);
        }
    }

    /** These are functions, where the others are subroutines. */
    private void reduce(Problem problem) {
        Routine routine = problem.routine();
        Frame frame = new Frame();
        for (Parameter parameter : routine.parameters()) {
            append(frame, problem, parameter, parameter.isOperand() ? only(problem, parameter) : 0);
        }
        long result = frame.get(frame.size() - 1);
        long function = library.routine(routine, problem.type());
        switch (problem.operand(RESULT).type()) {
            case I32 -> NativeMemory.putInt(result, (int) frame.call(function));
            case F32 -> NativeMemory.putInt(result, (int) frame.callForReal(function));
            case F64 -> NativeMemory.putLong(result, frame.callForReal(function));
            default ->
                new NativeFunction(library.address("cblas_" + routine.nameIn(problem.type()) + "_sub"))
                        .call(
                                problem.get(N),
                                frame.get(1),
                                problem.stored(X).step(),
                                frame.get(3),
                                problem.stored(Y).step(),
                                result);
        }
    }

    /** BLAS does it in place. */
    private void multiplyByTriangle(Problem problem) {
        if (!problem.stored(B).equals(problem.stored(C)) && !problem.isZero(ALPHA)) {
            // To lacpy, the letter of a diagonal that is not a unit one means the whole matrix.
            Problem whole = problem.toBuilder().set(DIAGONAL, 0).build();
            call(library.routine("lacpy", problem.type()), whole, List.of(DIAGONAL, M, N, B, C), 0, 1);
        }
        List<Parameter> inPlace = List.of(SIDE, FILL, OPERATION, DIAGONAL, M, N, ALPHA, A, C);
        call(library.routine(Routine.TRMM, problem.type()), problem, inPlace, 0, 1);
    }

    /** BLAS has it as {@code gemmt}, which takes both operations. */
    private void updateTriangle(Problem problem) {
        long second = problem.get(OPERATION) == AS_IS ? problem.routine().mirroring() : AS_IS;
        Immediate beta = ((Immediate) problem.operand(BETA)).as(problem.type());
        Problem product =
                problem.toBuilder().set(OPERATION_B, second).set(BETA, beta).build();
        List<Parameter> parameters = List.of(FILL, OPERATION, OPERATION_B, N, K, ALPHA, A, B, BETA, C);
        call(library.routine("gemmt", problem.type()), product, parameters, 0, 1);
        if (problem.routine() == Routine.HERKX) {
            long diagonal = only(problem, C);
            int bytes = problem.type().bytes();
            for (long i = 0; i < problem.get(N); i++) {
                NativeMemory.at(diagonal + i * (problem.stored(C).step() + 1) * bytes + bytes / 2, bytes / 2)
                        .fill((byte) 0);
            }
        }
    }

    private long only(Problem problem, Parameter operand) {
        return new Access(memory, problem, operand).member(0);
    }
}
