package dev.heddle.driver.library;

import dev.heddle.api.library.Work;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.stream.Stream;

/** What libraries keep with one queue. It serves one piece of work at a time. Thread-safe. */
public final class Workbench {
    private final LibraryState libraries;
    private final Scratch scratch;
    private final ProviderCache cache = new ProviderCache();

    public Workbench(Context context) {
        libraries = context.driver().libraries();
        scratch = new Scratch(context);
        libraries.workbenches().add(this);
    }

    void enqueue(Stream stream, Work work) {
        // The lock is taken inside, so that nobody holds it while a swap keeps them from the backend.
        stream.queue().withAccess(access -> {
            synchronized (this) {
                try {
                    work.enqueue(new Steps(stream, access, scratch, cache));
                } finally {
                    scratch.endWork(stream);
                    cache.endWork(stream);
                }
            }
        });
    }

    synchronized void dropProviders() {
        cache.close();
    }

    /** The queue has been drained. */
    public synchronized void close() {
        libraries.workbenches().remove(this);
        cache.close();
        scratch.close();
    }
}
