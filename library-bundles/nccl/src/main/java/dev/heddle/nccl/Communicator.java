package dev.heddle.nccl;

import dev.heddle.api.Host;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.nccl.CollectiveProvider;
import dev.heddle.api.library.nccl.Operation;
import dev.heddle.api.library.nccl.Reduction;
import dev.heddle.nccl.local.Clique;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * An {@code ncclComm_t}: one rank's end of a communicator. It has the vendor's end if it was made on a backend with a
 * provider, and a {@link Clique} if all ranks are in this process, with which it outlives a swap to any other backend.
 */
final class Communicator {
    /** The vendor's communicator. */
    record Native(String backend, long handle) {
        CollectiveProvider provider(Host host) {
            return Vendor.provider(host, backend);
        }
    }

    /** A rank's device, and its word of pinned memory there. */
    record Seat(int device, long word) {
        static Seat on(LibraryCall call, int device) {
            return new Seat(device, call.onDevice(device).allocatePinned(Integer.BYTES));
        }
    }

    final int rank;
    final int size;
    final Seat seat;
    final @Nullable Native vendors;
    final @Nullable Clique clique;
    final Map<Integer, Reduction.ScaledSum> reductions = new ConcurrentHashMap<>();
    final Set<Object> registrations = ConcurrentHashMap.newKeySet();
    final AtomicInteger splits = new AtomicInteger();
    private volatile boolean ended;

    Communicator(int rank, int size, Seat seat, @Nullable Native vendors, @Nullable Clique clique) {
        this.rank = rank;
        this.size = size;
        this.seat = seat;
        this.vendors = vendors;
        this.clique = clique;
    }

    /** Returns what then makes the queue wait for the operations, unless it does already. */
    Optional<Runnable> enqueue(Host host, WorkQueue queue, List<Operation> operations, Vendor vendor) {
        if (ended) {
            throw Checks.lacking("a communicator is used after its end, perhaps by a graph");
        }
        if (vendors != null && Vendor.serving(host, queue).equals(Optional.of(vendors.backend))) {
            queue.onNativeQueue(stream -> operations.forEach(
                    operation -> vendor.inGroup(vendors.backend).enqueue(vendors.handle, operation, stream)));
            return Optional.empty();
        }
        return Optional.of(requireClique().enqueue(queue, rank, operations));
    }

    Clique requireClique() {
        if (clique == null) {
            throw Checks.lacking("a communicator that spans processes works only on the backend that made it");
        }
        return clique;
    }

    int asyncError(Host host) {
        Optional<String> failure = clique == null ? Optional.empty() : clique.failure();
        if (failure.isPresent()) {
            Checks.remember(failure.get());
            return Result.RemoteError.code();
        }
        return vendors == null ? 0 : vendors.provider(host).asyncError(vendors.handle);
    }

    void finish(Host host) {
        drain();
        if (vendors != null) {
            vendors.provider(host).finish(vendors.handle);
        }
    }

    void end(LibraryCall call, boolean abort) {
        if (!call.withdraw(this)) {
            return;
        }
        ended = true;
        if (abort && clique != null) {
            clique.fail("rank " + rank + " has aborted");
        }
        drain();
        if (vendors != null && abort) {
            vendors.provider(call.host()).abort(vendors.handle);
        } else if (vendors != null) {
            vendors.provider(call.host()).destroy(vendors.handle);
        }
        registrations.forEach(call::withdraw);
        call.free(seat.word);
    }

    private void drain() {
        try {
            if (clique != null) {
                clique.drain(rank);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Checks.failure(Result.SystemError, "the thread was interrupted");
        }
    }
}
