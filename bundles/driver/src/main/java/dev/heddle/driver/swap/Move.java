package dev.heddle.driver.swap;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;

/** One move of the program to another backend. Until its ledger is committed, the program can still stay. */
final class Move {
    private final Site site;
    private final Placement next;
    private final Ledger ledger;
    private final Errands errands;
    private final KernelMove kernels;
    private final MemoryMove memory;

    Move(Site site, Placement next, Ledger ledger) {
        if (!next.keepsAddresses()) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    "the " + next.name() + " backend cannot map memory at the program's addresses");
        }
        site.anchors().requireNone();
        this.site = site;
        this.next = next;
        this.ledger = ledger;
        this.errands = new Errands(ledger);
        this.kernels = new KernelMove(site, next, ledger);
        this.memory = new MemoryMove(site, next, errands, ledger);
    }

    /**
     * Does all that can be done while the program runs, which shortens the pause.
     *
     * @param abandon throws if the work should end early
     */
    void prepare(Runnable abandon) {
        kernels.prepare(abandon);
        memory.prepare();
        memory.warmUp();
    }

    /** The program is paused. Returns how many bytes were copied. */
    long carryOut() {
        site.anchors().requireNone();
        kernels.carryOut();
        for (MovableDevice device : site.devices()) {
            Device successor = next.device(device.ordinal());
            device.requirePeersOn(next);
            device.timeline().move(device.backend(), successor, errands, ledger);
            for (MovableQueue queue : device.queues()) {
                queue.moveTo(successor, ledger);
            }
        }
        long copied = memory.carryOut();
        ledger.freeOnSuccess(site.placement().backend()::close);
        ledger.onCommit(() -> site.settle(next));
        return copied;
    }
}
