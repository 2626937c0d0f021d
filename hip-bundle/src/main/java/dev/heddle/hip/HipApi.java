package dev.heddle.hip;

import dev.heddle.api.Status;
import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Region;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeLibrary;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.api.os.Platform;
import dev.heddle.api.os.TemporaryVariable;
import dev.heddle.gpubackend.Call;
import dev.heddle.gpubackend.Gpu;
import dev.heddle.gpubackend.ModuleApi;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * HIP, and every way in which Heddle works around it.
 *
 * <p>Most differences from CUDA are met by never asking HIP. The driver keeps contexts, graphs, pools, arrays, textures,
 * pointer attributes and the device's limits itself, so HIP's other numberings and layouts for those do not matter, nor
 * that all its contexts are one. Every queue is a stream of its own, so HIP never sees the legacy stream's handle, on
 * which some of its queries crash. Arguments go as an array of pointers, never as {@code extra}, whose end marker
 * differs. Copies name no memory types. The shared code checks a block's size before HIP does, asks for no empty
 * allocation, and unmaps one mapping at a time. The rest is below.
 */
final class HipApi extends ModuleApi {
    /** A dispatch packet counts threads, not blocks, in 32 bits. Longer grids are launched in pieces. */
    private static final long THREADS_PER_AXIS = 0xffff_ffffL;

    /** Without it, a kernel may not see what the host writes to pinned memory while it runs. */
    private static final int COHERENT = 0x4000_0000;

    private static final int INFER_DIRECTION = 4;
    private static final int SET_ACCESSED_BY = 5;

    /** Offsets in {@code hipDeviceProp_t}, whose fields mean the same in HIP 6 and 7, as attribute numbers do not. */
    private static final class Property {
        static final int NAME = 0;
        static final int IDENTITY = 256;
        static final int TOTAL_MEMORY = 288;
        static final int SHARED_BYTES = 296;
        static final int CLOCK = 348;
        static final int MULTIPROCESSORS = 388;
        static final int INTEGRATED = 396;
        static final int PCI_BUS = 584;
        static final int PCI_DEVICE = 588;
        static final int PCI_DOMAIN = 592;
        static final int MEMORY_CLOCK = 608;
        static final int MEMORY_BUS_BITS = 612;
        static final int L2_BYTES = 616;
        static final int MANAGED_MEMORY = 652;
        static final int ARCHITECTURE = 1160;
        static final int BYTES = 1472;
    }

    private final NativeFunction advise;

    HipApi(NativeLibrary library) {
        super(library, HipSymbols.TABLE);
        advise = library.function(HipSymbols.ADVISE);
    }

    /** Streams that share a hardware queue wait for each other. HIP has four such queues by default, and CUDA eight. */
    static TemporaryVariable moreHardwareQueues(Platform platform) {
        return TemporaryVariable.byDefault(platform, "GPU_MAX_HW_QUEUES", "8");
    }

    String version() {
        long packed = ask(Call.VERSION);
        return packed / 10_000_000 + "." + packed / 100_000 % 100 + "." + packed % 100_000;
    }

    Gpu describe(int ordinal) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment facts = arena.allocate(Property.BYTES, Long.BYTES);
            run(Call.DESCRIBE_DEVICE, facts.address(), ordinal);
            // HIP loads only code built for exactly this name, features such as ":xnack-" included.
            String processor = facts.getString(Property.ARCHITECTURE);
            // Radeons have 64 KiB, and programs may ask for 99. Global memory then stands in.
            int sharedBytes = (int) facts.get(ValueLayout.JAVA_LONG, Property.SHARED_BYTES);
            return new Gpu(
                    ordinal, properties(facts, processor), "comgr", processor, sharedBytes, THREADS_PER_AXIS, true);
        }
    }

    @Override
    protected String backend() {
        return "hip";
    }

    @Override
    protected long open(int ordinal) {
        return ordinal;
    }

    /** HIP has no way to let go of one GPU. */
    @Override
    protected void close(int ordinal) {}

    /**
     * This is how HIP makes its own managed memory. It takes a kernel driver with shared virtual memory, without which
     * HIP accepts the advice and ignores it.
     */
    @Override
    protected boolean reachInPlace(long hostAddress, long bytes) {
        long count = ask(Call.DEVICE_COUNT);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment facts = arena.allocate(Property.BYTES, Long.BYTES);
            for (int ordinal = 0; ordinal < count; ordinal++) {
                if (attempt(Call.DESCRIBE_DEVICE, facts.address(), ordinal) != SUCCESS
                        || intAt(facts, Property.MANAGED_MEMORY) == 0
                        || (int) advise.call(hostAddress, bytes, SET_ACCESSED_BY, ordinal) != SUCCESS) {
                    return false;
                }
            }
        }
        return true;
    }

    @Override
    protected Status statusOf(int code) {
        return switch (code) {
            // A bad configuration, pitch, device pointer or direction, which CUDA's driver has no codes for.
            case 9, 12, 17, 21 -> Status.INVALID_VALUE;
            // A bad symbol or function.
            case 13, 98 -> Status.NOT_FOUND;
            // An earlier launch failed, or took too long.
            case 53, 702 -> Status.LAUNCH_FAILED;
            // A bad code object. The number is CUDA's for bad PTX, which the program is not guilty of.
            case 218 -> Status.INVALID_IMAGE;
            case 720 -> Status.LAUNCH_OUT_OF_RESOURCES;
            default -> Status.of(code);
        };
    }

    @Override
    protected String nameOf(int code) {
        return NativeMemory.getString(invoke(Call.ERROR_NAME, code));
    }

    @Override
    protected int pinnedFlags() {
        return PORTABLE_AND_MAPPED | COHERENT;
    }

    @Override
    protected int copy(long stream, long to, long from, long bytes) {
        return attempt(Call.COPY, to, from, bytes, INFER_DIRECTION, stream);
    }

    @Override
    protected int copyRows(long stream, Region to, Region from, Extent slice) {
        return attempt(
                Call.COPY_ROWS,
                to.address(),
                to.pitch(),
                from.address(),
                from.pitch(),
                slice.rowBytes(),
                slice.rows(),
                INFER_DIRECTION,
                stream);
    }

    @Override
    protected long loadModule(byte[] code) {
        try (Arena arena = Arena.ofConfined()) {
            return ask(
                    Call.LOAD_MODULE,
                    arena.allocateFrom(ValueLayout.JAVA_BYTE, code).address());
        }
    }

    @Override
    protected boolean loadingWaits() {
        return false;
    }

    /** HIP gives a kernel all of a GPU's shared memory without being asked. */
    @Override
    protected void allowDynamicShared(long function, int bytes) {}

    private static DeviceProperties properties(MemorySegment facts, String processor) {
        int features = processor.indexOf(':');
        String architecture = features < 0 ? processor : processor.substring(0, features);
        String name = facts.getString(Property.NAME);
        DeviceProperties.PciAddress pci = new DeviceProperties.PciAddress(
                intAt(facts, Property.PCI_DOMAIN), intAt(facts, Property.PCI_BUS), intAt(facts, Property.PCI_DEVICE));
        return new DeviceProperties(
                // HIP has no name for a GPU that libdrm's list lacks.
                name.isBlank() ? "AMD " + architecture : name,
                architecture,
                identity(facts, pci),
                pci,
                facts.get(ValueLayout.JAVA_LONG, Property.TOTAL_MEMORY),
                intAt(facts, Property.MULTIPROCESSORS),
                intAt(facts, Property.CLOCK),
                intAt(facts, Property.MEMORY_CLOCK),
                intAt(facts, Property.MEMORY_BUS_BITS),
                intAt(facts, Property.L2_BYTES),
                intAt(facts, Property.INTEGRATED) != 0);
    }

    /** GPUs without a serial number all report "XX", so their place on the bus tells them apart. */
    private static UUID identity(MemorySegment facts, DeviceProperties.PciAddress pci) {
        ByteBuffer bytes = facts.asSlice(Property.IDENTITY, 2 * Long.BYTES).asByteBuffer();
        long high = bytes.getLong();
        long low = bytes.getLong();
        return new UUID(high, low != 0 ? low : (long) pci.domain() << 16 | (long) pci.bus() << 8 | pci.device());
    }

    private static int intAt(MemorySegment facts, int offset) {
        return facts.get(ValueLayout.JAVA_INT, offset);
    }
}
