package dev.heddle.nccl.rocm;

import dev.heddle.api.Host;
import dev.heddle.api.library.nccl.CollectiveProvider;
import java.util.Map;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/** Offers the provider. */
public final class Activator implements BundleActivator {
    @Override
    public void start(BundleContext context) {
        Host host = context.getService(context.getServiceReference(Host.class));
        context.registerService(
                CollectiveProvider.class, new RcclProvider(host), FrameworkUtil.asDictionary(Map.of(Host.NAME, "hip")));
    }

    @Override
    public void stop(BundleContext context) {}
}
