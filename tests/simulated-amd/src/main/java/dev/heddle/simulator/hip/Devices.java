package dev.heddle.simulator.hip;

import dev.heddle.api.os.NativeMemory;
import dev.heddle.simulator.gpu.Gpu;
import dev.heddle.simulator.isa.Processor;
import dev.heddle.simulator.memory.AddressSpace;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** The GPUs, and each thread's choice among them. */
final class Devices {
    private static final int PROPERTY_BYTES = 1472;

    final AddressSpace space = new AddressSpace();
    private final List<Gpu> gpus = new ArrayList<>();

    @SuppressWarnings("ThreadLocalUsage") // The choice belongs to one runtime, and tests make several.
    private final ThreadLocal<Integer> chosen = ThreadLocal.withInitial(() -> 0);

    Devices(List<String> names) {
        for (String name : names) {
            String processor = name.replaceFirst(":integrated$", "");
            gpus.add(new Gpu(gpus.size(), Processor.named(processor), !processor.equals(name), space));
        }
    }

    int count() {
        return gpus.size();
    }

    Gpu get(int ordinal) {
        HipError.INVALID_DEVICE.unless(ordinal >= 0 && ordinal < gpus.size());
        return gpus.get(ordinal);
    }

    Gpu current() {
        return gpus.get(chosen.get());
    }

    void choose(int ordinal) {
        chosen.set(get(ordinal).ordinal());
    }

    /** Only discrete GPUs reach each other's memory. */
    boolean arePeers(int first, int second) {
        return first != second && !get(first).integrated() && !get(second).integrated();
    }

    /** Fills in the fields of a {@code hipDeviceProp_t} that are modelled, and zeroes the others. */
    void describe(long address, int ordinal) {
        Gpu gpu = get(ordinal);
        MemorySegment facts = NativeMemory.at(address, PROPERTY_BYTES).fill((byte) 0);
        facts.setString(0, "Simulated AMD " + gpu.processor());
        // The identity of a GPU without a serial number.
        facts.setString(256, "XX");
        facts.setString(1160, gpu.processor().targetId());
        int kilohertz = 1_000_000;
        facts.asByteBuffer()
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(288, Gpu.MEMORY_BYTES) // totalGlobalMem
                .putLong(296, Gpu.LDS_BYTES) // sharedMemPerBlock
                .putInt(308, gpu.processor().lanes()) // warpSize
                .putInt(320, Gpu.MOST_THREADS) // maxThreadsPerBlock
                .putInt(348, kilohertz) // clockRate
                .putInt(388, Gpu.MULTIPROCESSORS) // multiProcessorCount
                .putInt(396, gpu.integrated() ? 1 : 0) // integrated
                .putInt(584, ordinal + 1) // pciBusID
                .putInt(608, kilohertz) // memoryClockRate
                .putInt(612, 256) // memoryBusWidth
                .putInt(616, 4 << 20) // l2CacheSize
                .putInt(652, 1); // managedMemory
    }
}
