package dev.heddle.blas;

import static dev.heddle.api.library.blas.Parameter.ALPHA;
import static dev.heddle.api.library.blas.Parameter.K;
import static dev.heddle.api.library.blas.Parameter.POINT_X;
import static dev.heddle.api.library.blas.Parameter.RESULT;

import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Region;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.blas.compute.Solver;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Hands a checked problem to a handle's stream, and brings back the scalars that the host waits for. */
final class Submission {
    /** Room for any scalar operand. */
    private static final int SLOT_BYTES = 64;

    private Submission() {}

    static void submit(LibraryCall call, Handle handle, Problem problem) {
        submit(call, handle, problem, false);
    }

    /** @param wideIndex whether the result is an index of 64 bits, whose upper half the routine leaves alone */
    static void submit(LibraryCall call, Handle handle, Problem problem, boolean wideIndex) {
        Routine routine = problem.routine();
        boolean empty = Checks.isEmpty(problem);
        if (routine.has(RESULT) && (empty || wideIndex)) {
            Stored result = problem.stored(RESULT);
            clear(
                    call,
                    handle,
                    result.address(),
                    wideIndex ? Long.BYTES : result.type().bytes());
        }
        if (empty) {
            return;
        }
        if (handle.hasScalarsOnHost() && (routine.has(RESULT) || routine.has(POINT_X))) {
            roundTrip(call, handle, problem);
        } else {
            Problem work = withoutUnreadOperands(problem);
            call.submit(handle.stream(), queue -> Solver.run(queue, work));
        }
    }

    /** A product that is multiplied by 0 is not computed, so its operands may hold anything. */
    private static Problem withoutUnreadOperands(Problem problem) {
        return problem.routine() == Routine.GEMM && problem.isZero(ALPHA)
                ? problem.toBuilder().set(K, 0).build()
                : problem;
    }

    private static void clear(LibraryCall call, Handle handle, long address, int bytes) {
        Result.INVALID_VALUE.unless(address != 0);
        if (handle.hasScalarsOnHost()) {
            NativeMemory.at(address, bytes).fill((byte) 0);
        } else {
            call.submit(
                    handle.stream(), queue -> queue.queue().fill(Region.device(address), Extent.linear(bytes), 0, 1));
        }
    }

    /** Gives the host's scalars places on the device, so that providers see outputs only there. */
    private static void roundTrip(LibraryCall call, Handle handle, Problem problem) {
        Routine routine = problem.routine();
        List<Parameter> scalars = routine.has(RESULT) ? List.of(RESULT) : routine.operands();
        byte[] slots = new byte[SLOT_BYTES * scalars.size()];
        boolean read = !routine.has(RESULT);
        for (int i = 0; read && i < scalars.size(); i++) {
            Parameter scalar = scalars.get(i);
            NativeMemory.read(problem.stored(scalar).address(), slots, i * SLOT_BYTES, bytesOf(problem, scalar));
        }
        call.fetch(handle.stream(), slots.length, (queue, place) -> {
                    if (read) {
                        long uploaded = queue.upload(MemorySegment.ofArray(slots));
                        queue.queue().copy(Region.device(place), Region.device(uploaded), Extent.linear(slots.length));
                    }
                    Problem.Builder moved = problem.toBuilder();
                    for (int i = 0; i < scalars.size(); i++) {
                        DataType type = problem.operand(scalars.get(i)).type();
                        moved.set(scalars.get(i), Stored.strided(type, place + (long) i * SLOT_BYTES, 1, 0));
                    }
                    Solver.run(queue, moved.build());
                })
                .get(slots);
        for (int i = 0; i < scalars.size(); i++) {
            Parameter scalar = scalars.get(i);
            if (routine.writes(scalar)) {
                NativeMemory.write(problem.stored(scalar).address(), slots, i * SLOT_BYTES, bytesOf(problem, scalar));
            }
        }
    }

    private static int bytesOf(Problem problem, Parameter scalar) {
        return (int) problem.shape(scalar).count()
                * problem.operand(scalar).type().bytes();
    }
}
