package dev.heddle.driver.swap;

import dev.heddle.api.Dim3;
import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.Launch;
import dev.heddle.api.backend.LoadedKernel;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.frontend.Kernel;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A kernel, with what the program has come to expect of it. */
public final class MovableKernel implements LoadedKernel {
    private record Block(int threads, int dynamicSharedBytes) {}

    private final MovableDevice device;
    private final Kernel kernel;
    private final int stackBytes;

    /** How many blocks the program counts on being resident at once. */
    private final Map<Block, Long> promises = new ConcurrentHashMap<>();

    /** What {@link #residentBlocks} has first answered. */
    private final Map<Block, Integer> answers = new ConcurrentHashMap<>();

    /** Null from a swap until the next use, if the kernel has never been launched. */
    private volatile @Nullable LoadedKernel code;

    /** The first launch with each shape of block. */
    private final Map<Dim3, Launch> shapes = new ConcurrentHashMap<>();

    private volatile @Nullable Dim3 lastBlock;
    private volatile int registers;

    /** Keeps the module from being unloaded while a swap compiles from it, which the program does not wait for. */
    private final Object life = new Object();

    MovableKernel(MovableDevice device, Kernel kernel, int stackBytes) {
        this.device = device;
        this.kernel = kernel;
        this.stackBytes = stackBytes;
        this.code = device.backend().load(kernel, stackBytes);
    }

    /** Notes that a cooperative grid of so many blocks must fit, on any backend that the program is moved to. */
    public void promise(int threads, int dynamicSharedBytes, long blocks) {
        promises.merge(new Block(threads, dynamicSharedBytes), blocks, Math::max);
    }

    void launch(Queue queue, Launch launch) {
        queue.launch(code(), launch);
        if (!launch.block().equals(lastBlock)) {
            lastBlock = launch.block();
            shapes.putIfAbsent(launch.block(), launch);
        }
    }

    /** Whether a swap must make sure that the kernel can run. */
    boolean isInUse() {
        return !shapes.isEmpty() || !promises.isEmpty();
    }

    /** Gets the code on another device, and tells the ledger how to free it. Returns null if the kernel is closed. */
    @Nullable
    LoadedKernel compileFor(Device next, Ledger ledger) {
        synchronized (life) {
            if (!device.kernels().contains(this)) {
                return null;
            }
            try {
                LoadedKernel made = next.load(kernel, stackBytes);
                ledger.freeOnFailure(made::close);
                shapes.values().forEach(made::prepare);
                return made;
            } catch (HeddleException e) {
                throw new HeddleException(
                        e.status(), "kernel " + kernel.name() + " cannot be loaded: " + e.getMessage(), e);
            }
        }
    }

    /** Has a swap put other code in place, or none. */
    void moveTo(Device next, @Nullable LoadedKernel made, Ledger ledger) {
        if (made != null) {
            promises.forEach((block, blocks) -> requireRoom(next, made, block, blocks));
        }
        LoadedKernel former = code;
        if (former != null) {
            ledger.freeOnSuccess(former::close);
        }
        ledger.onCommit(() -> code = made);
    }

    private void requireRoom(Device next, LoadedKernel made, Block block, long promised) {
        long room = room(next, made, block);
        if (room < promised) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    "the program counts on " + promised + " blocks of kernel " + kernel.name()
                            + " running at once, and " + next.properties().name() + " holds " + room);
        }
    }

    private static long room(Device device, LoadedKernel code, Block block) {
        return (long) code.residentBlocks(block.threads, block.dynamicSharedBytes)
                * device.properties().multiprocessors();
    }

    @Override
    public int registers() {
        if (registers == 0) {
            registers = code().registers();
        }
        return registers;
    }

    /** An answer outlasts swaps, unless the blocks wait for each other and fewer fit now, which a promise rules out. */
    @Override
    public int residentBlocks(int threads, int dynamicSharedBytes) {
        Block block = new Block(threads, dynamicSharedBytes);
        int present = presentShare(block);
        int first = Objects.requireNonNullElse(answers.putIfAbsent(block, present), present);
        return kernel.signature().synchronizesGrid() ? Math.min(first, present) : first;
    }

    /** Spreads what the present device holds over the multiprocessors that the program knows. */
    private int presentShare(Block block) {
        long room = room(device.backend(), code(), block);
        // To answer 0 would say that such a block cannot run at all.
        return Math.clamp(room / device.properties().multiprocessors(), Long.signum(room), Integer.MAX_VALUE);
    }

    private LoadedKernel code() {
        LoadedKernel loaded = code;
        return loaded != null ? loaded : load();
    }

    private synchronized LoadedKernel load() {
        LoadedKernel loaded = code;
        if (loaded == null) {
            loaded = device.backend().load(kernel, stackBytes);
            code = loaded;
        }
        return loaded;
    }

    @Override
    public void close() {
        synchronized (life) {
            LoadedKernel loaded = code;
            if (device.kernels().remove(this) && loaded != null) {
                loaded.close();
            }
        }
    }
}
