package dev.heddle.driver.swap;

import dev.heddle.api.backend.LoadedKernel;
import java.util.HashMap;
import java.util.Map;

/** Gets new code for all kernels: on another backend, or from new bundles. */
final class KernelMove {
    private final Site site;
    private final Placement next;
    private final Ledger ledger;
    private final Map<MovableKernel, LoadedKernel> compiled = new HashMap<>();

    KernelMove(Site site, Placement next, Ledger ledger) {
        this.site = site;
        this.next = next;
        this.ledger = ledger;
    }

    /**
     * Compiles the kernels that are in use and have no new code yet. The program may be running.
     *
     * @param abandon throws if the work should end early
     */
    void prepare(Runnable abandon) {
        for (MovableDevice device : site.devices()) {
            for (MovableKernel kernel : device.kernels()) {
                if (kernel.isInUse() && !compiled.containsKey(kernel)) {
                    abandon.run();
                    LoadedKernel code = kernel.compileFor(next.device(device.ordinal()), ledger);
                    if (code != null) {
                        compiled.put(kernel, code);
                    }
                }
            }
        }
    }

    /** The program is paused. */
    void carryOut() {
        prepare(() -> {});
        for (MovableDevice device : site.devices()) {
            for (MovableKernel kernel : device.kernels()) {
                kernel.moveTo(next.device(device.ordinal()), compiled.remove(kernel), ledger);
            }
        }
        // These were unloaded meanwhile.
        compiled.values().forEach(code -> ledger.freeOnSuccess(code::close));
    }
}
