package dev.heddle.driver.launch;

import static dev.heddle.driver.call.Checks.require;

import dev.heddle.api.Dim3;
import dev.heddle.api.backend.Launch;
import dev.heddle.api.backend.LoadedKernel;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.device.Limits;
import dev.heddle.driver.module.DeviceFunction;
import dev.heddle.driver.stream.Operation;
import dev.heddle.driver.stream.Stream;
import dev.heddle.driver.trace.Trace;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A checked launch of a function. */
public record KernelLaunch(DeviceFunction function, Launch launch) implements Operation {
    private static final AtomicLong NUMBERS = new AtomicLong();

    public KernelLaunch {
        Dim3 grid = launch.grid();
        Dim3 block = launch.block();
        require(grid.x() > 0
                && grid.y() > 0
                && grid.z() > 0
                && grid.y() <= Limits.GRID_HEIGHT
                && grid.z() <= Limits.GRID_HEIGHT);
        checkBlock(block);
        Dim3 required = function.signature().requiredBlock();
        require(block.count() <= function.maxThreads() && (required == null || required.equals(block)));
        require(launch.dynamicSharedBytes() >= 0 && launch.dynamicSharedBytes() <= function.maxDynamicSharedBytes());
        if (launch.cooperative()) {
            long resident = Occupancy.residentBlocks(function, (int) block.count(), launch.dynamicSharedBytes());
            int multiprocessors = function.context().device().properties().multiprocessors();
            require(grid.count() <= resident * multiprocessors, Result.COOPERATIVE_LAUNCH_TOO_LARGE);
            Occupancy.promise(function, (int) block.count(), launch.dynamicSharedBytes(), grid.count());
        }
    }

    static void checkBlock(Dim3 block) {
        require(block.x() > 0 && block.y() > 0 && block.z() > 0 && block.z() <= Limits.BLOCK_DEPTH);
        require((long) block.x() * block.y() <= Limits.BLOCK_THREADS && block.count() <= Limits.BLOCK_THREADS);
    }

    public KernelLaunch withCooperation(boolean cooperative) {
        return new KernelLaunch(
                function,
                new Launch(
                        launch.grid(), launch.block(), launch.dynamicSharedBytes(), launch.arguments(), cooperative));
    }

    @Override
    public void enqueue(Stream stream) {
        DeviceFunction.Prepared prepared = function.prepared();
        Context context = function.context();
        if (!stream.context().equals(context)) {
            context.streams().runFor(stream, this);
            return;
        }
        if (prepared.printBuffer() != null) {
            prepared.printBuffer().expectOutput(stream);
        }
        Launch bound = launch;
        if (launch.cooperative() && prepared.workspaceOffset() >= 0) {
            bound = with(bound, prepared.workspaceOffset(), stream.channel().gridWorkspace());
        }
        if (prepared.numberOffset() >= 0) {
            bound = with(bound, prepared.numberOffset(), NUMBERS.incrementAndGet());
        }
        launch(stream, prepared.code(), bound, context.driver().trace());
    }

    private void launch(Stream stream, LoadedKernel code, Launch bound, @Nullable Trace trace) {
        Statistics statistics = stream.context().driver().statistics();
        if (trace != null) {
            trace.kernel(stream, function, bound, () -> launch(stream, code, bound, null));
        } else if (statistics == null) {
            stream.queue().launch(code, bound);
        } else {
            statistics.launch(function, stream, code, bound);
        }
    }

    private static Launch with(Launch launch, int offset, long binding) {
        ByteBuffer arguments = ByteBuffer.wrap(launch.arguments().clone()).order(ByteOrder.LITTLE_ENDIAN);
        arguments.putLong(offset, binding);
        return new Launch(
                launch.grid(), launch.block(), launch.dynamicSharedBytes(), arguments.array(), launch.cooperative());
    }

    /** Submits it, and waits for it if {@code CUDA_LAUNCH_BLOCKING} says so. */
    public void submit(Stream stream) {
        stream.submit(this);
        if (stream.context().driver().launchesBlock() && stream.capturing() == null) {
            stream.synchronize();
        }
    }
}
