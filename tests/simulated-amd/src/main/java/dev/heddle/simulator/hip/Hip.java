package dev.heddle.simulator.hip;

import dev.heddle.api.Dim3;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.simulator.gpu.Gpu;
import dev.heddle.simulator.isa.Unsupported;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** HIP's entry points, by name. Each takes its C arguments as 64-bit words. Thread-safe. */
final class Hip {
    private static final int INFER_DIRECTION = 4;

    private final int version;
    private final Failures failures;
    private final Devices devices;
    private final Streams streams;
    private final Events events = new Events();
    private final Allocations allocations;
    private final Reservations reservations;
    private final Transfers transfers;
    private final Modules modules;
    private final Map<Integer, MemorySegment> errorNames = new ConcurrentHashMap<>();

    /** {@code abort} ends the process over a failure in queued work. */
    Hip(Settings settings, Consumer<Throwable> abort) {
        version = settings.majorVersion() < 7 ? 60_342_134 : 70_051_831;
        failures = new Failures(settings.majorVersion(), abort);
        devices = new Devices(settings.gpus());
        streams = new Streams(failures, settings.hardwareQueues());
        allocations = new Allocations(devices, streams);
        reservations = new Reservations(devices, allocations);
        transfers = new Transfers(devices, allocations, reservations, failures);
        modules = new Modules(settings);
    }

    /** Returns the function's result. Throws where the process must end. */
    long call(String function, long... a) {
        if (function.equals("hipGetErrorName")) {
            return errorNames
                    .computeIfAbsent((int) a[0], code -> Arena.global().allocateFrom(HipError.nameOf(code)))
                    .address();
        }
        Misuse.unless(!streams.isInCallback(), "a call from a stream's callback");
        try {
            failures.check();
            deviceCall(function, a);
            failures.check();
            return 0;
        } catch (HipError.Refusal refusal) {
            return refusal.error.code;
        }
    }

    private void deviceCall(String function, long[] a) {
        switch (function) {
            case "hipInit" -> noFlags((int) a[0]);
            case "hipRuntimeGetVersion" -> putInt(a[0], version);
            case "hipGetDeviceCount" -> putInt(a[0], devices.count());
            case "hipGetDevicePropertiesR0600" -> devices.describe(a[0], (int) a[1]);
            case "hipGetDevice" -> putInt(a[0], devices.current().ordinal());
            case "hipSetDevice" -> devices.choose((int) a[0]);
            case "hipDeviceCanAccessPeer" -> putInt(a[0], devices.arePeers((int) a[1], (int) a[2]) ? 1 : 0);
            case "hipDeviceEnablePeerAccess" -> {
                noFlags((int) a[1]);
                allocations.enablePeerAccess((int) a[0]);
            }
            default -> memoryCall(function, a);
        }
    }

    private void memoryCall(String function, long[] a) {
        switch (function) {
            case "hipMemGetInfo" -> {
                put(a[0], allocations.freeBytes(devices.current()));
                put(a[1], Gpu.MEMORY_BYTES);
            }
            case "hipMalloc" -> put(a[0], allocations.allocate(a[1]));
            case "hipHostMalloc" -> put(a[0], allocations.allocatePinned(a[1], (int) a[2]));
            case "hipFree", "hipHostFree" -> allocations.free(a[0]);
            case "hipHostRegister" -> allocations.register(a[0], a[1]);
            case "hipMemAdvise" -> allocations.advise(a[0], a[1], (int) a[2], (int) a[3]);
            case "hipHostUnregister" -> allocations.unregister(a[0]);
            case "hipHostGetDevicePointer" -> {
                noFlags((int) a[2]);
                HipError.INVALID_VALUE.unless(allocations.deviceAddress(a[1]) != 0);
                put(a[0], allocations.deviceAddress(a[1]));
            }
            case "hipMemGetAllocationGranularity" -> {
                reservations.located(a[1]);
                put(a[0], Reservations.GRANULARITY);
            }
            case "hipMemAddressReserve" -> {
                noFlags((int) a[4]);
                put(a[0], reservations.reserve(a[1], a[2], a[3]));
            }
            case "hipMemAddressFree" -> reservations.release(a[0]);
            case "hipMemCreate" -> {
                noFlags((int) a[3]);
                put(a[0], reservations.create(a[1], a[2]));
            }
            case "hipMemRelease" -> reservations.destroy(a[0]);
            case "hipMemMap" -> {
                noFlags((int) a[4]);
                reservations.map(a[0], a[1], a[2], a[3]);
            }
            case "hipMemUnmap" -> reservations.unmap(a[0], a[1]);
            case "hipMemSetAccess" -> reservations.setAccess(a[0], a[1], a[2], a[3]);
            default -> transferCall(function, a);
        }
    }

    private void transferCall(String function, long[] a) {
        switch (function) {
            case "hipMemcpyAsync" -> {
                inferredDirection((int) a[3]);
                transfers.copy(a[0], a[1], a[2], streams.get(a[4]));
            }
            case "hipMemcpy2DAsync" -> {
                inferredDirection((int) a[6]);
                transfers.copyRows(a[0], a[1], a[2], a[3], a[4], a[5], streams.get(a[7]));
            }
            case "hipMemsetD8Async" -> transfers.fill(a[0], (int) a[1], Byte.BYTES, a[2], streams.get(a[3]));
            case "hipMemsetD16Async" -> transfers.fill(a[0], (int) a[1], Short.BYTES, a[2], streams.get(a[3]));
            case "hipMemsetD32Async" -> transfers.fill(a[0], (int) a[1], Integer.BYTES, a[2], streams.get(a[3]));
            case "hipStreamWaitValue32" ->
                transfers.awaitValue(a[1], Integer.BYTES, a[2], (int) a[3], a[4], streams.get(a[0]));
            case "hipStreamWaitValue64" ->
                transfers.awaitValue(a[1], Long.BYTES, a[2], (int) a[3], a[4], streams.get(a[0]));
            default -> orderingCall(function, a);
        }
    }

    private void orderingCall(String function, long[] a) {
        switch (function) {
            case "hipStreamCreateWithPriority" -> put(a[0], streams.create(devices.current(), (int) a[1], (int) a[2]));
            case "hipStreamDestroy" -> streams.destroy(a[0]);
            case "hipStreamQuery" ->
                HipError.NOT_READY.unless(streams.get(a[0]).last().isDone());
            case "hipStreamSynchronize" -> streams.get(a[0]).synchronize();
            case "hipStreamWaitEvent" -> {
                noFlags((int) a[2]);
                CompletableFuture<Long> completion = events.completion(a[1]);
                streams.get(a[0]).enqueue(completion::join);
            }
            case "hipStreamAddCallback" -> {
                noFlags((int) a[3]);
                streams.addCallback(a[0], a[1], a[2]);
            }
            case "hipEventCreateWithFlags" -> put(a[0], events.create(devices.current(), (int) a[1]));
            case "hipEventDestroy" -> events.destroy(a[0]);
            case "hipEventRecord" -> events.record(a[0], streams.get(a[1]));
            case "hipEventQuery" ->
                HipError.NOT_READY.unless(events.completion(a[0]).isDone());
            case "hipEventSynchronize" -> events.completion(a[0]).join();
            case "hipEventElapsedTime" -> putInt(a[0], Float.floatToIntBits(events.millisecondsBetween(a[1], a[2])));
            default -> moduleCall(function, a);
        }
    }

    private void moduleCall(String function, long[] a) {
        switch (function) {
            case "hipModuleLoadData" -> put(a[0], modules.load(devices.current(), a[1]));
            case "hipModuleUnload" -> modules.unload(a[0]);
            case "hipModuleGetFunction" -> put(a[0], modules.function(a[1], NativeMemory.getString(a[2])));
            case "hipFuncGetAttribute" -> putInt(a[0], modules.attribute(devices.current(), a[2], (int) a[1]));
            case "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor" ->
                putInt(a[0], modules.occupancy(devices.current(), a[1], (int) a[2], a[3]));
            case "hipModuleLaunchKernel" -> {
                if (a[10] != 0) {
                    throw new Unsupported("a launch's \"extra\" options");
                }
                launch(a, false);
            }
            case "hipModuleLaunchCooperativeKernel" -> launch(a, true);
            default -> throw new Unsupported(function);
        }
    }

    private void launch(long[] a, boolean cooperative) {
        Dim3 grid = new Dim3((int) a[1], (int) a[2], (int) a[3]);
        Dim3 block = new Dim3((int) a[4], (int) a[5], (int) a[6]);
        modules.launch(a[0], grid, block, (int) a[7], streams.get(a[8]), a[9], cooperative);
    }

    private static void inferredDirection(int kind) {
        if (kind != INFER_DIRECTION) {
            throw new Unsupported("a copy with a stated direction");
        }
    }

    private static void noFlags(int flags) {
        HipError.INVALID_VALUE.unless(flags == 0);
    }

    private static void put(long address, long value) {
        HipError.INVALID_VALUE.unless(address != 0);
        NativeMemory.putLong(address, value);
    }

    private static void putInt(long address, int value) {
        HipError.INVALID_VALUE.unless(address != 0);
        NativeMemory.putInt(address, value);
    }
}
