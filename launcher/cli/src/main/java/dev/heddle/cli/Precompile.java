package dev.heddle.cli;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.backend.DeviceBackend;
import dev.heddle.api.codegen.CacheFolder;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.os.NativeFunction;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "precompile",
        description = "Compile the kernels of programs and libraries into the cache, on all cores."
                + " After an interruption, the same command goes on where it stopped.")
final class Precompile implements Callable<Integer> {
    private static final int INTERRUPTED = 130;

    @Option(
            names = "--backend",
            paramLabel = "NAME",
            description = "The backend that the programs will run on. Default: as for run. (HEDDLE_BACKEND)")
    private @Nullable String backend;

    @Parameters(
            paramLabel = "PATH",
            arity = "1..*",
            description = "A program, a library, a fatbin or PTX file, or a folder to search for those.")
    private List<Path> paths = List.of();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Host host = Heddle.startHost();
        List<ModuleFiles.Found> files = ModuleFiles.under(paths, host);
        CacheFolder cache = host.service(CacheFolder.class);
        Precompilation work = new Precompilation(host, targets(host), cache.limit());

        // The C library's exit would run LLVM's destructors under the threads that are still compiling.
        NativeFunction exitAtOnce = new NativeFunction(host.platform().cFunction("_Exit"));
        Thread onInterrupt = new Thread(() -> {
            work.silence();
            host.report("interrupted; run the same command again to go on");
            exitAtOnce.call(INTERRUPTED);
        });
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            work.run(files);
        } finally {
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
        }
        System.out.println(work.summary());
        return work.isComplete() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private List<Target> targets(Host host) {
        String name = backend == null ? DeviceBackend.preferredName(host) : backend;
        List<Target> targets = DeviceBackend.named(host, name).devices().stream()
                .filter(device -> device.originalModules().isEmpty())
                .flatMap(device -> device.generalTargets(Target.DEFAULT_STACK_BYTES).stream())
                .distinct()
                .toList();
        if (targets.isEmpty()) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED, "with these settings the " + name + " backend would use no precompiled code");
        }
        return targets;
    }
}
