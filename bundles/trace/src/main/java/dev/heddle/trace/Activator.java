package dev.heddle.trace;

import dev.heddle.api.Host;
import dev.heddle.api.trace.Tracer;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

public final class Activator implements BundleActivator {
    @Override
    public void start(BundleContext context) {
        Host host = context.getService(context.getServiceReference(Host.class));
        context.registerService(Tracer.class, new FileTracer(host), null);
    }

    @Override
    public void stop(BundleContext context) {
        context.getService(context.getServiceReference(Tracer.class)).flush();
    }
}
