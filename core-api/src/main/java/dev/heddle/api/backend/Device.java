package dev.heddle.api.backend;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.KernelCompiler;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.frontend.Kernel;
import java.util.List;
import java.util.Optional;

/**
 * One device. Thread-safe. The driver has checked all arguments, and frees nothing that queued work still uses.
 *
 * <p>Device addresses share the process's address space, but the host must not dereference them.
 */
public interface Device {
    DeviceProperties properties();

    long freeMemory();

    /** Allocates device memory on a 512-byte boundary, or fails with {@link Status#OUT_OF_MEMORY}. */
    long allocate(long bytes);

    void free(long address, long bytes);

    /** Allocates memory that the host and all of the backend's devices reach coherently at one address. */
    long allocatePinned(long bytes);

    void freePinned(long address, long bytes);

    /** Lets devices reach a range of the program's own memory, and returns its device address. */
    long register(long hostAddress, long bytes);

    /**
     * As {@link #register}, for all of the backend's devices and at the host's own address, or fails with {@link
     * Status#NOT_SUPPORTED}. Only such memory can go along to another backend.
     */
    default void registerInPlace(long hostAddress, long bytes) {
        if (register(hostAddress, bytes) != hostAddress) {
            unregister(hostAddress);
            throw new HeddleException(
                    Status.NOT_SUPPORTED, properties().name() + " cannot reach host memory at the host's addresses");
        }
    }

    void unregister(long hostAddress);

    /** Whether kernels here can reach the memory of another device of this backend. */
    boolean canReach(Device peer);

    /** Makes that memory reachable. May be repeated. */
    void reach(Device peer);

    Optional<VirtualMemory> virtualMemory();

    /** Creates a queue that is not ordered with any other. Lower numbers are more urgent; 0 is the default. */
    Queue newQueue(int priority);

    Event newEvent(boolean timed);

    /**
     * Prepares a kernel. The backend gets its code from the {@link KernelCompiler}, at the latest in {@link
     * Queue#launch}, which then reports any failure.
     *
     * @param stackBytes as {@link Target#stackBytes}
     */
    LoadedKernel load(Kernel kernel, int stackBytes);

    /** The targets whose code, once cached, spares {@link #load}ed kernels the compiler at their first launch. */
    default List<Target> generalTargets(int stackBytes) {
        return List.of();
    }

    /**
     * Whether getting a kernel's code onto the device waits for all queued work. It then happens in {@link #load}, which
     * the driver calls where NVIDIA's would load, since at a launch that work may be waiting for the caller.
     */
    default boolean loadsEagerly() {
        return false;
    }

    /** Has every kernel's accesses checked from now on. Called before the device is first used. */
    default void checkAccesses(LiveMemory memory) {
        throw new HeddleException(Status.NOT_SUPPORTED, "--sanitize needs --backend cpu, without --control or --watch");
    }

    /** Present if the device runs programs' images itself, so that the driver must not translate them. */
    default Optional<OriginalModule.Loader> originalModules() {
        return Optional.empty();
    }
}
