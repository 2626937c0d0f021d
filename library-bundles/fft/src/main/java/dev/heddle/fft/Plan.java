package dev.heddle.fft;

import dev.heddle.fft.provider.Kind;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@code cufftHandle} stands for. It holds nothing of a backend's, so it outlives a swap. */
final class Plan {
    private final Map<Kind, Route> inPlaceRoutes = new EnumMap<>(Kind.class);
    private final Map<Kind, Route> outOfPlaceRoutes = new EnumMap<>(Kind.class);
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

    synchronized Route route(Kind kind, boolean inPlace) {
        return (inPlace ? inPlaceRoutes : outOfPlaceRoutes)
                .computeIfAbsent(kind, _ -> Route.of(shape(), kind, inPlace));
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
}
