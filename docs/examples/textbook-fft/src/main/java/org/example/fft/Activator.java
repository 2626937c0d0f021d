package org.example.fft;

import dev.heddle.api.Host;
import dev.heddle.api.library.fft.FftProvider;
import java.util.Map;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

public final class Activator implements BundleActivator {
    @Override
    public void start(BundleContext context) {
        Host host = context.getService(context.getServiceReference(Host.class));
        context.registerService(
                FftProvider.class, new TextbookFft(host), FrameworkUtil.asDictionary(Map.of(Host.NAME, "cpu")));
    }

    @Override
    public void stop(BundleContext context) {}
}
