package dev.heddle.nvml;

import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.library.LibraryCall;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The calls for what never changes about a device. They agree with the driver API. */
final class Identity {
    private static final int SHORT_BUS_ID_BYTES = 16;
    private static final int LONG_BUS_ID = 36;
    private static final int LONG_BUS_ID_BYTES = 32;
    private static final int DEFAULT_COMPUTE_MODE = 0;

    // nvmlGpuP2PCapsIndex_t and nvmlGpuP2PStatus_t.
    private static final int OVER_NVLINK = 2;
    private static final int LAST_CAPABILITY = 4;
    private static final int PEERS_OK = 0;
    private static final int PEERS_NOT_SUPPORTED = 5;

    private Identity() {}

    static String uuidOf(DeviceProperties properties) {
        return "GPU-" + properties.uuid();
    }

    private static DeviceProperties properties(LibraryCall call, long device) {
        return Listing.device(call, device).properties();
    }

    static void name(LibraryCall call, long device, long out, int capacity) {
        ProgramMemory.putString(call, out, capacity, properties(call, device).name());
    }

    static void uuid(LibraryCall call, long device, long out, int capacity) {
        ProgramMemory.putString(call, out, capacity, uuidOf(properties(call, device)));
    }

    /** The older structures end before the long form of the address. The numbers of vendor and model stay 0. */
    static void pci(LibraryCall call, boolean withLongId, long device, long out) {
        DeviceProperties.PciAddress pci = properties(call, device).pci();
        ByteBuffer info = ProgramMemory.structure(LONG_BUS_ID + (withLongId ? LONG_BUS_ID_BYTES : 0));
        info.put(busId("%04X", pci)).position(SHORT_BUS_ID_BYTES);
        info.putInt(pci.domain()).putInt(pci.bus()).putInt(pci.device());
        if (withLongId) {
            info.put(LONG_BUS_ID, busId("%08X", pci));
        }
        ProgramMemory.put(call, out, info);
    }

    private static byte[] busId(String domainFormat, DeviceProperties.PciAddress pci) {
        return (domainFormat + ":%02X:%02X.0")
                .formatted(pci.domain(), pci.bus(), pci.device())
                .getBytes(StandardCharsets.US_ASCII);
    }

    static void capability(LibraryCall call, long device, long major, long minor) {
        Listing.device(call, device);
        ProgramMemory.putInt(call, major, call.machine().capability() / 10);
        ProgramMemory.putInt(call, minor, call.machine().capability() % 10);
    }

    static void computeMode(LibraryCall call, long device, long out) {
        Listing.device(call, device);
        ProgramMemory.putInt(call, out, DEFAULT_COMPUTE_MODE);
    }

    static void busWidth(LibraryCall call, long device, long out) {
        ProgramMemory.putInt(call, out, properties(call, device).memoryBusBits());
    }

    static void mostClock(LibraryCall call, long device, int type, long out) {
        DeviceProperties properties = properties(call, device);
        int kilohertz = Sensor.clock(type) == Sensor.MEMORY_MEGAHERTZ
                ? properties.memoryClockKilohertz()
                : properties.clockKilohertz();
        ProgramMemory.putInt(call, out, kilohertz / 1000);
    }

    static void isMig(LibraryCall call, long device, long out) {
        Listing.device(call, device);
        ProgramMemory.putInt(call, out, 0);
    }

    static void peerStatus(LibraryCall call, long one, long other, int capability, long out) {
        boolean reaches = Listing.device(call, one).canReach(Listing.device(call, other));
        Result.INVALID_ARGUMENT.unless(capability >= 0 && capability <= LAST_CAPABILITY);
        ProgramMemory.putInt(call, out, reaches && capability != OVER_NVLINK ? PEERS_OK : PEERS_NOT_SUPPORTED);
    }

    static void lacking(LibraryCall call, long device) {
        Listing.device(call, device);
        throw Result.NOT_SUPPORTED.failure();
    }
}
