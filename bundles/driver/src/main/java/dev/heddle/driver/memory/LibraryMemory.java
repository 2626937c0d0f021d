package dev.heddle.driver.memory;

import dev.heddle.driver.call.Driver;
import dev.heddle.driver.context.Context;

/** Memory that a library holds in a context. */
public final class LibraryMemory extends ContextAllocation {
    private final boolean pinned;

    private LibraryMemory(Context context, long address, long bytes, boolean pinned) {
        super(context, address, bytes);
        this.pinned = pinned;
    }

    public static long allocate(Context context, long bytes, boolean pinned) {
        long size = bytes == 0 ? 1 : bytes;
        long address = pinned
                ? PinnedAllocation.allocate(context.driver(), context.device(), size)
                : context.device().allocate(size);
        return new LibraryMemory(context, address, size, pinned).publish();
    }

    /** The address may be the program's by now, if the context has ended. */
    public static void free(Driver driver, long address) {
        if (driver.memory().find(address) instanceof LibraryMemory memory && memory.address() == address) {
            memory.waitAndRelease();
        }
    }

    @Override
    boolean isHostMemory() {
        return pinned;
    }

    @Override
    void returnToBackend() {
        if (pinned) {
            device().backend().freePinned(address(), bytes());
        } else {
            device().backend().free(address(), bytes());
        }
    }
}
