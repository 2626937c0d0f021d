package dev.heddle.blas.rocm;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.rocm.RocmBinding;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A queue's {@code rocblas_handle}, which rocSOLVER takes too. It is made at its first use, when its device is current. */
final class RocblasHandle implements AutoCloseable {
    private final RocmBinding rocblas;

    /** For the host's scalars. */
    private final MemorySegment slots = Arena.ofAuto().allocate(RocblasCall.SCALAR_BYTES, Long.BYTES);

    private long handle;

    RocblasHandle(RocmBinding rocblas) {
        this.rocblas = rocblas;
    }

    void run(long stream, RocmBinding library, Problem problem) {
        if (handle == 0) {
            handle = RocmBinding.created(all -> call(rocblas, "rocblas_create_handle", all));
            call(rocblas, "rocblas_set_stream", handle, stream);
        }
        RocblasCall call = new RocblasCall(rocblas, handle, problem, slots.address());
        String mode = call.hasScalarsOnHost() ? "rocblas_pointer_mode_host" : "rocblas_pointer_mode_device";
        String atomics = problem.allowsAtomics() ? "rocblas_atomics_allowed" : "rocblas_atomics_not_allowed";
        call(rocblas, "rocblas_set_pointer_mode", handle, rocblas.constant(mode));
        call(rocblas, "rocblas_set_atomics_mode", handle, rocblas.constant(atomics));
        call(library, call.name(), call.arguments());
    }

    private void call(RocmBinding library, String function, long... arguments) {
        int status = library.function(function).call(arguments);
        // The second means only that it had less memory than it wanted.
        if (status == 0 || status == rocblas.constant("rocblas_status_perf_degraded")) {
            return;
        }
        Status cause = Status.LAUNCH_FAILED;
        if (status == rocblas.constant("rocblas_status_memory_error")) {
            cause = Status.OUT_OF_MEMORY;
        } else if (status == rocblas.constant("rocblas_status_not_implemented")
                || status == rocblas.constant("rocblas_status_arch_mismatch")
                || status == rocblas.constant("rocblas_status_excluded_from_build")) {
            cause = Status.NOT_SUPPORTED;
        }
        long text = new NativeFunction(rocblas.address("rocblas_status_to_string")).call(status);
        throw new HeddleException(cause, function + " failed with " + NativeMemory.getString(text));
    }

    @Override
    public void close() {
        if (handle != 0) {
            rocblas.function("rocblas_destroy_handle").call(handle);
        }
    }
}
