package dev.heddle.nvidia;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.backend.Extent;
import dev.heddle.api.backend.Region;
import dev.heddle.api.os.NativeLibrary;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.gpubackend.Call;
import dev.heddle.gpubackend.Gpu;
import dev.heddle.gpubackend.ModuleApi;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;

/** NVIDIA's driver. All work on a GPU happens in its primary context. */
final class CudaApi extends ModuleApi {
    private static final int JIT_ERROR_LOG = 5;
    private static final int JIT_ERROR_LOG_BYTES = 6;
    private static final int LOG_BYTES = 4096;
    private static final int MAX_DYNAMIC_SHARED_BYTES = 8;
    private static final int NAME_BYTES = 256;
    private static final long UNIFIED_MEMORY = 4;

    /** Values of {@code CUdevice_attribute}. */
    private static final class Fact {
        static final int CLOCK = 13;
        static final int MULTIPROCESSORS = 16;
        static final int INTEGRATED = 18;
        static final int PCI_BUS = 33;
        static final int PCI_DEVICE = 34;
        static final int MEMORY_CLOCK = 36;
        static final int MEMORY_BUS_BITS = 37;
        static final int L2_BYTES = 38;
        static final int PCI_DOMAIN = 50;
        static final int CAPABILITY_MAJOR = 75;
        static final int CAPABILITY_MINOR = 76;
    }

    private final NativeLibrary library;

    CudaApi(NativeLibrary library) {
        super(library, CudaSymbols.TABLE);
        this.library = library;
    }

    /** The variants that take a name are for the rarer functions that HIP's backend does without. */
    int attempt(String symbol, long... arguments) {
        return (int) library.function(symbol).call(arguments);
    }

    void run(String symbol, long... arguments) {
        int code = attempt(symbol, arguments);
        if (code != SUCCESS) {
            throw failure(symbol, code);
        }
    }

    long ask(String symbol, long... arguments) {
        return ask(library.function(symbol), symbol, arguments);
    }

    Gpu describe(int ordinal) {
        String processor = "sm_" + fact(ordinal, Fact.CAPABILITY_MAJOR) + fact(ordinal, Fact.CAPABILITY_MINOR);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(NAME_BYTES);
            run("cuDeviceGetName", name.address(), NAME_BYTES, ordinal);
            MemorySegment identity = arena.allocate(2 * Long.BYTES);
            run("cuDeviceGetUuid_v2", identity.address(), ordinal);
            ByteBuffer identityBytes = identity.asByteBuffer();
            DeviceProperties properties = new DeviceProperties(
                    name.getString(0),
                    processor,
                    new UUID(identityBytes.getLong(), identityBytes.getLong()),
                    new DeviceProperties.PciAddress(
                            fact(ordinal, Fact.PCI_DOMAIN),
                            fact(ordinal, Fact.PCI_BUS),
                            fact(ordinal, Fact.PCI_DEVICE)),
                    ask("cuDeviceTotalMem_v2", ordinal),
                    fact(ordinal, Fact.MULTIPROCESSORS),
                    fact(ordinal, Fact.CLOCK),
                    fact(ordinal, Fact.MEMORY_CLOCK),
                    fact(ordinal, Fact.MEMORY_BUS_BITS),
                    fact(ordinal, Fact.L2_BYTES),
                    fact(ordinal, Fact.INTEGRATED) != 0);
            // Launches are never cut up or given a stand-in: past the GPU's limits they fail, as without Heddle.
            return new Gpu(ordinal, properties, "nvptx", processor, Integer.MAX_VALUE, Long.MAX_VALUE, false);
        }
    }

    /** Loads PTX, a fatbin or a cubin. A failure's message is the JIT compiler's log, if it wrote one. */
    long loadImage(long image) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment log = arena.allocate(LOG_BYTES + 1);
            MemorySegment options = arena.allocateFrom(ValueLayout.JAVA_INT, JIT_ERROR_LOG, JIT_ERROR_LOG_BYTES);
            MemorySegment values = arena.allocateFrom(ValueLayout.JAVA_LONG, log.address(), LOG_BYTES);
            try {
                return ask(Call.LOAD_MODULE, image, 2, options.address(), values.address());
            } catch (HeddleException e) {
                String text = log.getString(0);
                throw text.isEmpty() ? e : new HeddleException(e.status(), text, e);
            }
        }
    }

    @Override
    protected String backend() {
        return "nvidia";
    }

    @Override
    protected long open(int ordinal) {
        return ask("cuDevicePrimaryCtxRetain", ordinal);
    }

    /** With the last reference goes the context, and the hundreds of megabytes that it takes on the GPU. */
    @Override
    protected void close(int ordinal) {
        run("cuDevicePrimaryCtxRelease_v2", ordinal);
    }

    /** A GPU that can use the host's address is given no other. */
    @Override
    protected boolean reachInPlace(long hostAddress, long bytes) {
        return false;
    }

    @Override
    protected Status statusOf(int code) {
        return switch (code) {
            // A launch timed out, or an instruction got an address of the wrong space.
            case 702, 717 -> Status.LAUNCH_FAILED;
            case 720 -> Status.LAUNCH_OUT_OF_RESOURCES;
            default -> Status.of(code);
        };
    }

    @Override
    protected String nameOf(int code) {
        try (Arena arena = Arena.ofConfined()) {
            long name = arena.allocate(Long.BYTES, Long.BYTES).address();
            return attempt(Call.ERROR_NAME, code, name) == SUCCESS
                    ? NativeMemory.getString(NativeMemory.getLong(name))
                    : "an unknown error";
        }
    }

    @Override
    protected int pinnedFlags() {
        return PORTABLE_AND_MAPPED;
    }

    @Override
    protected int copy(long stream, long to, long from, long bytes) {
        return attempt(Call.COPY, to, from, bytes, stream);
    }

    @Override
    protected int copyRows(long stream, Region to, Region from, Extent slice) {
        // CUDA_MEMCPY2D: for each side x, y, type, host address, device address, array and pitch; then the extent.
        long[] fields = {
            0,
            0,
            UNIFIED_MEMORY,
            0,
            from.address(),
            0,
            from.pitch(),
            0,
            0,
            UNIFIED_MEMORY,
            0,
            to.address(),
            0,
            to.pitch(),
            slice.rowBytes(),
            slice.rows()
        };
        try (Arena arena = Arena.ofConfined()) {
            return attempt(
                    Call.COPY_ROWS,
                    arena.allocateFrom(ValueLayout.JAVA_LONG, fields).address(),
                    stream);
        }
    }

    @Override
    protected long loadModule(byte[] code) {
        try (Arena arena = Arena.ofConfined()) {
            // The code is PTX, which must end in a NUL.
            return loadImage(arena.allocateFrom(ValueLayout.JAVA_BYTE, Arrays.copyOf(code, code.length + 1))
                    .address());
        }
    }

    @Override
    protected boolean loadingWaits() {
        return true;
    }

    @Override
    protected void allowDynamicShared(long function, int bytes) {
        run("cuFuncSetAttribute", function, MAX_DYNAMIC_SHARED_BYTES, bytes);
    }

    private int fact(int ordinal, int attribute) {
        return (int) ask(Call.DESCRIBE_DEVICE, attribute, ordinal);
    }
}
