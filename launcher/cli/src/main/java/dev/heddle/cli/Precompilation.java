package dev.heddle.cli;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.CacheFolder;
import dev.heddle.api.codegen.KernelCompiler;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.frontend.Binding;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.frontend.Frontend;
import dev.heddle.api.frontend.Kernel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fills the cache with all that a first launch of some files' kernels would put there. */
final class Precompilation {
    /** A library may hold thousands of kernels that fail for one reason. */
    private static final int MOST_REPORTS = 20;

    /** A file fills its last block, and the kernel's signature takes another. */
    private static final int BYTES_BESIDE_CODE = 6 << 10;

    private record Task(Path file, CodeModule module, String kernel) {}

    private record Source(Path file, CodeModule module) {}

    private final Host host;
    private final KernelCompiler compiler;
    private final List<Target> targets;
    private final long cacheLimit;

    private final AtomicLong compiled = new AtomicLong();
    private final AtomicLong cached = new AtomicLong();
    private final AtomicLong unsupported = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();
    private final AtomicLong reports = new AtomicLong();
    private final AtomicLong codeBytes = new AtomicLong();
    private volatile Progress progress = new Progress("", 0);

    Precompilation(Host host, List<Target> targets, long cacheLimit) {
        this.host = host;
        this.compiler = host.service(KernelCompiler.class);
        this.targets = targets;
        this.cacheLimit = cacheLimit;
    }

    /**
     * A module keeps its decompressed text once it has been read, and all of a large library's would not fit in memory. So
     * the modules are loaded once to count their kernels and once to compile them, and each is let go when it is done.
     */
    void run(List<ModuleFiles.Found> files) throws InterruptedException {
        AtomicLong kernels = new AtomicLong();
        Deque<Source> counted = load(files, this::reportFailure);
        inPhase(
                "modules",
                counted.size(),
                counted::poll,
                source -> kernels.addAndGet(tasks(source, this::reportFailure).size()));

        Deque<Source> sources = load(files, (_, _) -> {});
        Deque<Task> tasks = new ArrayDeque<>();
        Supplier<@Nullable Task> nextTask = () -> {
            while (tasks.isEmpty() && !sources.isEmpty()) {
                tasks.addAll(tasks(sources.remove(), (_, _) -> {}));
            }
            return tasks.poll();
        };
        inPhase("kernels", kernels.get(), nextTask, this::precompile);
    }

    private <T> void inPhase(String subject, long steps, Supplier<@Nullable T> next, Consumer<T> action)
            throws InterruptedException {
        progress = new Progress(subject, steps);
        try {
            AllCores.drain(next, action.andThen(_ -> progress.step()));
        } finally {
            progress.end();
        }
    }

    private Deque<Source> load(List<ModuleFiles.Found> files, BiConsumer<Path, HeddleException> onFailure) {
        Deque<Source> sources = new ArrayDeque<>();
        for (ModuleFiles.Found file : files) {
            try {
                host.service(Frontend.class)
                        .loadAll(file.bytes())
                        .forEach(module -> sources.add(new Source(file.path(), module)));
            } catch (HeddleException e) {
                onFailure.accept(file.path(), e);
            }
        }
        return sources;
    }

    private static List<Task> tasks(Source source, BiConsumer<Path, HeddleException> onFailure) {
        try {
            return source.module().kernelNames().stream()
                    .map(name -> new Task(source.file(), source.module(), name))
                    .toList();
        } catch (HeddleException e) {
            onFailure.accept(source.file(), e);
            return List.of();
        }
    }

    private void precompile(Task task) {
        Kernel kernel = task.module().kernel(task.kernel()).orElseThrow();
        boolean isNew = false;
        try {
            for (Binding binding : kernel.signature().bindings()) {
                task.module().variable(binding.variable());
            }
            for (Target target : targets) {
                Optional<byte[]> earlier = compiler.cached(kernel, target);
                int length = earlier.orElseGet(() -> compiler.compile(kernel, target)).length;
                codeBytes.addAndGet(length + BYTES_BESIDE_CODE);
                isNew |= earlier.isEmpty();
            }
        } catch (HeddleException e) {
            if (e.status() == Status.JIT_COMPILER_NOT_FOUND) {
                throw e;
            }
            reportFailure(task.file(), e);
            return;
        }
        requireKept(kernel);
        (isNew ? compiled : cached).incrementAndGet();
    }

    /** The cache drops in silence what it cannot keep, and to go on would be in vain. */
    private void requireKept(Kernel kernel) {
        if (codeBytes.get() > cacheLimit) {
            throw new HeddleException(
                    Status.OUT_OF_MEMORY,
                    "these kernels need more than the cache's limit of " + Cache.readable(cacheLimit)
                            + "; raise it with heddle cache limit");
        }
        if (compiler.cached(kernel, targets.getLast()).isEmpty()) {
            throw new HeddleException(
                    Status.OPERATING_SYSTEM,
                    "the cache in " + host.service(CacheFolder.class).path()
                            + " keeps nothing; check its limit, and that its disk is writable and has room");
        }
    }

    private void reportFailure(Path file, HeddleException failure) {
        switch (failure.status()) {
            // Programs ship kernels for newer GPUs that they will not launch here.
            case NOT_SUPPORTED -> unsupported.incrementAndGet();
            case NO_BINARY_FOR_GPU -> {}
            default -> failures.incrementAndGet();
        }
        long number = reports.incrementAndGet();
        if (number <= MOST_REPORTS) {
            progress.report(file + ": " + failure.getMessage());
        } else if (number == MOST_REPORTS + 1) {
            progress.report("further problems are only counted");
        }
    }

    /** Shows nothing further. */
    void silence() {
        progress.end();
    }

    boolean isComplete() {
        return failures.get() == 0;
    }

    String summary() {
        String processors = targets.stream().map(Target::processor).distinct().collect(Collectors.joining(" and "));
        return "kernels for %s: %s compiled, %s cached already, %s unsupported, %s failed"
                .formatted(processors, compiled, cached, unsupported, failures);
    }
}
