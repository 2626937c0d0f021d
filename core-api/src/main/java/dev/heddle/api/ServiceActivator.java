package dev.heddle.api;

import java.util.Map;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/** The activator of a bundle that offers one named service, and has nothing to close when it stops. */
public abstract class ServiceActivator<S> implements BundleActivator {
    private final Class<S> type;
    private final String name;

    protected ServiceActivator(Class<S> type, String name) {
        this.type = type;
        this.name = name;
    }

    protected abstract S create(Host host);

    @Override
    public final void start(BundleContext context) {
        Host host = context.getService(context.getServiceReference(Host.class));
        context.registerService(type, create(host), FrameworkUtil.asDictionary(Map.of(Host.NAME, name)));
    }

    @Override
    public final void stop(BundleContext context) {}
}
