package dev.heddle.driver.swap;

import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.Queue;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The queues on which one swap does its own work, on both backends. */
final class Errands {
    private final Ledger ledger;
    private final Map<Device, Queue> queues = new HashMap<>();

    Errands(Ledger ledger) {
        this.ledger = ledger;
    }

    Queue on(Device device) {
        Queue queue = queues.get(device);
        if (queue == null) {
            queue = device.newQueue(0);
            queues.put(device, queue);
            ledger.freeEitherWay(queue::close);
        }
        return queue;
    }

    /** Queues work and waits for it, also if the queueing fails part of the way: its memory is about to be freed. */
    void run(Device device, Consumer<Queue> work) {
        Queue queue = on(device);
        try {
            work.accept(queue);
            queue.synchronize();
        } catch (RuntimeException | Error e) {
            ledger.attempt(queue::synchronize);
            throw e;
        }
    }
}
