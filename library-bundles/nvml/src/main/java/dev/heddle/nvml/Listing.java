package dev.heddle.nvml;

import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.library.LibraryCall;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The calls that find devices. A handle is only a marked index, so it is the same in every process. */
final class Listing {
    private static final long FIRST_HANDLE = 0x4e564d4cL << 16;
    private static final int HANDLE_STEP = 16;

    /** The domain and the function may be left out. */
    private static final Pattern BUS_ID =
            Pattern.compile("(?:(\\p{XDigit}{1,8}):)?(\\p{XDigit}{1,2}):(\\p{XDigit}{1,2})(?:\\.0)?");

    private Listing() {}

    static Device device(LibraryCall call, long handle) {
        return call.machine().devices().get(indexOf(call, handle));
    }

    private static int indexOf(LibraryCall call, long handle) {
        long index = (handle - FIRST_HANDLE) / HANDLE_STEP;
        Result.INVALID_ARGUMENT.unless(handle % HANDLE_STEP == 0
                && index >= 0
                && index < call.machine().devices().size());
        return (int) index;
    }

    static void count(LibraryCall call, long out) {
        ProgramMemory.putInt(call, out, call.machine().devices().size());
    }

    static void index(LibraryCall call, long device, long out) {
        ProgramMemory.putInt(call, out, indexOf(call, device));
    }

    static void byIndex(LibraryCall call, int index, long out) {
        long handle = FIRST_HANDLE + HANDLE_STEP * Integer.toUnsignedLong(index);
        indexOf(call, handle);
        ProgramMemory.putLong(call, out, handle);
    }

    static void byUuid(LibraryCall call, long text, long out) {
        String wanted = ProgramMemory.getString(call, text);
        first(call, out, properties -> Identity.uuidOf(properties).equals(wanted));
    }

    static void byBusId(LibraryCall call, long text, long out) {
        Matcher parts = BUS_ID.matcher(ProgramMemory.getString(call, text));
        Result.INVALID_ARGUMENT.unless(parts.matches());
        DeviceProperties.PciAddress wanted = new DeviceProperties.PciAddress(
                HexFormat.fromHexDigits(Objects.requireNonNullElse(parts.group(1), "0")),
                HexFormat.fromHexDigits(parts.group(2)),
                HexFormat.fromHexDigits(parts.group(3)));
        first(call, out, properties -> properties.pci().equals(wanted));
    }

    private static void first(LibraryCall call, long out, Predicate<DeviceProperties> matches) {
        Result.INVALID_ARGUMENT.unless(out != 0);
        List<Device> devices = call.machine().devices();
        int index = IntStream.range(0, devices.size())
                .filter(i -> matches.test(devices.get(i).properties()))
                .findFirst()
                .orElseThrow(Result.NOT_FOUND::failure);
        byIndex(call, index, out);
    }
}
