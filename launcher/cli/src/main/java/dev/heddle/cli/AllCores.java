package dev.heddle.cli;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works through items that are made only as they are needed. */
final class AllCores {
    private AllCores() {}

    /**
     * Returns when {@code next}, which is called by one thread at a time, gives null. After a failure no further item is
     * begun, and it is thrown.
     */
    static <T> void drain(Supplier<@Nullable T> next, Consumer<T> action) throws InterruptedException {
        AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
        Supplier<@Nullable T> take = () -> {
            synchronized (failure) {
                return failure.get() == null ? next.get() : null;
            }
        };
        Runnable work = () -> {
            try {
                for (T item = take.get(); item != null; item = take.get()) {
                    action.accept(item);
                }
            } catch (RuntimeException e) {
                failure.compareAndSet(null, e);
            } catch (Error e) {
                failure.compareAndSet(null, new HeddleException(Status.UNKNOWN, e.toString(), e));
            }
        };
        List<Thread> threads = Stream.generate(() -> Thread.ofPlatform().start(work))
                .limit(Runtime.getRuntime().availableProcessors())
                .toList();
        for (Thread thread : threads) {
            thread.join();
        }
        RuntimeException thrown = failure.get();
        if (thrown != null) {
            throw thrown;
        }
    }
}
