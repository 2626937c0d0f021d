package dev.heddle.cpu;

import dev.heddle.api.Host;
import dev.heddle.api.backend.DeviceBackend;
import java.util.Map;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

public final class Activator implements BundleActivator {
    @Override
    public void start(BundleContext context) {
        CpuBackend backend = new CpuBackend(context.getService(context.getServiceReference(Host.class)));
        context.registerService(DeviceBackend.class, backend, FrameworkUtil.asDictionary(Map.of(Host.NAME, "cpu")));
    }

    @Override
    public void stop(BundleContext context) {}
}
