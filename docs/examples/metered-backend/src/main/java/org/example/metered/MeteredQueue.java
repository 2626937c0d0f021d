package org.example.metered;

import dev.heddle.api.Host;
import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Launch;
import dev.heddle.api.backend.LoadedKernel;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.backend.QueueAccess;
import dev.heddle.api.backend.Region;
import java.util.function.Consumer;

record MeteredQueue(Host host, Queue inner) implements Queue {
    @Override
    public void launch(LoadedKernel kernel, Launch launch) {
        host.report("launching " + launch.grid().count() * launch.block().count() + " threads");
        inner.launch(kernel, launch);
    }

    @Override
    public void copy(Region to, Region from, Extent extent) {
        inner.copy(to, from, extent);
    }

    @Override
    public void fill(Region to, Extent extent, int pattern, int patternBytes) {
        inner.fill(to, extent, pattern, patternBytes);
    }

    @Override
    public void record(Event event) {
        inner.record(event);
    }

    @Override
    public void await(Event event) {
        inner.await(event);
    }

    @Override
    public void awaitValue(long address, int bytes, Condition condition, long operand) {
        inner.awaitValue(address, bytes, condition, operand);
    }

    @Override
    public void call(Runnable function) {
        inner.call(function);
    }

    @Override
    public void withAccess(Consumer<QueueAccess> action) {
        inner.withAccess(action);
    }

    @Override
    public boolean isIdle() {
        return inner.isIdle();
    }

    @Override
    public void synchronize() {
        inner.synchronize();
    }

    @Override
    public void close() {
        inner.close();
    }
}
