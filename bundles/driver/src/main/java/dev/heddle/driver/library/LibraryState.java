package dev.heddle.driver.library;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.DeviceBackend;
import dev.heddle.api.backend.QueueAccess;
import dev.heddle.api.library.LibraryApi;
import dev.heddle.api.library.Machine;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.call.Resource;
import dev.heddle.driver.device.DeviceChoice;
import dev.heddle.driver.module.OwnKernels;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the libraries have in the whole process. Thread-safe. */
public final class LibraryState {
    private static final class Published extends Resource {
        final Object object;

        Published(Object object) {
            this.object = object;
        }
    }

    private final Driver driver;
    private final OwnKernels kernels;
    private final Map<Long, String> names = new ConcurrentHashMap<>();
    private final Map<String, LibraryApi> apis = new ConcurrentHashMap<>();
    private final Map<Object, Published> published = Collections.synchronizedMap(new IdentityHashMap<>());
    private final Set<Workbench> workbenches = ConcurrentHashMap.newKeySet();
    private @Nullable String firstBackend;

    public LibraryState(Driver driver) {
        this.driver = driver;
        this.kernels = new OwnKernels(driver);
    }

    /** Closes all that providers keep with queues, which must have been drained. They make it again as they need it. */
    public void dropProviders() {
        workbenches.forEach(Workbench::dropProviders);
    }

    synchronized Machine machine() {
        if (firstBackend == null) {
            firstBackend = DeviceBackend.preferredName(driver.host());
        }
        return DeviceChoice.machine(driver, firstBackend);
    }

    Set<Workbench> workbenches() {
        return workbenches;
    }

    OwnKernels kernels() {
        return kernels;
    }

    /** The name that is at an address in a library's shim, which is never unloaded. */
    String nameAt(long address) {
        return names.computeIfAbsent(address, NativeMemory::getString);
    }

    LibraryApi api(String name) {
        LibraryApi api = apis.get(name);
        if (api == null) {
            api = service(LibraryApi.class, name);
            apis.put(name, api);
        }
        return api;
    }

    /** The backend's own provider if it has one, or else the CPU's. */
    <P> P provider(Class<P> type, QueueAccess access) {
        return access instanceof QueueAccess.Vendor vendor
                        && driver.host().names(type).contains(vendor.backend())
                ? service(type, vendor.backend())
                : service(type, "cpu");
    }

    private <S> S service(Class<S> type, String name) {
        try {
            return driver.host().service(type, name);
        } catch (HeddleException e) {
            // A program expects some things not to be found, so the user would not hear of this one.
            throw e.status() == Status.NOT_FOUND
                    ? new HeddleException(Status.NOT_SUPPORTED, String.valueOf(e.getMessage()), e)
                    : e;
        }
    }

    long publish(Object object) {
        return published
                .computeIfAbsent(object, _ -> {
                    Published entry = new Published(object);
                    driver.handles().add(entry);
                    return entry;
                })
                .handle();
    }

    <T> @Nullable T find(long handle, Class<T> type) {
        Published entry = driver.handles().find(handle, Published.class);
        return entry != null && type.isInstance(entry.object) ? type.cast(entry.object) : null;
    }

    boolean withdraw(Object object) {
        Published entry = published.remove(object);
        return entry != null && driver.handles().remove(entry);
    }
}
