package dev.heddle.dnn.rocm;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.dnn.Convolution;
import dev.heddle.api.library.dnn.ConvolutionProvider;
import dev.heddle.rocm.RocmBinding;
import dev.heddle.rocm.RocmLibrary;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** Each queue has a handle of MIOpen's, and remembers the solutions of its convolutions. */
final class MiOpenProvider implements ConvolutionProvider {
    private record Handle(MiOpen miopen, long value) implements AutoCloseable {
        @Override
        public void close() {
            miopen.binding().function("miopenDestroy").call(value);
        }
    }

    private final Supplier<RocmBinding> binding;

    MiOpenProvider(Host host) {
        binding = RocmBinding.onDemand(host, RocmLibrary.MIOPEN, MiOpenProvider.class, "miopen.binding");
    }

    @Override
    public boolean takes(DataType narrowType) {
        return true;
    }

    @Override
    public void convolve(WorkQueue queue, Convolution convolution, long x, long w, long y) {
        MiOpen miopen = library();
        Handle handle = queue.cached(
                miopen,
                Handle.class,
                () -> onStream(queue, stream -> new Handle(miopen, miopen.create("miopenCreateWithStream", stream))));
        Solution solution = queue.cached(
                convolution,
                Solution.class,
                () -> onStream(queue, _ -> new Solution(miopen, handle.value, convolution)));
        long workspace = solution.workspaceBytes() == 0 ? 0 : queue.scratch(solution.workspaceBytes());
        queue.onNativeQueue(_ -> solution.run(handle.value, x, w, y, workspace));
    }

    /** Makes something while the queue's device is current. */
    private static <T> T onStream(WorkQueue queue, LongFunction<T> maker) {
        List<T> made = new ArrayList<>();
        queue.onNativeQueue(stream -> made.add(maker.apply(stream)));
        if (made.isEmpty()) {
            throw new HeddleException(Status.LAUNCH_FAILED, "cuDNN: an earlier kernel has failed");
        }
        return made.getFirst();
    }

    private MiOpen library() {
        return new MiOpen(binding.get());
    }
}
