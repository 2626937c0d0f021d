package dev.heddle.driver.swap;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Memory that a backend could provide only at an address of its own. The program cannot leave while it has any. */
final class Anchors {
    private record Anchor(String reason, Runnable free) {}

    private final Map<Long, Anchor> byAddress = new ConcurrentHashMap<>();

    void add(long address, String reason, Runnable free) {
        byAddress.put(address, new Anchor(reason, free));
    }

    /** Frees the memory at an address if it is such memory, and returns whether it was. */
    boolean free(long address) {
        Anchor anchor = byAddress.remove(address);
        if (anchor != null) {
            anchor.free.run();
        }
        return anchor != null;
    }

    void freeAll() {
        List.copyOf(byAddress.keySet()).forEach(this::free);
    }

    void requireNone() {
        Optional<Anchor> any = byAddress.values().stream().findAny();
        if (any.isPresent()) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED, "the program's memory cannot keep its addresses: " + any.get().reason);
        }
    }
}
