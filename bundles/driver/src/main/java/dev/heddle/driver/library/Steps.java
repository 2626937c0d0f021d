package dev.heddle.driver.library;

import dev.heddle.api.Dim3;
import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.Launch;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.backend.QueueAccess;
import dev.heddle.api.backend.Region;
import dev.heddle.api.frontend.Signature;
import dev.heddle.api.library.Operands;
import dev.heddle.api.library.PtxKernel;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.launch.KernelLaunch;
import dev.heddle.driver.module.DeviceFunction;
import dev.heddle.driver.stream.Channel;
import dev.heddle.driver.stream.Stream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Puts the steps of one piece of work on a stream. */
final class Steps implements WorkQueue {
    private final Stream stream;
    private final Driver driver;
    private final QueueAccess access;
    private final Scratch scratch;
    private final ProviderCache cache;

    Steps(Stream stream, QueueAccess access, Scratch scratch, ProviderCache cache) {
        this.stream = stream;
        this.driver = stream.context().driver();
        this.access = access;
        this.scratch = scratch;
        this.cache = cache;
    }

    static KernelLaunch launchOf(
            Context context, PtxKernel kernel, Dim3 grid, Dim3 block, int sharedBytes, long... values) {
        DeviceFunction function = context.driver().libraries().kernels().function(context, kernel);
        List<Signature.Parameter> parameters = function.signature().parameters();
        if (parameters.size() != values.length) {
            throw new IllegalArgumentException(kernel.name() + " takes " + parameters.size() + " arguments");
        }
        byte[] arguments = function.prepared().blank().clone();
        for (int i = 0; i < values.length; i++) {
            Signature.Parameter parameter = parameters.get(i);
            for (int place = 0; place < parameter.bytes(); place++) {
                arguments[parameter.offset() + place] = (byte) (values[i] >>> (Byte.SIZE * place));
            }
        }
        return new KernelLaunch(function, new Launch(grid, block, sharedBytes, arguments, false));
    }

    @Override
    public <P> P provider(Class<P> type) {
        P provider = driver.libraries().provider(type, access);
        cache.noteProvider(type, provider);
        return provider;
    }

    @Override
    public Queue queue() {
        return stream.queue();
    }

    @Override
    public Device device() {
        return stream.context().device().backend();
    }

    @Override
    public long scratch(long bytes) {
        return scratch.take(bytes);
    }

    @Override
    public long upload(MemorySegment bytes) {
        long address = scratch.take(bytes.byteSize());
        for (long done = 0; done < bytes.byteSize(); done += Channel.MOST_STAGED_BYTES) {
            long piece = Math.min(bytes.byteSize() - done, Channel.MOST_STAGED_BYTES);
            stream.channel().copyStaged(Region.device(address + done), bytes.asSlice(done, piece));
        }
        return address;
    }

    @Override
    public void launch(PtxKernel kernel, Dim3 grid, Dim3 block, int dynamicSharedBytes, long... arguments) {
        if (grid.count() != 0) {
            launchOf(stream.context(), kernel, grid, block, dynamicSharedBytes, arguments)
                    .enqueue(stream);
        }
    }

    @Override
    public void onHost(HostCode code) {
        onHost(1, (operands, _) -> code.run(operands));
    }

    @Override
    public void onHost(long parts, HostPart code) {
        if (parts <= 0) {
            return;
        }
        switch (access) {
            case QueueAccess.Direct direct -> {
                Operands operands = new DirectOperands(driver);
                direct.compute(parts, part -> runAsKernel(code, operands, part));
            }
            case QueueAccess.Vendor vendor -> {
                driver.reportOnce("library calls that the " + vendor.backend()
                        + " backend has no provider for run on the CPU, on copies of their data, which is slow");
                runOnCopies(parts, code);
            }
        }
    }

    /**
     * The caller waits. Copies from a callback in the stream could deadlock with any other thread that has the vendor's
     * runtime wait for the device.
     */
    private void runOnCopies(long parts, HostPart code) {
        queue().synchronize();
        try (StagedOperands operands = new StagedOperands(driver, queue())) {
            for (long part = 0; part < parts; part++) {
                runAsKernel(code, operands, part);
            }
            operands.writeBack();
        }
    }

    /** Only a fault stops a queue for good, and nobody is there to catch anything else. */
    private void runAsKernel(HostPart code, Operands operands, long part) {
        try {
            code.run(operands, part);
        } catch (RuntimeException | Error failure) {
            if (failure instanceof HeddleException known && known.status().isFault()) {
                throw known;
            }
            String message = "a library call failed as it ran: " + failure;
            driver.reportOnce(message);
            throw new HeddleException(Status.LAUNCH_FAILED, message, failure);
        }
    }

    @Override
    public void onNativeQueue(LongConsumer action) {
        ((QueueAccess.Vendor) access).useStream(action);
    }

    @Override
    public <T extends AutoCloseable> T cached(Object key, Class<T> type, Supplier<T> maker) {
        return cache.get(key, type, maker);
    }
}
