package dev.heddle.driver.library;

import dev.heddle.api.HeddleException;
import dev.heddle.api.backend.Event;
import dev.heddle.driver.stream.Stream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What providers keep with one queue. Its {@link Workbench} guards it. */
final class ProviderCache {
    private static final int MOST_OF_A_KIND = 128;

    /** Things that only the work before an event uses. */
    private record Retired(List<AutoCloseable> things, Event unused) {}

    /** For each class of key, with the one that was used longest ago first. */
    private final Map<Class<?>, LinkedHashMap<Object, AutoCloseable>> kinds = new HashMap<>();

    private final Map<Class<?>, Object> providers = new HashMap<>();
    private final List<AutoCloseable> evicted = new ArrayList<>();
    private final Deque<Retired> retired = new ArrayDeque<>();

    <T extends AutoCloseable> T get(Object key, Class<T> type, Supplier<T> maker) {
        LinkedHashMap<Object, AutoCloseable> kind =
                kinds.computeIfAbsent(key.getClass(), _ -> new LinkedHashMap<>(16, 0.75f, true));
        AutoCloseable thing = kind.get(key);
        if (thing == null) {
            thing = maker.get();
            kind.put(key, thing);
            if (kind.size() > MOST_OF_A_KIND) {
                evicted.add(kind.pollFirstEntry().getValue());
            }
        }
        return type.cast(thing);
    }

    void noteProvider(Class<?> type, Object provider) {
        Object before = providers.put(type, provider);
        if (before != null && !before.equals(provider)) {
            evictAll();
        }
    }

    void endWork(Stream stream) {
        if (!evicted.isEmpty()) {
            Event unused = stream.context().device().backend().newEvent(false);
            stream.queue().record(unused);
            retired.add(new Retired(List.copyOf(evicted), unused));
            evicted.clear();
        }
        while (!retired.isEmpty() && hasEnded(retired.getFirst().unused)) {
            closeOldest();
        }
    }

    /** No work uses anything. */
    void close() {
        while (!retired.isEmpty()) {
            closeOldest();
        }
        evictAll();
        evicted.forEach(ProviderCache::close);
        evicted.clear();
        providers.clear();
    }

    private void evictAll() {
        kinds.values().forEach(kind -> evicted.addAll(kind.values()));
        kinds.clear();
    }

    private void closeOldest() {
        Retired oldest = retired.remove();
        oldest.unused.close();
        oldest.things.forEach(ProviderCache::close);
    }

    private static boolean hasEnded(Event event) {
        try {
            return event.isComplete();
        } catch (HeddleException fault) {
            return true;
        }
    }

    private static void close(AutoCloseable thing) {
        try {
            thing.close();
        } catch (Exception e) {
            // A vendor's library refuses everything after a fault, which the program hears of from its context.
        }
    }
}
