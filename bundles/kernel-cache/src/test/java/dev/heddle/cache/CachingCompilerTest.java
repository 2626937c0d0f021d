package dev.heddle.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.codegen.CodeGenerator;
import dev.heddle.api.codegen.KernelCompiler;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.frontend.Kernel;
import dev.heddle.api.frontend.Signature;
import dev.heddle.api.ir.Program;
import dev.heddle.api.ir.Routine;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class CachingCompilerTest {
    private static final Target TARGET = new Target("test", "one", new BlockShape.Any(), Target.DEFAULT_STACK_BYTES);

    private record EmptyKernel(String name, String fingerprint) implements Kernel {
        @Override
        public Signature signature() {
            return new Signature(List.of(), List.of(), 0, 0, 0, null, 75);
        }

        @Override
        public Program lower() {
            return new Program(new Routine(name), signature());
        }
    }

    private final Kernel kernel = new EmptyKernel("k", "1");
    private final AtomicInteger generatorRequests = new AtomicInteger();
    private volatile Supplier<byte[]> generator = () -> new byte[] {7};
    private KernelCompiler compiler;

    @BeforeEach
    void createCompiler(@TempDir Path folder) {
        Host host = (Host) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Host.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("setting")) {
                        return Optional.of("1").filter(_ -> "HEDDLE_STATS".equals(arguments[0]));
                    }
                    if (method.getName().equals("buildId")) {
                        return "build";
                    }
                    if (method.isDefault()) {
                        return InvocationHandler.invokeDefault(proxy, method, arguments);
                    }
                    generatorRequests.incrementAndGet();
                    return (CodeGenerator) (programs, target, stage) -> generator.get();
                });
        compiler = new CachingCompiler(host, new FileCache(folder, FixedSettings.USUAL));
    }

    @Test
    void asksForTheGeneratorOnlyOnAMiss() {
        assertThat(compiler.cached(kernel, TARGET)).isEmpty();
        assertThat(generatorRequests).hasValue(0);

        assertThat(compiler.compile(kernel, TARGET)).containsExactly(7);
        assertThat(compiler.compile(kernel, TARGET)).containsExactly(7);

        assertThat(generatorRequests).hasValue(1);
        assertThat(compiler.history())
                .extracting(KernelCompiler.Compilation::fromCache)
                .containsExactly(false, true);
    }

    @Test
    void tellsKernelsAndTargetsApart() {
        compiler.compile(kernel, TARGET);

        assertThat(compiler.cached(new EmptyKernel("k", "2"), TARGET)).isEmpty();
        assertThat(compiler.cached(new EmptyKernel("l", "1"), TARGET)).isEmpty();
        assertThat(compiler.cached(kernel, new Target("test", "two", TARGET.block(), TARGET.stackBytes())))
                .isEmpty();
    }

    @Test
    @Timeout(60)
    void threadsThatAskTogetherShareOneCompilation() throws InterruptedException {
        CompletableFuture<byte[]> code = new CompletableFuture<>();
        generator = code::join;
        Collection<byte[]> answers = new ConcurrentLinkedQueue<>();
        List<Thread> threads = Stream.generate(
                        () -> Thread.ofPlatform().start(() -> answers.add(compiler.compile(kernel, TARGET))))
                .limit(8)
                .toList();
        while (!threads.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING)) {
            Thread.sleep(1);
        }
        code.complete(new byte[] {9});
        for (Thread thread : threads) {
            thread.join();
        }

        assertThat(answers).hasSize(8).allSatisfy(answer -> assertThat(answer).containsExactly(9));
        assertThat(generatorRequests).hasValue(1);
    }

    @Test
    void theGeneratorHasADeepStackWhateverTheCallers() throws InterruptedException {
        generator = () -> new byte[depth(500_000)];
        AtomicInteger length = new AtomicInteger();

        Thread.ofPlatform()
                .stackSize(256 << 10)
                .start(() -> length.set(compiler.compile(kernel, TARGET).length))
                .join();

        assertThat(length).hasValue(500_000);
    }

    @Test
    void aFailureReachesTheCallerAndIsNotKept() {
        HeddleException refusal = new HeddleException(Status.INVALID_PTX, "line 3");
        generator = () -> {
            throw refusal;
        };
        assertThatThrownBy(() -> compiler.compile(kernel, TARGET)).isSameAs(refusal);

        generator = () -> {
            throw new StackOverflowError();
        };
        assertThatThrownBy(() -> compiler.compile(kernel, TARGET))
                .isInstanceOf(HeddleException.class)
                .hasMessageContainingAll("kernel k", "StackOverflowError");

        generator = () -> new byte[] {1};
        assertThat(compiler.compile(kernel, TARGET)).containsExactly(1);
    }

    private static int depth(int levels) {
        return levels == 0 ? 0 : 1 + depth(levels - 1);
    }
}
