package dev.heddle.driver.launch;

import static dev.heddle.driver.call.Checks.alignUp;
import static dev.heddle.driver.call.Checks.require;
import static dev.heddle.driver.call.Out.putInt;
import static dev.heddle.driver.call.Out.putLong;

import dev.heddle.api.os.NativeFunction;
import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.Checks;
import dev.heddle.driver.device.Limits;
import dev.heddle.driver.module.DeviceFunction;
import dev.heddle.driver.swap.MovableKernel;

/** How many blocks a multiprocessor holds: the least that the reported limits and the real hardware allow. */
public final class Occupancy {
    private static final int DISABLE_CACHING_OVERRIDE = 1;
    private static final int SHARED_GRANULARITY = 128;

    private Occupancy() {}

    static int residentBlocks(DeviceFunction function, int threads, long dynamicSharedBytes) {
        if (threads > function.maxThreads()
                || dynamicSharedBytes < 0
                || dynamicSharedBytes > function.maxDynamicSharedBytes()) {
            return 0;
        }
        long sharedBytes = function.signature().staticSharedBytes() + dynamicSharedBytes + Limits.RESERVED_SHARED_BYTES;
        long byShared = Limits.MULTIPROCESSOR_SHARED_BYTES / alignUp(sharedBytes, SHARED_GRANULARITY);
        long byThreads = Limits.MULTIPROCESSOR_THREADS / alignUp(threads, Limits.WARP);
        int byHardware = function.code().residentBlocks(threads, (int) dynamicSharedBytes);
        return (int) Math.min(Math.min(byShared, byThreads), Math.min(byHardware, Limits.MULTIPROCESSOR_BLOCKS));
    }

    /** Keeps a swappable run from being moved to a device on which such a cooperative grid would not fit. */
    static void promise(DeviceFunction function, int threads, long dynamicSharedBytes, long blocks) {
        if (function.context().driver().swapper() != null && function.code() instanceof MovableKernel kernel) {
            kernel.promise(threads, (int) dynamicSharedBytes, blocks);
        }
    }

    /** For most kernels an answer is advice. One whose blocks wait for each other depends on it. */
    private static void noteAnswer(DeviceFunction function, int threads, long dynamicSharedBytes, int resident) {
        if (resident > 0 && function.signature().synchronizesGrid()) {
            long multiprocessors = function.context().device().properties().multiprocessors();
            promise(function, threads, dynamicSharedBytes, resident * multiprocessors);
        }
    }

    public static void cuOccupancyMaxActiveBlocksPerMultiprocessor(
            Caller caller, long blocks, long function, int threads, long sharedBytes) {
        cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(caller, blocks, function, threads, sharedBytes, 0);
    }

    public static void cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            Caller caller, long blocks, long handle, int threads, long sharedBytes, int flags) {
        DeviceFunction function = DeviceFunction.of(caller, handle);
        Checks.flags(flags, DISABLE_CACHING_OVERRIDE);
        require(threads > 0);
        int resident = residentBlocks(function, threads, sharedBytes);
        putInt(blocks, resident);
        noteAnswer(function, threads, sharedBytes, resident);
    }

    public static void cuOccupancyMaxPotentialBlockSize(
            Caller caller, long grid, long block, long function, long sharedBytesOf, long sharedBytes, int limit) {
        cuOccupancyMaxPotentialBlockSizeWithFlags(caller, grid, block, function, sharedBytesOf, sharedBytes, limit, 0);
    }

    /** Of the block sizes that keep the most threads resident, takes the largest. */
    public static void cuOccupancyMaxPotentialBlockSizeWithFlags(
            Caller caller,
            long grid,
            long block,
            long handle,
            long sharedBytesOf,
            long sharedBytes,
            int limit,
            int flags) {
        DeviceFunction function = DeviceFunction.of(caller, handle);
        Checks.flags(flags, DISABLE_CACHING_OVERRIDE);
        require(limit >= 0 && grid != 0 && block != 0);
        int bestThreads = 0;
        int bestBlocks = 0;
        long bestBytes = 0;
        int most = limit == 0 ? function.maxThreads() : Math.min(limit, function.maxThreads());
        for (int threads = most; threads > 0; threads = (threads - 1) & -Limits.WARP) {
            long bytes = sharedBytesOf == 0 ? sharedBytes : new NativeFunction(sharedBytesOf).call(threads);
            int blocks = residentBlocks(function, threads, bytes);
            if (blocks * threads > bestBlocks * bestThreads) {
                bestThreads = threads;
                bestBlocks = blocks;
                bestBytes = bytes;
            }
        }
        putInt(grid, bestBlocks * function.context().device().properties().multiprocessors());
        putInt(block, bestThreads);
        noteAnswer(function, bestThreads, bestBytes, bestBlocks);
    }

    public static void cuOccupancyAvailableDynamicSMemPerBlock(
            Caller caller, long out, long handle, int blocks, int threads) {
        DeviceFunction function = DeviceFunction.of(caller, handle);
        require(blocks > 0 && threads > 0 && residentBlocks(function, threads, 0) >= blocks);
        int fits = 0;
        int tooMuch = function.maxDynamicSharedBytes() + 1;
        while (tooMuch - fits > 1) {
            int middle = (fits + tooMuch) / 2;
            if (residentBlocks(function, threads, middle) >= blocks) {
                fits = middle;
            } else {
                tooMuch = middle;
            }
        }
        putLong(out, fits);
    }
}
