package dev.heddle.launcher;

import dev.heddle.api.Host;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * A second thread for the start. It takes its work in order, and ends when there is none.
 *
 * <p>The launcher may use lambdas on this path: unlike a bundle's, they come ready-made from the AOT cache.
 */
final class Background {
    /** {@link Host#startedByLoader}, as libheddle.so found it. A second thread would then wait for ever. */
    static final boolean STARTED_BY_LOADER = Boolean.getBoolean("heddle.started.by.loader");

    private static final Executor THREAD = STARTED_BY_LOADER
            ? Runnable::run
            : new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Background::newThread);

    private Background() {}

    /** Starts the work, and returns what waits for its result or throws its failure. */
    static <T> Supplier<T> compute(Supplier<T> work) {
        FutureTask<T> task = new FutureTask<>(work::get);
        THREAD.execute(task);
        return () -> {
            // If the other thread has not reached it yet, this one is quicker.
            task.run();
            return await(task);
        };
    }

    static void run(Runnable work) {
        THREAD.execute(work);
    }

    /** Waits for work on a daemon thread. The threads that it starts, such as Felix's, are then daemons too. */
    static <T> T onDaemon(Supplier<T> work) {
        FutureTask<T> task = new FutureTask<>(work::get);
        newThread(task).start();
        return await(task);
    }

    private static <T> T await(FutureTask<T> task) {
        try {
            return task.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static Thread newThread(Runnable worker) {
        Thread thread = new Thread(worker, "heddle-start");
        thread.setDaemon(true);
        return thread;
    }
}
