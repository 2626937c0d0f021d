package dev.heddle.cpu;

import dev.heddle.api.Dim3;
import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.codegen.CpuChecks;
import dev.heddle.api.codegen.CpuSeat;
import dev.heddle.api.frontend.Kernel;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.api.os.Platform;
import org.jspecify.annotations.Nullable;

/** One compiled variant of a kernel, in executable memory. */
final class MachineCode implements AutoCloseable {
    private final Platform platform;
    private final Kernel kernel;
    private final @Nullable Sanitizer sanitizer;
    private final long start;
    private final long mappedBytes;
    private final long entry;
    private final int warpBytes;
    private final int staticSharedBytes;
    private final int warps;
    private final boolean mayWait;
    private final int draftSize;
    private final boolean needsWholeWarps;

    MachineCode(Platform platform, Kernel kernel, byte[] object, @Nullable Sanitizer sanitizer) {
        this.platform = platform;
        this.kernel = kernel;
        this.sanitizer = sanitizer;
        String name = kernel.name();
        ObjectLoader loader = new ObjectLoader(object);
        byte[] image = loader.image();
        mappedBytes = Math.ceilDiv(image.length, platform.pageSize()) * platform.pageSize();
        start = platform.reserve(0, mappedBytes);
        platform.protect(start, mappedBytes, Platform.Access.READ_WRITE);
        NativeMemory.write(start, image, 0, image.length);
        platform.protect(start, mappedBytes, Platform.Access.READ_EXECUTE);
        entry = start + loader.find(name);
        long needs = start + loader.find(name + CpuSeat.NEEDS);
        warpBytes = NativeMemory.getInt(needs + CpuSeat.NEEDS_WARP_BYTES);
        staticSharedBytes = NativeMemory.getInt(needs + CpuSeat.NEEDS_SHARED_BYTES);
        warps = NativeMemory.getInt(needs + CpuSeat.NEEDS_WARPS);
        mayWait = NativeMemory.getInt(needs + CpuSeat.NEEDS_PATIENCE) != 0;
        draftSize = NativeMemory.getInt(needs + CpuSeat.NEEDS_DRAFT_SIZE);
        needsWholeWarps = NativeMemory.getInt(needs + CpuSeat.NEEDS_WHOLE_WARPS) != 0;
    }

    /** The kernel's length if this is a draft, or else 0. */
    int draftSize() {
        return draftSize;
    }

    /** For code that was compiled for any block. */
    boolean admits(Dim3 block) {
        return !needsWholeWarps || new BlockShape.WholeWarps().admits(block);
    }

    boolean isChecked() {
        return sanitizer != null;
    }

    int staticSharedBytes() {
        return staticSharedBytes;
    }

    long warpMemoryBytes(Dim3 block) {
        return warpBytes * (warps == 0 ? Math.ceilDiv(block.count(), 32) : warps);
    }

    /** Whether a block may have to wait for another block, another queue or the host. */
    boolean mayWait() {
        return mayWait;
    }

    /** Runs the kernel in a seat. Says whether it is done, as opposed to waiting, and throws if it failed. */
    boolean run(long seat) {
        long result = platform.callGuarded(entry, seat);
        while (result == CpuChecks.SUSPICIOUS && sanitizer != null) {
            sanitizer.judge(seat, kernel);
            result = platform.callGuarded(entry, seat);
        }
        if (result == CpuSeat.DONE || result == CpuSeat.WAITING) {
            return result == CpuSeat.DONE;
        }
        if (result == Platform.FAULT_ADDRESS) {
            throw new HeddleException(
                    Status.ILLEGAL_ADDRESS, "kernel " + kernel.name() + " accessed an illegal address");
        }
        Status status = result == Platform.FAULT_INSTRUCTION ? Status.ILLEGAL_INSTRUCTION : Status.of((int) result);
        throw new HeddleException(status, "kernel " + kernel.name() + " ended with " + status);
    }

    @Override
    public void close() {
        platform.release(start, mappedBytes);
    }
}
