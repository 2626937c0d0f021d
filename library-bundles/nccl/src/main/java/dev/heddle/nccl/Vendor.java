package dev.heddle.nccl;

import dev.heddle.api.Host;
import dev.heddle.api.backend.QueueAccess;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.nccl.CollectiveProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A group of calls to the vendor's library, if the backend has one. It starts with the first of them. */
final class Vendor implements AutoCloseable {
    /** {@code cudaStreamPerThread}, which does not wait for the program's other streams as the default one does. */
    private static final long QUIET_STREAM = 2;

    private final Host host;
    private @Nullable CollectiveProvider started;

    Vendor(Host host) {
        this.host = host;
    }

    /** The name of the queue's backend, if that has a provider. */
    static Optional<String> serving(Host host, WorkQueue queue) {
        List<String> found = new ArrayList<>(1);
        queue.queue().withAccess(access -> {
            if (access instanceof QueueAccess.Vendor vendor) {
                found.add(vendor.backend());
            }
        });
        return found.stream().findFirst().filter(host.names(CollectiveProvider.class)::contains);
    }

    /** Likewise for the device of a call. */
    static Optional<String> serving(LibraryCall call) {
        List<String> found = new ArrayList<>(1);
        call.submit(QUIET_STREAM, queue -> serving(call.host(), queue).ifPresent(found::add));
        return found.stream().findFirst();
    }

    static CollectiveProvider provider(Host host, String backend) {
        return host.service(CollectiveProvider.class, backend);
    }

    CollectiveProvider inGroup(String backend) {
        if (started == null) {
            CollectiveProvider provider = provider(host, backend);
            provider.startGroup();
            started = provider;
        }
        return started;
    }

    /** Adds a call that needs a device to be current. */
    void onDevice(LibraryCall call, String backend, Consumer<CollectiveProvider> action) {
        call.submit(QUIET_STREAM, queue -> queue.onNativeQueue(_ -> action.accept(inGroup(backend))));
    }

    /** May wait for other ranks. It may be repeated. */
    @Override
    public void close() {
        CollectiveProvider provider = started;
        started = null;
        if (provider != null) {
            provider.endGroup();
        }
    }
}
