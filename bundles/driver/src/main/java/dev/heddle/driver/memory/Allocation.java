package dev.heddle.driver.memory;

import dev.heddle.api.os.Platform;
import dev.heddle.driver.call.CudaException;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.device.VisibleDevice;
import dev.heddle.driver.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A range of addresses that the driver knows. As it stands it is device memory that the program cannot free. */
public class Allocation {
    private final VisibleDevice device;
    private final @Nullable Context context;
    private final long address;
    private final long bytes;
    private volatile long id;
    private volatile boolean synchronous;
    private volatile boolean usedElsewhere;

    /** Memory without a context outlives all of them. */
    public Allocation(VisibleDevice device, @Nullable Context context, long address, long bytes) {
        this.device = device;
        this.context = context;
        this.address = address;
        this.bytes = bytes;
    }

    public final VisibleDevice device() {
        return device;
    }

    public final @Nullable Context context() {
        return context;
    }

    public final long address() {
        return address;
    }

    public final long bytes() {
        return bytes;
    }

    public final long end() {
        return address + bytes;
    }

    final long id() {
        return id;
    }

    final void setId(long id) {
        this.id = id;
    }

    /** Whether the program has asked for copies and fills of it to be waited for. */
    final boolean isSynchronous() {
        return synchronous;
    }

    final void setSynchronous(boolean synchronous) {
        this.synchronous = synchronous;
    }

    /** Notes that a stream copies or fills it. */
    final void noteUse(Stream stream) {
        if (!stream.context().equals(context)) {
            usedElsewhere = true;
        }
    }

    /** Whether a context other than its own has copied or filled it. */
    final boolean isUsedElsewhere() {
        return usedElsewhere;
    }

    /** Whether CUDA counts it as host memory. */
    boolean isHostMemory() {
        return false;
    }

    /** Whether the host can dereference it. */
    boolean isHostAccessible() {
        return isHostMemory();
    }

    public Platform.Access access() {
        return Platform.Access.READ_WRITE;
    }

    /** Where devices find an address of this range. */
    public long deviceAddress(long inside) {
        return inside;
    }

    /** Does {@code cuMemFree}. */
    public void free() {
        throw new CudaException(Result.INVALID_VALUE);
    }

    /** Does {@code cuMemFreeAsync}, for a stream that is not being captured and has been ordered. */
    public void freeAfter(Stream stream) {
        throw new CudaException(Result.INVALID_VALUE);
    }
}
