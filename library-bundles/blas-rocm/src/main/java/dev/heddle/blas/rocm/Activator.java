package dev.heddle.blas.rocm;

import dev.heddle.api.Host;
import dev.heddle.api.ServiceActivator;
import dev.heddle.api.library.blas.BlasProvider;

public final class Activator extends ServiceActivator<BlasProvider> {
    public Activator() {
        super(BlasProvider.class, "hip");
    }

    @Override
    protected BlasProvider create(Host host) {
        return new RocmBlas(host);
    }
}
