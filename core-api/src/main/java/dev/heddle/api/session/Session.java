package dev.heddle.api.session;

import dev.heddle.api.Dim3;
import dev.heddle.api.HeddleException;
import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.frontend.Signature;
import java.lang.foreign.MemorySegment;

/**
 * A context, whose work runs in the order of the calls. Handles and addresses are the driver API's, and so are the
 * rules. Thread-safe; failures are {@link HeddleException}s.
 */
public interface Session {
    /** Device memory that a module owns. */
    record Variable(long address, long bytes) {}

    DeviceProperties properties();

    long allocate(long bytes);

    void free(long address);

    /** Copies between any two kinds of memory. The host's may be used again when this returns. */
    void copy(long to, long from, long bytes);

    void fill(long address, byte value, long bytes);

    /** Loads PTX, a fatbin or a cubin, and returns the module's handle. */
    long load(MemorySegment image);

    void unload(long module);

    Variable variable(long module, String name);

    long function(long module, String name);

    Signature signature(long function);

    /** Queues a launch whose parameters are laid out as the function's signature says. */
    void launch(long function, Dim3 grid, Dim3 block, int dynamicSharedBytes, byte[] parameters);

    void synchronize();
}
