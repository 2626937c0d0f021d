package dev.heddle.driver.memory;

import static dev.heddle.api.os.NativeMemory.getLong;
import static dev.heddle.driver.call.Checks.require;
import static dev.heddle.driver.call.Out.putLong;

import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Region;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.api.os.Platform;
import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.stream.Channel;
import dev.heddle.driver.stream.Operation;
import dev.heddle.driver.stream.Stream;
import dev.heddle.driver.trace.Trace;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A checked copy of a box of bytes. One of an empty box has no places, and does nothing. */
public final class Copy implements Operation {
    private static final int EXTENT_2D = 2 * Endpoint.BYTES_2D;
    private static final int EXTENT_3D = 2 * Endpoint.BYTES_3D;

    private record Route(Endpoint.Place to, Endpoint.Place from) {}

    private final Endpoint to;
    private final Endpoint from;
    private final Extent extent;
    private final @Nullable Route route;

    public Copy(Driver driver, Endpoint to, Endpoint from, Extent extent) {
        this.to = to;
        this.from = from;
        this.extent = extent;
        boolean empty = extent.rowBytes() == 0 || extent.rows() == 0 || extent.slices() == 0;
        this.route = empty ? null : new Route(to.locate(driver, extent), from.locate(driver, extent));
        Allocation target = route == null ? null : route.to.allocation();
        require(target == null || target.access() == Platform.Access.READ_WRITE);
    }

    /** From a {@code CUDA_MEMCPY2D}. */
    static Copy read2d(Driver driver, long copy) {
        require(copy != 0);
        Extent extent = new Extent(getLong(copy + EXTENT_2D), getLong(copy + EXTENT_2D + 8), 1);
        return new Copy(driver, Endpoint.read2d(copy + Endpoint.BYTES_2D), Endpoint.read2d(copy), extent);
    }

    /** From a {@code CUDA_MEMCPY3D} or a {@code CUDA_MEMCPY3D_PEER}. */
    public static Copy read3d(Driver driver, long copy) {
        require(copy != 0);
        Extent extent =
                new Extent(getLong(copy + EXTENT_3D), getLong(copy + EXTENT_3D + 8), getLong(copy + EXTENT_3D + 16));
        return new Copy(driver, Endpoint.read3d(copy + Endpoint.BYTES_3D), Endpoint.read3d(copy), extent);
    }

    public void write3d(long copy) {
        from.write3d(copy);
        to.write3d(copy + Endpoint.BYTES_3D);
        putLong(copy + EXTENT_3D, extent.rowBytes());
        putLong(copy + EXTENT_3D + 8, extent.rows());
        putLong(copy + EXTENT_3D + 16, extent.slices());
    }

    @Override
    public void enqueue(Stream stream) {
        if (route != null) {
            route.to.noteUse(stream);
            route.from.noteUse(stream);
            Region target = route.to.region();
            Region source = route.from.region();
            Trace trace = stream.context().driver().trace();
            if (trace == null) {
                stream.queue().copy(target, source, extent);
            } else {
                trace.copy(stream, target, source, extent, () -> stream.queue().copy(target, source, extent));
            }
        }
    }

    /** Runs it as the calls without {@code Async} do: on the default stream, and to its end if the host can tell. */
    public void run(Caller caller) {
        Stream stream = Stream.of(caller, 0);
        if (route != null) {
            stream.forbidCapture();
            stream.submit(this);
            if (route.to.isHostAccessible() || route.from.isHostAccessible() || crossesDevices(route)) {
                stream.synchronize();
            }
        }
    }

    private static boolean crossesDevices(Route route) {
        Allocation to = route.to.allocation();
        Allocation from = route.from.allocation();
        return to != null && from != null && !to.device().equals(from.device());
    }

    /** Runs it as the {@code Async} calls do, which have finished with pageable memory when they return. */
    public void runAsync(Stream stream) {
        if (route == null) {
            return;
        }
        if (stream.capturing() != null || !(route.to.isPageable() || route.from.isPageable())) {
            stream.submit(this);
        } else if (route.to.region().onDevice()
                && extent.rows() == 1
                && extent.slices() == 1
                && extent.rowBytes() <= Channel.MOST_STAGED_BYTES) {
            stream.submit(
                    new Staged(route.to, NativeMemory.at(route.from.region().address(), extent.rowBytes())));
        } else {
            stream.submit(this);
            stream.synchronize();
        }
    }

    private record Staged(Endpoint.Place to, MemorySegment source) implements Operation {
        @Override
        public void enqueue(Stream stream) {
            to.noteUse(stream);
            Trace trace = stream.context().driver().trace();
            if (trace == null) {
                stage(stream);
            } else {
                Extent extent = Extent.linear(source.byteSize());
                trace.copy(stream, to.region(), Region.host(source.address()), extent, () -> stage(stream));
            }
        }

        private void stage(Stream stream) {
            stream.channel().copyStaged(to.region(), source);
        }
    }
}
