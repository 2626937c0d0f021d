package dev.heddle.driver.memory;

import static dev.heddle.api.os.NativeMemory.getInt;
import static dev.heddle.api.os.NativeMemory.getLong;
import static dev.heddle.driver.call.Checks.require;
import static dev.heddle.driver.call.Out.putInt;
import static dev.heddle.driver.call.Out.putLong;

import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Region;
import dev.heddle.api.os.Platform;
import dev.heddle.driver.call.Checks;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.stream.Operation;
import dev.heddle.driver.stream.Stream;
import dev.heddle.driver.trace.Trace;
import org.jspecify.annotations.Nullable;

/** A checked memset of rows of 1-, 2- or 4-byte elements. One of no elements does nothing. */
public final class Fill implements Operation {
    private static final int PITCH = 8;
    private static final int VALUE = 16;
    private static final int ELEMENT_BYTES = 20;
    private static final int WIDTH = 24;
    private static final int HEIGHT = 32;

    private final long address;
    private final long pitch;
    private final int value;
    private final int elementBytes;
    private final long width;
    private final long height;
    private final @Nullable Allocation target;

    Fill(Driver driver, long address, long pitch, int value, int elementBytes, long width, long height) {
        require(elementBytes == 1 || elementBytes == 2 || elementBytes == 4);
        this.address = address;
        this.pitch = pitch;
        this.value = value;
        this.elementBytes = elementBytes;
        this.width = width;
        this.height = height;
        if (width == 0 || height == 0) {
            target = null;
        } else {
            long rowBytes = Checks.span(width, elementBytes, 0);
            require(address % elementBytes == 0 && (height == 1 || (pitch >= rowBytes && pitch % elementBytes == 0)));
            target = driver.memory()
                    .covering(address, height == 1 ? rowBytes : Checks.span(height - 1, pitch, rowBytes));
            require(target.access() == Platform.Access.READ_WRITE);
        }
    }

    /** From a {@code CUDA_MEMSET_NODE_PARAMS}. */
    public static Fill read(Driver driver, long fill) {
        require(fill != 0);
        return new Fill(
                driver,
                getLong(fill),
                getLong(fill + PITCH),
                getInt(fill + VALUE),
                getInt(fill + ELEMENT_BYTES),
                getLong(fill + WIDTH),
                getLong(fill + HEIGHT));
    }

    public void write(long fill) {
        putLong(fill, address);
        putLong(fill + PITCH, pitch);
        putInt(fill + VALUE, value);
        putInt(fill + ELEMENT_BYTES, elementBytes);
        putLong(fill + WIDTH, width);
        putLong(fill + HEIGHT, height);
    }

    @Override
    public void enqueue(Stream stream) {
        if (target != null) {
            target.noteUse(stream);
            long rowBytes = width * elementBytes;
            long rowStep = height == 1 ? rowBytes : pitch;
            Region region = new Region(target.deviceAddress(address), true, rowStep, rowStep * height);
            Extent extent = new Extent(rowBytes, height, 1);
            Trace trace = stream.context().driver().trace();
            if (trace == null) {
                stream.queue().fill(region, extent, value, elementBytes);
            } else {
                trace.fill(stream, region, extent, () -> stream.queue().fill(region, extent, value, elementBytes));
            }
        }
    }

    /** Runs it as the calls without {@code Async} do: to its end only if the host can tell. */
    void run(Stream stream) {
        if (target != null) {
            stream.forbidCapture();
            stream.submit(this);
            if (target.isHostAccessible() || target.isSynchronous()) {
                stream.synchronize();
            }
        }
    }

    void runAsync(Stream stream) {
        if (target != null) {
            stream.submit(this);
        }
    }
}
