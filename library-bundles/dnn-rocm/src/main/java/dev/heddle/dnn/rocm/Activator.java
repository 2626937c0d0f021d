package dev.heddle.dnn.rocm;

import dev.heddle.api.Host;
import dev.heddle.api.ServiceActivator;
import dev.heddle.api.library.dnn.ConvolutionProvider;

public final class Activator extends ServiceActivator<ConvolutionProvider> {
    public Activator() {
        super(ConvolutionProvider.class, "hip");
    }

    @Override
    protected ConvolutionProvider create(Host host) {
        return new MiOpenProvider(host);
    }
}
