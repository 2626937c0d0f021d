package dev.heddle.dnn.cpu;

import dev.heddle.api.Host;
import dev.heddle.api.ServiceActivator;
import dev.heddle.api.library.dnn.ConvolutionProvider;

public final class Activator extends ServiceActivator<ConvolutionProvider> {
    public Activator() {
        super(ConvolutionProvider.class, "cpu");
    }

    @Override
    protected ConvolutionProvider create(Host host) {
        return new OneDnnProvider(host);
    }
}
