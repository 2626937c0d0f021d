package dev.heddle.fft.cpu;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.fft.Transform;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeLibrary;
import dev.heddle.api.os.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;

/** The binding of oneMKL's DFT interface, {@code mkl_dfti.h}. */
final class Mkl {
    private static final int NUMBER_OF_TRANSFORMS = 7;
    private static final int CONJUGATE_EVEN_STORAGE = 10;
    private static final int PLACEMENT = 11;
    private static final int INPUT_STRIDES = 12;
    private static final int OUTPUT_STRIDES = 13;
    private static final int INPUT_DISTANCE = 14;
    private static final int OUTPUT_DISTANCE = 15;
    private static final int THREAD_LIMIT = 27;

    private static final int COMPLEX = 32;
    private static final int REAL = 33;
    private static final int COMPLEX_COMPLEX = 39;
    private static final int INPLACE = 43;
    private static final int NOT_INPLACE = 44;

    private static final int MEMORY_ERROR = 1;

    private final NativeLibrary library;
    private final NativeFunction setValue;

    Mkl(Host host) {
        // The build's link-mkl says why it is loaded through this file.
        library = host.platform()
                .load(host.home().resolve("native/mkl/libheddle-mkl.so").toString());
        setValue = library.function("DftiSetValue");
    }

    /** A committed descriptor of one axis. Threads may run it at once, unless it has threads of its own. */
    final class Descriptor implements Step {
        private final long handle;
        private final NativeFunction compute;

        Descriptor(Transform transform, boolean threaded) {
            compute = library.function(transform.kind().isForward() ? "DftiComputeForward" : "DftiComputeBackward");
            handle = create(transform);
            try {
                commit(transform, threaded);
            } catch (HeddleException e) {
                close();
                throw e;
            }
        }

        @Override
        public void run(long input, long output) {
            check(compute.call(handle, input, output));
        }

        @Override
        public void close() {
            try (Arena arena = Arena.ofConfined()) {
                library.function("DftiFreeDescriptor")
                        .call(arena.allocateFrom(ValueLayout.JAVA_LONG, handle).address());
            }
        }

        private void commit(Transform transform, boolean threaded) {
            set(PLACEMENT, transform.inPlace() ? INPLACE : NOT_INPLACE);
            set(NUMBER_OF_TRANSFORMS, transform.batch().length());
            set(INPUT_DISTANCE, transform.batch().inStride());
            set(OUTPUT_DISTANCE, transform.batch().outStride());
            setStride(INPUT_STRIDES, transform.axes().getFirst().inStride());
            setStride(OUTPUT_STRIDES, transform.axes().getFirst().outStride());
            if (transform.kind().isReal()) {
                set(CONJUGATE_EVEN_STORAGE, COMPLEX_COMPLEX);
            }
            if (!threaded) {
                set(THREAD_LIMIT, 1);
            }
            check(library.function("DftiCommitDescriptor").call(handle));
        }

        private void set(int parameter, long value) {
            check(setValue.call(handle, parameter, value));
        }

        private void setStride(int parameter, long stride) {
            try (Arena arena = Arena.ofConfined()) {
                // The first entry is the offset of the first element.
                set(
                        parameter,
                        arena.allocateFrom(ValueLayout.JAVA_LONG, 0, stride).address());
            }
        }
    }

    private long create(Transform transform) {
        int domain = transform.kind().isReal() ? REAL : COMPLEX;
        String name = transform.precision() == DataType.F32 ? "DftiCreateDescriptor_s_1d" : "DftiCreateDescriptor_d_1d";
        try (Arena arena = Arena.ofConfined()) {
            long handle = arena.allocate(ValueLayout.JAVA_LONG).address();
            check(library.function(name)
                    .call(handle, domain, transform.axes().getFirst().length()));
            return NativeMemory.getLong(handle);
        }
    }

    private void check(long status) {
        if (status != 0) {
            String message =
                    NativeMemory.getString(library.function("DftiErrorMessage").call(status));
            throw new HeddleException(status == MEMORY_ERROR ? Status.OUT_OF_MEMORY : Status.NOT_SUPPORTED, message);
        }
    }
}
