package dev.heddle.driver.library;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.library.Operands;
import dev.heddle.api.os.Platform;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.memory.Allocation;

/** Operands that the host uses where they lie. A vendor's code could not survive a bad one, so it is caught before. */
record DirectOperands(Driver driver) implements Operands {
    static HeddleException illegal(long address, long bytes) {
        return new HeddleException(
                Status.ILLEGAL_ADDRESS,
                "a library call cannot use " + bytes + " bytes at 0x" + Long.toHexString(address));
    }

    @Override
    public long read(long address, long bytes) {
        return check(address, bytes, Platform.Access.READ);
    }

    @Override
    public long write(long address, long bytes) {
        return check(address, bytes, Platform.Access.READ_WRITE);
    }

    @Override
    public long write(long address, long rowBytes, long rows, long pitch) {
        return write(address, rows == 0 || rowBytes == 0 ? 0 : (rows - 1) * pitch + rowBytes);
    }

    private long check(long address, long bytes, Platform.Access access) {
        if (bytes != 0
                && !isAllocated(address, bytes)
                && !driver.host().platform().allows(address, bytes, access)) {
            throw illegal(address, bytes);
        }
        return address;
    }

    /** Only a short cut: the driver forgets memory as soon as its free is queued, before earlier work has run. */
    private boolean isAllocated(long address, long bytes) {
        Allocation allocation = driver.memory().find(address);
        return allocation != null
                && bytes > 0
                && bytes <= allocation.end() - address
                && allocation.access() == Platform.Access.READ_WRITE;
    }
}
