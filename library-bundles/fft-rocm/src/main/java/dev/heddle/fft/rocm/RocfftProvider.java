package dev.heddle.fft.rocm;

import dev.heddle.api.Host;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.fft.FftProvider;
import dev.heddle.api.library.fft.Transform;
import dev.heddle.rocm.RocmBinding;
import dev.heddle.rocm.RocmLibrary;
import org.jspecify.annotations.Nullable;

final class RocfftProvider implements FftProvider {
    private final Host host;
    private @Nullable RocmBinding rocfft;

    RocfftProvider(Host host) {
        this.host = host;
    }

    @Override
    public void load() {
        rocfft();
    }

    /** rocFFT's manual, "Overwriting non-contiguous buffers", lets it keep temporary data in them. */
    @Override
    public boolean keepsGaps() {
        return false;
    }

    @Override
    public void enqueue(WorkQueue queue, Transform transform, long input, long output) {
        RocfftPlan plan = queue.cached(transform, RocfftPlan.class, () -> new RocfftPlan(rocfft(), transform));
        // Planning compiles kernels for the thread's current device, so it too goes through the native queue.
        queue.onNativeQueue(plan::prepare);
        long work = plan.workBytes() == 0 ? 0 : queue.scratch(plan.workBytes());
        queue.onNativeQueue(_ -> plan.execute(input, output, work));
    }

    private synchronized RocmBinding rocfft() {
        if (rocfft == null) {
            RocmBinding loaded = RocmBinding.load(host, RocmLibrary.ROCFFT, RocfftProvider.class, "rocfft.binding");
            RocfftPlan.call(loaded, "rocfft_setup");
            rocfft = loaded;
        }
        return rocfft;
    }
}
