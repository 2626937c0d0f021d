package dev.heddle.cache;

import dev.heddle.api.Host;
import dev.heddle.api.codegen.CacheFolder;
import dev.heddle.api.codegen.KernelCache;
import dev.heddle.api.codegen.KernelCompiler;
import java.util.Optional;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

public final class Activator implements BundleActivator {
    @Override
    public void start(BundleContext context) {
        Host host = context.getService(context.getServiceReference(Host.class));
        UserFolder folder = new UserFolder(host);
        KernelCache cache = open(folder, host);
        context.registerService(CacheFolder.class, folder, null);
        context.registerService(KernelCache.class, cache, null);
        context.registerService(KernelCompiler.class, new CachingCompiler(host, cache), null);
    }

    @Override
    public void stop(BundleContext context) {}

    private static KernelCache open(UserFolder folder, Host host) {
        if (folder.claim()) {
            return new FileCache(folder.path(), folder);
        }
        host.report("kernels will be compiled anew at each start, because " + folder.refusal());
        return new NoCache();
    }

    private static final class NoCache implements KernelCache {
        @Override
        public Optional<byte[]> get(String key) {
            return Optional.empty();
        }

        @Override
        public void put(String key, byte[] value) {}
    }
}
