package dev.heddle.fft;

import dev.heddle.api.library.Work;
import dev.heddle.api.library.fft.FftProvider;
import dev.heddle.api.library.fft.Kind;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@code cufftHandle} stands for. It holds nothing of a backend's, so it outlives a swap. */
final class Plan {
    /** The routes that have been needed for one placement. */
    private static final class Routes {
        private final Map<Kind, Route> direct = new EnumMap<>(Kind.class);
        private final Map<Kind, Route> guardingGaps = new EnumMap<>(Kind.class);
    }

    private final Routes inPlaceRoutes = new Routes();
    private final Routes outOfPlaceRoutes = new Routes();

    private @Nullable Shape shape;
    private volatile long stream;
    private volatile long patientJit;

    /** Gives the plan its shape, which it then keeps. */
    synchronized void make(Shape made) {
        Result.INVALID_PLAN.unless(shape == null);
        shape = made;
    }

    /** Fails if the plan has only been created. */
    synchronized Shape shape() {
        if (shape == null) {
            throw Result.INVALID_PLAN.failure();
        }
        return shape;
    }

    /** Work that chooses its route each time that it runs, since the provider may have changed. */
    Work execution(Kind kind, long input, long output) {
        return queue -> {
            FftProvider provider = queue.provider(FftProvider.class);
            route(kind, input == output, provider.keepsGaps()).enqueue(queue, provider, input, output);
        };
    }

    long stream() {
        return stream;
    }

    void setStream(long stream) {
        this.stream = stream;
    }

    /** A property that only tunes NVIDIA's planner. */
    long patientJit() {
        return patientJit;
    }

    void setPatientJit(long patientJit) {
        this.patientJit = patientJit;
    }

    private synchronized Route route(Kind kind, boolean inPlace, boolean keepsGaps) {
        Routes routes = inPlace ? inPlaceRoutes : outOfPlaceRoutes;
        return (keepsGaps ? routes.direct : routes.guardingGaps)
                .computeIfAbsent(kind, _ -> Route.of(shape(), kind, inPlace, keepsGaps));
    }
}
