package dev.heddle.nccl.rocm;

import dev.heddle.api.Host;
import dev.heddle.api.ServiceActivator;
import dev.heddle.api.library.nccl.CollectiveProvider;

public final class Activator extends ServiceActivator<CollectiveProvider> {
    public Activator() {
        super(CollectiveProvider.class, "hip");
    }

    @Override
    protected CollectiveProvider create(Host host) {
        return new RcclProvider(host);
    }
}
