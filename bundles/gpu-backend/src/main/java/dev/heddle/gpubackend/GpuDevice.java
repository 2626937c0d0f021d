package dev.heddle.gpubackend;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.LoadedKernel;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.backend.VirtualMemory;
import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.codegen.KernelCompiler;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.frontend.Kernel;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Optional;

/** One GPU. It is opened at its first use, as that takes time and memory on a GPU that the program may never want. */
public class GpuDevice implements Device {
    private final Host host;
    private final ModuleApi api;
    private final Gpu gpu;
    private final QueueWords.Pool words = new QueueWords.Pool(this);
    private final GpuVirtualMemory virtualMemory;
    private volatile boolean guardsKernels;
    private volatile boolean open;
    private long handle;

    public GpuDevice(Host host, ModuleApi api, Gpu gpu) {
        this.host = host;
        this.api = api;
        this.gpu = gpu;
        this.virtualMemory = new GpuVirtualMemory(this, gpu.ordinal());
    }

    /** Makes this the calling thread's device, and returns the API, whose calls then concern it. */
    public final ModuleApi select() {
        api.run(Call.SELECT_DEVICE, handle());
        return api;
    }

    @Override
    public final DeviceProperties properties() {
        return gpu.properties();
    }

    @Override
    public final long freeMemory() {
        try (Arena arena = Arena.ofConfined()) {
            return select().ask(
                            Call.MEMORY_INFO,
                            arena.allocate(Long.BYTES, Long.BYTES).address());
        }
    }

    @Override
    public final long allocate(long bytes) {
        return select().ask(Call.ALLOCATE, atLeastOne(bytes));
    }

    @Override
    public final void free(long address, long bytes) {
        release(Call.FREE, address);
    }

    @Override
    public final long allocatePinned(long bytes) {
        return select().ask(Call.ALLOCATE_PINNED, atLeastOne(bytes), api.pinnedFlags());
    }

    @Override
    public final void freePinned(long address, long bytes) {
        release(Call.FREE_PINNED, address);
    }

    @Override
    public final long register(long hostAddress, long bytes) {
        select().run(Call.REGISTER, hostAddress, bytes, ModuleApi.PORTABLE_AND_MAPPED);
        return api.ask(Call.REGISTERED_ADDRESS, hostAddress, 0);
    }

    @Override
    public final void registerInPlace(long hostAddress, long bytes) {
        if (register(hostAddress, bytes) != hostAddress && !api.reachInPlace(hostAddress, bytes)) {
            unregister(hostAddress);
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    properties().name() + " cannot reach host memory at the host's addresses, as its kernel driver"
                            + " has no shared virtual memory");
        }
    }

    @Override
    public final void unregister(long hostAddress) {
        release(Call.UNREGISTER, hostAddress);
    }

    @Override
    public final boolean canReach(Device peer) {
        return peer instanceof GpuDevice other
                && other.gpu.ordinal() != gpu.ordinal()
                && api.ask(Call.CAN_REACH_PEER, gpu.ordinal(), other.gpu.ordinal()) != 0;
    }

    @Override
    public final void reach(Device peer) {
        long peerHandle = ((GpuDevice) peer).handle();
        int code = select().attempt(Call.REACH_PEER, peerHandle, 0);
        if (code != ModuleApi.PEER_ALREADY_REACHED) {
            api.check(Call.REACH_PEER, code);
        }
    }

    @Override
    public final Optional<VirtualMemory> virtualMemory() {
        return virtualMemory.granularity() > 0 ? Optional.of(virtualMemory) : Optional.empty();
    }

    @Override
    public final Queue newQueue(int priority) {
        return new GpuQueue(this, priority);
    }

    @Override
    public final Event newEvent(boolean timed) {
        return new GpuEvent(this, timed);
    }

    /** Guarded code serves programs that may trap and those that cannot alike. */
    @Override
    public final List<Target> generalTargets(int stackBytes) {
        Target any = target(new BlockShape.Any(), stackBytes, Target.Dispatch.GUARDED);
        return gpu.specialisesOnBlocks()
                ? List.of(target(new BlockShape.WholeWarps(), stackBytes, Target.Dispatch.GUARDED), any)
                : List.of(any);
    }

    final Target target(BlockShape shape, int stackBytes, Target.Dispatch dispatch) {
        return new Target(gpu.generator(), gpu.processor(), shape, stackBytes, dispatch);
    }

    @Override
    public final LoadedKernel load(Kernel kernel, int stackBytes) {
        Variants variants = new Variants(this, host.service(KernelCompiler.class), kernel, stackBytes);
        TranslatedKernel translated = new TranslatedKernel(this, kernel.signature(), variants);
        if (loadsEagerly()) {
            translated.preload();
        }
        return translated;
    }

    @Override
    public final boolean loadsEagerly() {
        return api.loadingWaits();
    }

    /** Gives the GPU back. Its queues have been closed, though some may still be ending. */
    public final void close() {
        if (open) {
            words.close();
            api.close(gpu.ordinal());
        }
    }

    /** Frees something. After a fault the runtime refuses every call, which must not stop a program's clean-up. */
    public final void release(Call call, long... arguments) {
        int code = select().attempt(call, arguments);
        if (!isFault(code)) {
            api.check(call, code);
        }
    }

    /** Whether a code tells of an earlier kernel's fault, and not of the call that returned it. */
    final boolean isFault(int code) {
        return code != ModuleApi.SUCCESS && api.statusOf(code).isFault();
    }

    /**
     * A trap that only sets the status word does not stop the kernels queued behind it. So once a kernel that may trap
     * has been loaded, all are launched in the form that checks first. Programs that cannot trap pay nothing.
     */
    final void guardKernels() {
        guardsKernels = true;
    }

    final boolean guardsKernels() {
        return guardsKernels;
    }

    /** The API, for calls that do not depend on the thread's device. */
    final ModuleApi api() {
        return api;
    }

    final Host host() {
        return host;
    }

    final Gpu gpu() {
        return gpu;
    }

    final QueueWords.Pool words() {
        return words;
    }

    private long handle() {
        if (!open) {
            synchronized (this) {
                if (!open) {
                    handle = api.open(gpu.ordinal());
                    open = true;
                }
            }
        }
        return handle;
    }

    /** For 0 bytes, HIP succeeds with a null address and NVIDIA's driver fails. */
    private static long atLeastOne(long bytes) {
        return bytes == 0 ? 1 : bytes;
    }
}
