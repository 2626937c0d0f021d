package dev.heddle.cache;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.CodeGenerator;
import dev.heddle.api.codegen.KernelCache;
import dev.heddle.api.codegen.KernelCompiler;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.frontend.Kernel;
import dev.heddle.api.trace.Tracer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Answers from the cache, and else compiles. Threads that ask for the same code at once share one compilation. */
final class CachingCompiler implements KernelCompiler {
    /** Parsers, passes and LLVM all recurse, the deeper the larger the kernel. */
    private static final long STACK_BYTES = 512L << 20;

    private final Host host;
    private final KernelCache cache;
    private final boolean keepsHistory;
    private final boolean traced;
    private final Collection<Compilation> history = new ConcurrentLinkedQueue<>();
    private final Map<String, CompletableFuture<byte[]>> running = new ConcurrentHashMap<>();

    CachingCompiler(Host host, KernelCache cache) {
        this.host = host;
        this.cache = cache;
        this.keepsHistory = host.setting("HEDDLE_STATS").isPresent();
        this.traced = host.setting(Tracer.SETTING).isPresent();
    }

    @Override
    public byte[] compile(Kernel kernel, Target target) {
        Optional<byte[]> cached = cached(kernel, target);
        if (cached.isPresent()) {
            return cached.get();
        }
        Job job = new Job(kernel, target);
        CompletableFuture<byte[]> earlier = running.putIfAbsent(job.identity, job.result);
        if (earlier == null) {
            job.start();
        }
        return await(earlier == null ? job.result : earlier, kernel);
    }

    @Override
    public Optional<byte[]> cached(Kernel kernel, Target target) {
        long start = System.nanoTime();
        Optional<byte[]> code = cache.get(keyOf(kernel, target));
        if (code.isPresent()) {
            note(kernel, target, true, start);
        }
        return code;
    }

    @Override
    public List<Compilation> history() {
        return List.copyOf(history);
    }

    private static String keyOf(Kernel kernel, Target target) {
        return "code " + target.key() + " " + kernel.fingerprint() + " " + kernel.name();
    }

    private static byte[] await(CompletableFuture<byte[]> result, Kernel kernel) {
        try {
            return result.join();
        } catch (CompletionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            if (cause instanceof HeddleException failure) {
                throw failure;
            }
            Status status = cause instanceof OutOfMemoryError ? Status.OUT_OF_MEMORY : Status.UNKNOWN;
            throw new HeddleException(status, "kernel " + kernel.name() + ": the compiler failed with " + cause, cause);
        }
    }

    private void note(Kernel kernel, Target target, boolean fromCache, long start) {
        if (traced) {
            host.service(Tracer.class).compiled(kernel, target, fromCache, start);
        }
        if (keepsHistory) {
            history.add(new Compilation(kernel.name(), target, fromCache, Duration.ofNanos(System.nanoTime() - start)));
        }
    }

    private final class Job implements Runnable {
        private final Kernel kernel;
        private final Target target;
        private final String key;
        private final String build = host.buildId();

        /** A request that comes after a bundle's update must not wait for the old generator's code. */
        private final String identity;

        private final CompletableFuture<byte[]> result = new CompletableFuture<>();

        Job(Kernel kernel, Target target) {
            this.kernel = kernel;
            this.target = target;
            this.key = keyOf(kernel, target);
            this.identity = build + " " + key;
        }

        void start() {
            if (host.startedByLoader()) {
                run();
                return;
            }
            try {
                Thread.ofPlatform()
                        .name("heddle-compiler")
                        .daemon()
                        .stackSize(STACK_BYTES)
                        .start(this);
            } catch (OutOfMemoryError noThread) {
                fail(noThread);
            }
        }

        @Override
        public void run() {
            try {
                // An earlier job may have ended between the caller's miss and the start of this one.
                byte[] code = cached(kernel, target).orElseGet(this::generate);
                running.remove(identity);
                result.complete(code);
            } catch (RuntimeException | Error e) {
                fail(e);
            }
        }

        private byte[] generate() {
            long start = System.nanoTime();
            CodeGenerator generator = host.service(CodeGenerator.class, target.generator());
            byte[] code = generator.compile(List.of(kernel.lower()), target, CodeGenerator.Stage.OBJECT);
            // After a bundle's update, the old generator's code must not pass for the new one's.
            if (build.equals(host.buildId())) {
                cache.put(key, code);
            }
            note(kernel, target, false, start);
            return code;
        }

        private void fail(Throwable cause) {
            try {
                if (traced) {
                    host.service(Tracer.class).failedToCompile(kernel);
                }
            } finally {
                running.remove(identity);
                result.completeExceptionally(cause);
            }
        }
    }
}
