package dev.heddle.comgr;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.CodeGenerator;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.ir.Program;
import dev.heddle.comgr.worker.Job;
import dev.heddle.comgr.worker.WorkerPool;
import dev.heddle.gpucodegen.Pipeline;
import dev.heddle.rocm.RocmLibrary;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles kernels to code objects that HIP loads. The stages before assembly need no ROCm. */
final class ComgrGenerator implements CodeGenerator, AutoCloseable {
    private final Host host;
    private @Nullable WorkerPool pool;

    ComgrGenerator(Host host) {
        this.host = host;
    }

    @Override
    public byte[] compile(List<Program> programs, Target target, Stage stage) {
        Processor processor = Processor.named(target.processor());
        if (stage.compareTo(Stage.ASSEMBLY) >= 0) {
            pool().prepare();
        }
        List<List<Program>> batches = stage == Stage.OBJECT ? Batches.of(programs) : List.of();
        if (batches.size() <= 1) {
            return Pipeline.run(programs, new Amd(processor, target, Job.Product.CODE_OBJECT, this::pool), stage);
        }
        Amd amd = new Amd(processor, target, Job.Product.PART, this::pool);
        List<byte[]> parts = Batches.onAllCores(batches, batch -> Pipeline.run(batch, amd, stage));
        return pool().compile(new Job(processor.targetId(), List.of(), Job.Product.LINKED_PARTS, parts));
    }

    private synchronized WorkerPool pool() {
        if (pool == null) {
            Path library = RocmLibrary.COMGR
                    .find(host)
                    .orElseThrow(() -> new HeddleException(
                            Status.JIT_COMPILER_NOT_FOUND,
                            "cannot compile for AMD GPUs: " + RocmLibrary.COMGR.absence(host)));
            List<Path> classPath = List.of(host.home().resolve("boot/core-api.jar"), host.jarOf(WorkerPool.class));
            Path temporary = Path.of(host.setting("TMPDIR").orElse(System.getProperty("java.io.tmpdir")));
            pool = new WorkerPool(library, classPath, temporary);
        }
        return pool;
    }

    @Override
    public synchronized void close() {
        if (pool != null) {
            pool.close();
        }
    }
}
