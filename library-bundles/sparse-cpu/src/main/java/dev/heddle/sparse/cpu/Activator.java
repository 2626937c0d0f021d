package dev.heddle.sparse.cpu;

import dev.heddle.api.Host;
import dev.heddle.api.library.sparse.SparseProvider;
import java.util.Map;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

public final class Activator implements BundleActivator {
    @Override
    public void start(BundleContext context) {
        context.registerService(
                SparseProvider.class, new KernelProvider(), FrameworkUtil.asDictionary(Map.of(Host.NAME, "cpu")));
    }

    @Override
    public void stop(BundleContext context) {}
}
