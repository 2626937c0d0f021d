package dev.heddle.fft.rocm;

import dev.heddle.api.Host;
import dev.heddle.api.ServiceActivator;
import dev.heddle.api.library.fft.FftProvider;

public final class Activator extends ServiceActivator<FftProvider> {
    public Activator() {
        super(FftProvider.class, "hip");
    }

    @Override
    protected FftProvider create(Host host) {
        return new RocfftProvider(host);
    }
}
