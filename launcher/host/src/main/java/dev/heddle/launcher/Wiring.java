package dev.heddle.launcher;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/**
 * Has each bundle import from the copies that the catalog chose. During an update the old and the new copy export the
 * same packages, and the resolver would prefer the old. Thread-safe.
 */
final class Wiring implements ResolverHookFactory, ResolverHook {
    /** By bundle id, so that nothing here keeps an old bundle alive. */
    private final Map<Long, Set<Long>> allowed = new ConcurrentHashMap<>();

    void confine(List<Bundle> importers, List<Bundle> exporters) {
        Set<Long> ids = new HashSet<>();
        ids.add(Constants.SYSTEM_BUNDLE_ID);
        for (Bundle exporter : exporters) {
            ids.add(exporter.getBundleId());
        }
        for (Bundle importer : importers) {
            allowed.put(importer.getBundleId(), ids);
        }
    }

    void forget(Bundle bundle) {
        allowed.remove(bundle.getBundleId());
    }

    @Override
    public ResolverHook begin(Collection<BundleRevision> triggers) {
        return this;
    }

    @Override
    public void filterMatches(BundleRequirement requirement, Collection<BundleCapability> candidates) {
        Set<Long> ids =
                allowed.getOrDefault(requirement.getRevision().getBundle().getBundleId(), Set.of());
        candidates.removeIf(
                candidate -> !ids.contains(candidate.getRevision().getBundle().getBundleId()));
    }

    @Override
    public void filterResolvable(Collection<BundleRevision> candidates) {}

    @Override
    public void filterSingletonCollisions(BundleCapability singleton, Collection<BundleCapability> collisions) {
        // A singleton's old copy is on its way out.
        collisions.clear();
    }

    @Override
    public void end() {}
}
