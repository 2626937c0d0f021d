package dev.heddle.driver;

import dev.heddle.api.Host;
import dev.heddle.api.dispatch.ApiProvider;
import dev.heddle.api.session.Sessions;
import dev.heddle.api.swap.HotSwap;
import dev.heddle.driver.call.CudaApi;
import dev.heddle.driver.session.DriverSessions;
import java.util.Map;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

public final class Activator implements BundleActivator {
    @Override
    public void start(BundleContext context) {
        Host host = context.getService(context.getServiceReference(Host.class));
        CudaApi api = new CudaApi(host);
        context.registerService(ApiProvider.class, api, FrameworkUtil.asDictionary(Map.of(Host.NAME, "cuda")));
        HotSwap swapper = api.driver().swapper();
        if (swapper != null) {
            context.registerService(HotSwap.class, swapper, null);
            context.registerService(Sessions.class, new DriverSessions(api.driver()), null);
        }
    }

    @Override
    public void stop(BundleContext context) {}
}
