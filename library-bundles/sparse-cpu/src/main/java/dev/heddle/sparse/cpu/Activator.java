package dev.heddle.sparse.cpu;

import dev.heddle.api.Host;
import dev.heddle.api.ServiceActivator;
import dev.heddle.api.library.sparse.SparseProvider;

public final class Activator extends ServiceActivator<SparseProvider> {
    public Activator() {
        super(SparseProvider.class, "cpu");
    }

    @Override
    protected SparseProvider create(Host host) {
        return new KernelProvider();
    }
}
