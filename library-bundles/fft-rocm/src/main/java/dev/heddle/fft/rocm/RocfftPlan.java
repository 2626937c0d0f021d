package dev.heddle.fft.rocm;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.fft.Axis;
import dev.heddle.api.library.fft.Transform;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.rocm.RocmBinding;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.function.ToLongFunction;

/** One transform on one stream. */
final class RocfftPlan implements AutoCloseable {
    private final RocmBinding rocfft;
    private final Transform transform;
    private long plan;
    private long info;
    private long workBytes;

    RocfftPlan(RocmBinding rocfft, Transform transform) {
        this.rocfft = rocfft;
        this.transform = transform;
    }

    static void call(RocmBinding rocfft, String function, long... arguments) {
        int status = rocfft.function(function).call(arguments);
        if (status != rocfft.constant("rocfft_status_success")) {
            throw new HeddleException(Status.NOT_SUPPORTED, function + " failed with rocfft_status " + status);
        }
    }

    /** Makes rocFFT's plan, unless that has been done. */
    void prepare(long stream) {
        if (info != 0) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            long result = arena.allocate(ValueLayout.JAVA_LONG).address();
            if (plan == 0) {
                plan = create(arena, result);
            }
            call(rocfft, "rocfft_plan_get_work_buffer_size", plan, result);
            workBytes = NativeMemory.getLong(result);
            call(rocfft, "rocfft_execution_info_create", result);
            info = NativeMemory.getLong(result);
            call(rocfft, "rocfft_execution_info_set_stream", info, stream);
        }
    }

    long workBytes() {
        return workBytes;
    }

    void execute(long input, long output, long work) {
        if (workBytes > 0) {
            call(rocfft, "rocfft_execution_info_set_work_buffer", info, work, workBytes);
        }
        try (Arena arena = Arena.ofConfined()) {
            long buffers =
                    arena.allocateFrom(ValueLayout.JAVA_LONG, input, output).address();
            call(rocfft, "rocfft_execute", plan, buffers, buffers + Long.BYTES, info);
        }
    }

    @Override
    public void close() {
        if (info != 0) {
            call(rocfft, "rocfft_execution_info_destroy", info);
        }
        if (plan != 0) {
            call(rocfft, "rocfft_plan_destroy", plan);
        }
    }

    private long create(Arena arena, long result) {
        int rank = transform.axes().size();
        call(rocfft, "rocfft_plan_description_create", result);
        long description = NativeMemory.getLong(result);
        try {
            call(
                    rocfft,
                    "rocfft_plan_description_set_data_layout",
                    description,
                    arrayType(transform.kind().inParts()),
                    arrayType(transform.kind().outParts()),
                    0,
                    0,
                    rank,
                    innermostFirst(arena, Axis::inStride),
                    transform.batch().inStride(),
                    rank,
                    innermostFirst(arena, Axis::outStride),
                    transform.batch().outStride());
            call(
                    rocfft,
                    "rocfft_plan_create",
                    result,
                    rocfft.constant(transform.inPlace() ? "rocfft_placement_inplace" : "rocfft_placement_notinplace"),
                    transformType(),
                    rocfft.constant(
                            transform.precision() == DataType.F32
                                    ? "rocfft_precision_single"
                                    : "rocfft_precision_double"),
                    rank,
                    innermostFirst(arena, Axis::length),
                    transform.batch().length(),
                    description);
            return NativeMemory.getLong(result);
        } finally {
            call(rocfft, "rocfft_plan_description_destroy", description);
        }
    }

    private long transformType() {
        return rocfft.constant(
                switch (transform.kind()) {
                    case FORWARD -> "rocfft_transform_type_complex_forward";
                    case INVERSE -> "rocfft_transform_type_complex_inverse";
                    case REAL_TO_COMPLEX -> "rocfft_transform_type_real_forward";
                    case COMPLEX_TO_REAL -> "rocfft_transform_type_real_inverse";
                });
    }

    private long arrayType(int parts) {
        String complex = transform.kind().isReal()
                ? "rocfft_array_type_hermitian_interleaved"
                : "rocfft_array_type_complex_interleaved";
        return rocfft.constant(parts == 1 ? "rocfft_array_type_real" : complex);
    }

    private long innermostFirst(Arena arena, ToLongFunction<Axis> property) {
        long[] values = transform.axes().reversed().stream().mapToLong(property).toArray();
        return arena.allocateFrom(ValueLayout.JAVA_LONG, values).address();
    }
}
