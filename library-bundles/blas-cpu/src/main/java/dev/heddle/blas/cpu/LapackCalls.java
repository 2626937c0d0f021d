package dev.heddle.blas.cpu;

import static dev.heddle.api.library.blas.Parameter.A;
import static dev.heddle.api.library.blas.Parameter.INFO;
import static dev.heddle.api.library.blas.Parameter.K;
import static dev.heddle.api.library.blas.Parameter.N;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Operands;
import dev.heddle.api.library.blas.Immediate;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.os.NativeMemory;
import java.lang.foreign.Arena;

/** Runs a LAPACK routine for some members of a batch, on the calling thread. */
final class LapackCalls {
    /** Work arrays have room for panels of this many columns. */
    private static final int PANEL = 32;

    private final OpenBlas library;
    private final Operands memory;
    private final Problem problem;
    private final DataType type;

    LapackCalls(OpenBlas library, Operands memory, Problem problem) {
        this.library = library;
        this.memory = memory;
        this.problem = problem;
        type = problem.type();
    }

    void run(long first, long end) {
        Routine routine = problem.routine();
        boolean hasWorkArray = routine == Routine.GETRI || routine == Routine.GEQRF || routine == Routine.GELS;
        long workElements = hasWorkArray ? (problem.get(N) + problem.get(K) + 1) * PANEL : 0;
        try (Arena arena = Arena.ofConfined()) {
            long work =
                    arena.allocate(workElements * type.bytes(), type.bytes()).address();
            for (long member = first; member < end; member++) {
                int info = routine == Routine.GETRF_NPVT
                        ? factoriseInOrder(at(A, member))
                        : call(member, work, workElements);
                if (routine.has(INFO)) {
                    NativeMemory.putInt(at(INFO, member), info);
                }
            }
        }
    }

    private int call(long member, long work, long workElements) {
        Frame frame = new Frame();
        for (Parameter parameter : problem.routine().parameters()) {
            if (parameter != INFO) {
                BlasCalls.append(frame, problem, parameter, parameter.isOperand() ? at(parameter, member) : 0);
            }
        }
        if (workElements > 0) {
            frame.address(work).integer(workElements);
        }
        frame.integer(0).call(library.routine(problem.routine(), type));
        return NativeMemory.getInt(frame.get(frame.size() - 1));
    }

    /** LU without pivoting, which LAPACK lacks. Returns the number of the first zero on the diagonal, or 0. */
    private int factoriseInOrder(long matrix) {
        long step = problem.stored(A).step();
        int bytes = type.bytes();
        int info = 0;
        for (int k = 0; k < problem.get(N); k++) {
            long pivot = matrix + k * (step + 1) * bytes;
            long rest = problem.get(N) - k - 1;
            if (Immediate.read(type, pivot, 1).isZero()) {
                info = info == 0 ? k + 1 : info;
            } else if (rest > 0) {
                // A triangle of one element, solved from the right, divides the column by it.
                Frame division = new Frame()
                        .letter('R')
                        .letter('U')
                        .letter('N')
                        .letter('N')
                        .integer(rest)
                        .integer(1);
                division.scalar(Immediate.of(type, 1, 0))
                        .address(pivot)
                        .integer(step)
                        .address(pivot + bytes)
                        .integer(step);
                division.call(library.routine(Routine.TRSM, type));
                Frame update = new Frame().integer(rest).integer(rest).scalar(Immediate.of(type, -1, 0));
                update.address(pivot + bytes)
                        .integer(1)
                        .address(pivot + step * bytes)
                        .integer(step);
                update.address(pivot + (step + 1) * bytes).integer(step).call(library.routine(Routine.GER, type));
            }
        }
        return info;
    }

    private long at(Parameter operand, long member) {
        return new Access(memory, problem, operand).member(member);
    }
}
