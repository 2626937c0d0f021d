package dev.heddle.driver.trace;

import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Launch;
import dev.heddle.api.backend.Region;
import dev.heddle.api.frontend.Signature;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.api.trace.Tracer;
import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.module.DeviceFunction;
import dev.heddle.driver.stream.Stream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** The driver's side of a traced run. Thread-safe. */
public final class Trace implements Tracer.Glossary {
    // The shim's struct note.
    private static final int SYMBOL = 8;
    private static final int TEXT = 16;
    private static final int START = 24;
    private static final int END = 32;
    private static final int FUNCTION = 40;
    private static final int RESULT = 44;
    private static final int ARGUMENTS = 48;

    private final Driver driver;
    private final Activities activities = new Activities();

    public Trace(Driver driver) {
        this.driver = driver;
    }

    public Tracer tracer() {
        return driver.host().service(Tracer.class);
    }

    /** Takes a call that a shim has answered by itself. */
    public static void noteCall(Caller caller, long note) {
        Objects.requireNonNull(caller.driver().trace())
                .tracer()
                .note(new Tracer.Note(
                        NativeMemory.getString(NativeMemory.getLong(note)),
                        NativeMemory.getInt(note + FUNCTION),
                        NativeMemory.getString(NativeMemory.getLong(note + SYMBOL)),
                        NativeMemory.getString(note + ARGUMENTS),
                        NativeMemory.getInt(note + RESULT),
                        NativeMemory.getString(NativeMemory.getLong(note + TEXT)),
                        NativeMemory.getLong(note + START),
                        NativeMemory.getLong(note + END)));
    }

    public void called(Tracer.Call call) {
        Tracer tracer = tracer();
        tracer.call(call, this);
        activities.collect(tracer, false);
    }

    public void kernel(Stream stream, DeviceFunction function, Launch launch, Runnable enqueue) {
        String arguments = function.signature().parameters().stream()
                .map(parameter -> argument(launch.arguments(), parameter))
                .collect(Collectors.joining(", "));
        String details = "<<<" + launch.grid() + ", " + launch.block() + ", " + launch.dynamicSharedBytes() + ">>>("
                + arguments + ")";
        activities.around(stream, "kernel", function.name(), details, enqueue);
    }

    /** PTX does not tell what a parameter's bits mean. */
    private static String argument(byte[] arguments, Signature.Parameter parameter) {
        if (parameter.bytes() > Long.BYTES) {
            return "{" + parameter.bytes() + " bytes}";
        }
        ByteBuffer bits = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        return "0x"
                + Long.toHexString(bits.put(arguments, parameter.offset(), parameter.bytes())
                        .getLong(0));
    }

    public void copy(Stream stream, Region to, Region from, Extent extent, Runnable enqueue) {
        String details = bytes(extent) + " from " + address(from) + " to " + address(to);
        activities.around(stream, "copy", place(from) + " to " + place(to), details, enqueue);
    }

    public void fill(Stream stream, Region to, Extent extent, Runnable enqueue) {
        activities.around(stream, "fill", place(to), bytes(extent) + " at " + address(to), enqueue);
    }

    public void library(Stream stream, String api, int function, Runnable enqueue) {
        activities.around(stream, "library", tracer().symbol(api, function), "of " + api, enqueue);
    }

    public void flush() {
        activities.collect(tracer(), true);
        tracer().flush();
    }

    @Override
    public Optional<String> kernelName(long handle) {
        return DeviceFunction.nameOf(driver.handles(), handle);
    }

    @Override
    public boolean isDeviceMemory(long address) {
        return driver.memory().find(address) != null;
    }

    private static String bytes(Extent extent) {
        return extent.rowBytes() * extent.rows() * extent.slices() + " bytes";
    }

    private static String place(Region region) {
        return region.onDevice() ? "device" : "host";
    }

    private static String address(Region region) {
        return "0x" + Long.toHexString(region.address());
    }
}
