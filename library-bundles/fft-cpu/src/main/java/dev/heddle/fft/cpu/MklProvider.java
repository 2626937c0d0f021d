package dev.heddle.fft.cpu;

import dev.heddle.api.Host;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.fft.FftProvider;
import dev.heddle.api.library.fft.Transform;
import org.jspecify.annotations.Nullable;

final class MklProvider implements FftProvider {
    private final Host host;
    private @Nullable Mkl mkl;

    MklProvider(Host host) {
        this.host = host;
    }

    @Override
    public void load() {
        mkl();
    }

    @Override
    public boolean keepsGaps() {
        return true;
    }

    @Override
    public void enqueue(WorkQueue queue, Transform transform, long input, long output) {
        queue.cached(transform, Passes.class, () -> Passes.of(mkl(), transform)).enqueue(queue, input, output);
    }

    private synchronized Mkl mkl() {
        if (mkl == null) {
            mkl = new Mkl(host);
        }
        return mkl;
    }
}
