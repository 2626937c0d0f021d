package dev.heddle.nvml;

import dev.heddle.api.HeddleException;
import dev.heddle.api.backend.Device;
import dev.heddle.api.library.LibraryCall;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;

/** The calls for what a device is doing. */
final class Readings {
    // The structures that state their version, with their size in its low bits.
    private static final int MEMORY_VERSION_2 = 2 << 24 | 40;
    private static final int TEMPERATURE_VERSION_1 = 1 << 24 | 12;
    private static final int SENSOR_TYPE = 4;
    private static final int TEMPERATURE = 8;

    private static final int NO_MIG_INSTANCE = -1;

    private static final Map<String, Monitor> MONITORS = new ConcurrentHashMap<>();

    private Readings() {}

    private static Monitor monitor(LibraryCall call) {
        return MONITORS.computeIfAbsent(call.machine().backend(), backend -> switch (backend) {
            case "cpu" -> new ProcessorMonitor(call.host().platform());
            case "hip" -> smiIfInstalled(call);
            default -> new Monitor();
        });
    }

    private static Monitor smiIfInstalled(LibraryCall call) {
        try {
            return new SmiMonitor(call.host());
        } catch (HeddleException e) {
            call.reportOnce("NVML can read no sensors: " + e.getMessage());
            return new Monitor();
        }
    }

    static void memory(LibraryCall call, long handle, long out) {
        Device device = Listing.device(call, handle);
        long total = device.properties().totalMemory();
        long used = Math.clamp(monitor(call).usedMemory(device), 0, total);
        ByteBuffer info = ProgramMemory.structure(3 * Long.BYTES);
        ProgramMemory.put(call, out, info.putLong(total).putLong(total - used).putLong(used));
    }

    static void versionedMemory(LibraryCall call, long handle, long out) {
        Device device = Listing.device(call, handle);
        Result.FUNCTION_NOT_FOUND.unless(ProgramMemory.getInt(call, out) == MEMORY_VERSION_2);
        // Behind the total come the reserved bytes, and then the first version's other fields.
        memory(call, handle, out + 2 * Long.BYTES);
        ByteBuffer head = ProgramMemory.structure(2 * Long.BYTES);
        ProgramMemory.put(
                call, out + Long.BYTES, head.putLong(device.properties().totalMemory()));
    }

    /** Where only the memory's share is unknown it is 0, since callers cannot do without the other. */
    static void utilisation(LibraryCall call, long handle, long out) {
        Result.INVALID_ARGUMENT.unless(out != 0);
        sensor(call, Sensor.BUSY_PERCENT, handle, out);
        OptionalInt memory = monitor(call).read(Listing.device(call, handle), Sensor.MEMORY_BUSY_PERCENT);
        ProgramMemory.putInt(call, out + Integer.BYTES, memory.orElse(0));
    }

    static void temperature(LibraryCall call, long handle, int sensorType, long out) {
        Result.INVALID_ARGUMENT.unless(sensorType == 0);
        sensor(call, Sensor.CELSIUS, handle, out);
    }

    static void versionedTemperature(LibraryCall call, long handle, long out) {
        Result.ARGUMENT_VERSION_MISMATCH.unless(ProgramMemory.getInt(call, out) == TEMPERATURE_VERSION_1);
        temperature(call, handle, ProgramMemory.getInt(call, out + SENSOR_TYPE), out + TEMPERATURE);
    }

    static void clock(LibraryCall call, long handle, int type, long out) {
        sensor(call, Sensor.clock(type), handle, out);
    }

    static void sensor(LibraryCall call, Sensor sensor, long handle, long out) {
        Device device = Listing.device(call, handle);
        Result.INVALID_ARGUMENT.unless(out != 0);
        ProgramMemory.putInt(call, out, monitor(call).read(device, sensor).orElseThrow(Result.NOT_SUPPORTED::failure));
    }

    static void processes(LibraryCall call, boolean withInstances, long handle, long count, long out) {
        Device device = Listing.device(call, handle);
        long capacity = Integer.toUnsignedLong(ProgramMemory.getInt(call, count));
        List<Monitor.User> users = monitor(call).users(call.machine(), device);
        ProgramMemory.putInt(call, count, users.size());
        Result.INSUFFICIENT_SIZE.unless(users.size() <= capacity);
        ByteBuffer infos = ProgramMemory.structure(users.size() * (withInstances ? 3 : 2) * Long.BYTES);
        for (Monitor.User user : users) {
            infos.putLong(user.process()).putLong(user.bytes());
            if (withInstances) {
                infos.putInt(NO_MIG_INSTANCE).putInt(NO_MIG_INSTANCE);
            }
        }
        if (!users.isEmpty()) {
            ProgramMemory.put(call, out, infos);
        }
    }
}
