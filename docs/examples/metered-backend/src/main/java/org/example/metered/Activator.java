package org.example.metered;

import dev.heddle.api.Host;
import dev.heddle.api.backend.DeviceBackend;
import java.util.Map;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

public final class Activator implements BundleActivator {
    @Override
    public void start(BundleContext context) {
        Host host = context.getService(context.getServiceReference(Host.class));
        DeviceBackend cpu = host.service(DeviceBackend.class, "cpu").another();
        context.registerService(
                DeviceBackend.class,
                new MeteredBackend(host, cpu),
                FrameworkUtil.asDictionary(Map.of(Host.NAME, "metered")));
    }

    @Override
    public void stop(BundleContext context) {
        // The driver has closed the backend by now.
    }
}
