package dev.heddle.cpu;

import dev.heddle.api.Dim3;
import dev.heddle.api.backend.Launch;
import dev.heddle.api.codegen.CpuChecks;
import dev.heddle.api.codegen.CpuSeat;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.api.os.Platform;
import org.jspecify.annotations.Nullable;

/** The memory of one resident block, as {@link CpuSeat} lays it out. It belongs to one thread at a time. */
final class Seat implements AutoCloseable {
    /** How far a vector access reaches beyond its active lanes. */
    private static final int WINDOW_BYTES = 256;

    private final Platform platform;
    private final long address;
    private long warpMemory;
    private long warpMemoryBytes;
    private long launchNumber = -1;
    private @Nullable MachineCode preparedFor;

    Seat(Platform platform, long timeFunction) {
        this.platform = platform;
        address = platform.reserve(0, CpuSeat.END);
        platform.protect(address, CpuSeat.ARGUMENTS_END, Platform.Access.READ_WRITE);
        long margin = platform.pageSize();
        platform.protect(
                address + CpuSeat.SHARED - margin,
                CpuSeat.SHARED_END - CpuSeat.SHARED + 2 * margin,
                Platform.Access.READ_WRITE);
        touchShared(-WINDOW_BYTES);
        NativeMemory.putLong(address + CpuSeat.TIME_FUNCTION, timeFunction);
    }

    /** Sets the seat up for a launch, unless it still is. */
    void prepare(long number, Launch launch, MachineCode code) {
        if (number == launchNumber && code.equals(preparedFor)) {
            return;
        }
        growWarpMemory(code.warpMemoryBytes(launch.block()));
        touchShared(code.staticSharedBytes() + launch.dynamicSharedBytes() + WINDOW_BYTES);
        put(CpuSeat.GRID_EXTENT, launch.grid());
        put(CpuSeat.BLOCK_EXTENT, launch.block());
        NativeMemory.putInt(address + CpuSeat.DYNAMIC_SHARED_BYTES, launch.dynamicSharedBytes());
        NativeMemory.write(address + CpuSeat.ARGUMENTS, launch.arguments(), 0, launch.arguments().length);
        if (code.isChecked()) {
            NativeMemory.at(address + CpuChecks.RANGES, CpuSeat.ARGUMENTS - CpuChecks.RANGES)
                    .fill((byte) 0);
        }
        launchNumber = number;
        preparedFor = code;
    }

    /** Runs blocks. Says whether they are done, as opposed to waiting. */
    boolean start(MachineCode code, long firstBlock, long blocks) {
        NativeMemory.putLong(address + CpuSeat.FIRST_BLOCK, firstBlock);
        NativeMemory.putLong(address + CpuSeat.BLOCK_COUNT, blocks);
        return code.run(address);
    }

    boolean resume(MachineCode code) {
        return code.run(address);
    }

    /**
     * Makes a page next to the kernel's shared memory present. A masked access whose idle lanes reach into an absent
     * page takes hundreds of cycles, every time.
     */
    private void touchShared(int offset) {
        NativeMemory.putInt(address + Math.min(CpuSeat.SHARED + offset, CpuSeat.SHARED_END), 0);
    }

    private void put(int offset, Dim3 extent) {
        NativeMemory.putLong(address + offset, (long) extent.y() << 32 | extent.x());
        NativeMemory.putInt(address + offset + 8, extent.z());
    }

    private void growWarpMemory(long bytes) {
        if (bytes > warpMemoryBytes) {
            releaseWarpMemory();
            // One inaccessible page behind it catches an overrun of the last warp's local memory.
            warpMemory = platform.reserve(0, bytes + platform.pageSize());
            warpMemoryBytes = bytes;
            platform.protect(warpMemory, bytes, Platform.Access.READ_WRITE);
            NativeMemory.putLong(address + CpuSeat.WARP_MEMORY, warpMemory);
        }
    }

    private void releaseWarpMemory() {
        if (warpMemoryBytes > 0) {
            platform.release(warpMemory, warpMemoryBytes + platform.pageSize());
            warpMemoryBytes = 0;
        }
    }

    @Override
    public void close() {
        releaseWarpMemory();
        platform.release(address, CpuSeat.END);
    }
}
