package dev.heddle.blas.rocm;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.blas.BlasProvider;
import dev.heddle.api.library.blas.Matmul;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.rocm.RocmBinding;
import dev.heddle.rocm.RocmLibrary;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Chooses among ROCm's libraries. Each is loaded when it is first needed, since each is large. */
final class RocmBlas implements BlasProvider {
    /** ROCm 6 refuses a batch that is deeper than a grid can be on some GPUs. */
    private static final long GREATEST_BATCH = 65_535;

    private final Host host;
    private final Map<RocmLibrary, RocmBinding> bindings = new ConcurrentHashMap<>();
    private volatile boolean lacksHipBlasLt;

    RocmBlas(Host host) {
        this.host = host;
    }

    @Override
    public void open() {
        binding(RocmLibrary.ROCBLAS);
    }

    @Override
    public boolean supports(Problem problem) {
        return RocblasCall.exists(problem);
    }

    @Override
    public void run(WorkQueue queue, Problem problem) {
        RocmBinding rocblas = binding(RocmLibrary.ROCBLAS);
        RocmBinding library = problem.routine().isFromLapack() ? binding(RocmLibrary.ROCSOLVER) : rocblas;
        RocblasHandle handle = queue.cached(RocblasHandle.class, RocblasHandle.class, () -> new RocblasHandle(rocblas));
        queue.onNativeQueue(stream -> {
            for (long first = 0; first < problem.batch(); first += GREATEST_BATCH) {
                handle.run(stream, library, problem.members(first, Math.min(problem.batch() - first, GREATEST_BATCH)));
            }
        });
    }

    @Override
    public boolean runFused(WorkQueue queue, Matmul matmul) {
        if (lacksHipBlasLt
                || !FusedProduct.isPossible(matmul, queue.device().properties().architecture())) {
            return false;
        }
        RocmBinding library;
        try {
            library = binding(RocmLibrary.HIPBLASLT);
        } catch (HeddleException missing) {
            lacksHipBlasLt = true;
            host.report("cuBLASLt runs on rocBLAS, with a second kernel for epilogues: " + missing.getMessage());
            return false;
        }
        return FusedProduct.run(queue, library, matmul);
    }

    private RocmBinding binding(RocmLibrary library) {
        return bindings.computeIfAbsent(
                library,
                _ -> RocmBinding.load(
                        host, library, RocmBlas.class, library.name().toLowerCase(Locale.ROOT) + ".binding"));
    }
}
