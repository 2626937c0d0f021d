package dev.heddle.embed;

import dev.heddle.api.session.Session;

/** A loaded module. Its kernels and variables end with it. */
public final class KernelModule implements AutoCloseable {
    private final Lifetime lifetime;
    private final Staging staging;
    private final long handle;

    KernelModule(Lifetime lifetime, Staging staging, long handle) {
        this.lifetime = lifetime;
        this.staging = staging;
        this.handle = handle;
    }

    /** The kernel with this name in the PTX, which is mangled unless its source says {@code extern "C"}. */
    public Kernel kernel(String name) {
        return lifetime.get(session -> {
            long function = session.function(handle, name);
            return new Kernel(lifetime, name, function, session.signature(function));
        });
    }

    /** A {@code __device__} or {@code __constant__} variable. It need not be closed. */
    public Buffer variable(String name) {
        Session.Variable variable = lifetime.get(session -> session.variable(handle, name));
        return new Buffer(lifetime.child("variable", _ -> {}), staging, variable.address(), variable.bytes());
    }

    @Override
    public void close() {
        lifetime.close();
    }
}
