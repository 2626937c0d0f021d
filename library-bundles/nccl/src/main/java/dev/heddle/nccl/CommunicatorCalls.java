package dev.heddle.nccl;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.nccl.Element;
import dev.heddle.api.library.nccl.Reduction;
import dev.heddle.api.os.NativeMemory;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** The calls that look at a communicator, add to it or end it. */
final class CommunicatorCalls {
    private static final int SCALAR_ON_DEVICE = 0;
    private static final int SCALAR_ON_HOST = 1;

    /** A communicator takes no other's reductions for its own. */
    private static final AtomicInteger NEXT_REDUCTION = new AtomicInteger(Reduction.BuiltIn.values().length);

    private CommunicatorCalls() {}

    static void finish(LibraryCall call, Communicator communicator) {
        Group.afterwards(call, ending -> communicator.finish(ending.host()));
    }

    static void destroy(LibraryCall call, long handle) {
        find(call, handle).ifPresent(found -> Group.afterwards(call, ending -> found.end(ending, false)));
    }

    static void abort(LibraryCall call, long handle) {
        find(call, handle).ifPresent(communicator -> communicator.end(call, true));
    }

    private static Optional<Communicator> find(LibraryCall call, long handle) {
        Communicator found = call.find(handle, Communicator.class);
        Checks.argument(found != null || handle == 0, "there is no such communicator");
        return Optional.ofNullable(found);
    }

    static void asyncError(LibraryCall call, Communicator communicator, long error) {
        NativeMemory.putInt(Checks.pointer(error), communicator.asyncError(call.host()));
    }

    static void count(LibraryCall call, Communicator communicator, long count) {
        NativeMemory.putInt(Checks.pointer(count), communicator.size);
    }

    static void device(LibraryCall call, Communicator communicator, long device) {
        NativeMemory.putInt(Checks.pointer(device), communicator.seat.device());
    }

    static void rank(LibraryCall call, Communicator communicator, long rank) {
        NativeMemory.putInt(Checks.pointer(rank), communicator.rank);
    }

    /** Registering is only a hint, so the handle is all that comes of it. */
    static void register(LibraryCall call, Communicator communicator, long buffer, long bytes, long handle) {
        Checks.pointer(handle);
        Object registration = new Object();
        communicator.registrations.add(registration);
        NativeMemory.putLong(handle, call.publish(registration));
    }

    static void deregister(LibraryCall call, Communicator communicator, long handle) {
        if (handle != 0) {
            Object registration = call.find(handle, Object.class);
            if (registration == null || !communicator.registrations.remove(registration)) {
                throw Checks.failure(Result.InvalidUsage, "the communicator has no such registration");
            }
            call.withdraw(registration);
        }
    }

    static void createScaledSum(
            LibraryCall call, long result, long scalar, int type, int residence, Communicator communicator) {
        Element element = Collectives.element(type);
        Checks.pointer(result);
        Checks.pointer(scalar);
        Checks.argument(residence == SCALAR_ON_DEVICE || residence == SCALAR_ON_HOST, "there is no such residence");
        long[] factor = {scalar};
        if (residence == SCALAR_ON_HOST) {
            MemorySegment.ofArray(factor).fill((byte) 0).copyFrom(NativeMemory.at(scalar, element.bytes()));
        }
        int code = NEXT_REDUCTION.getAndIncrement();
        communicator.reductions.put(code, new Reduction.ScaledSum(element, factor[0], residence == SCALAR_ON_DEVICE));
        NativeMemory.putInt(result, code);
    }

    static void destroyReduction(LibraryCall call, int code, Communicator communicator) {
        Checks.argument(communicator.reductions.remove(code) != null, "the communicator has made no such reduction");
    }

    static void allocate(LibraryCall call, long result, long bytes) {
        NativeMemory.putLong(Checks.pointer(result), call.allocate(bytes));
    }

    static void free(LibraryCall call, long address) {
        call.free(address);
    }
}
