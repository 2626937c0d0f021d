package dev.heddle.driver.module;

import static dev.heddle.driver.call.Checks.require;

import dev.heddle.api.backend.LoadedKernel;
import dev.heddle.api.frontend.Binding;
import dev.heddle.api.frontend.Signature;
import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.CudaException;
import dev.heddle.driver.call.Handles;
import dev.heddle.driver.call.Resource;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.context.PrintBuffer;
import dev.heddle.driver.device.Limits;
import dev.heddle.driver.launch.StagedLaunch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A kernel in one context: a {@code CUfunction}. It gets its code and binds its variables at first use. Thread-safe. */
public final class DeviceFunction extends Resource {
    /**
     * What every launch needs.
     *
     * @param blank an argument buffer with the bindings filled in
     * @param workspaceOffset where a cooperative launch puts the grid's workspace in it, or -1
     * @param numberOffset where each launch puts its number in it, or -1
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared, and each launch makes its own copy of the array.
    public record Prepared(
            LoadedKernel code,
            int stackBytes,
            byte[] blank,
            int workspaceOffset,
            int numberOffset,
            @Nullable PrintBuffer printBuffer) {}

    private final LoadedModule module;
    private final LibraryKernel kernel;
    private final FunctionSettings settings;
    private final StagedLaunch staged = new StagedLaunch();
    private final Map<Integer, LoadedKernel> codeByStack = new HashMap<>();
    private volatile @Nullable Signature signature;
    private volatile @Nullable Prepared prepared;

    DeviceFunction(LoadedModule module, LibraryKernel kernel) {
        this.module = module;
        this.kernel = kernel;
        this.settings = new FunctionSettings(kernel.settingsOn(module.context().device()));
    }

    /** The function of a handle. For a {@code CUkernel}, that is the one in the current context. */
    public static DeviceFunction of(Caller caller, long handle) {
        DeviceFunction function = caller.handles().find(handle, DeviceFunction.class);
        return function != null
                ? function
                : caller.handles()
                        .get(handle, LibraryKernel.class, Result.INVALID_HANDLE)
                        .in(caller.context());
    }

    /** The function of a {@code CUfunction} or a {@code CUkernel}, which must be usable in a context. */
    public static DeviceFunction in(Context context, long handle) {
        Resource resource = context.driver().handles().find(handle, Resource.class);
        if (resource instanceof LibraryKernel kernel) {
            return kernel.in(context);
        }
        if (resource instanceof DeviceFunction function && function.context().equals(context)) {
            return function;
        }
        throw new CudaException(Result.INVALID_HANDLE);
    }

    /** The name of a {@code CUfunction} or a {@code CUkernel}. */
    public static Optional<String> nameOf(Handles handles, long handle) {
        return Optional.ofNullable(handles.find(handle, DeviceFunction.class))
                .map(DeviceFunction::kernel)
                .or(() -> Optional.ofNullable(handles.find(handle, LibraryKernel.class)))
                .map(LibraryKernel::name);
    }

    public Context context() {
        return module.context();
    }

    public String name() {
        return kernel.name();
    }

    /** The handle of the matching {@code CUkernel}, or 0 if the module is no library's. */
    public long kernelHandle() {
        return kernel.handle();
    }

    LoadedModule module() {
        return module;
    }

    LibraryKernel kernel() {
        return kernel;
    }

    FunctionSettings settings() {
        return settings;
    }

    public StagedLaunch staged() {
        return staged;
    }

    public Signature signature() {
        Signature known = signature;
        if (known == null) {
            known = kernel.signature();
            signature = known;
        }
        return known;
    }

    public int maxThreads() {
        int declared = signature().maxThreads();
        return declared == 0 ? Limits.BLOCK_THREADS : Math.min(declared, Limits.BLOCK_THREADS);
    }

    public int maxDynamicSharedBytes() {
        return settings.maxDynamicSharedBytes(signature());
    }

    /** The code for the context's present stack limit. */
    public LoadedKernel code() {
        return code(context().settings().stackBytes());
    }

    private synchronized LoadedKernel code(int stackBytes) {
        LoadedKernel code = codeByStack.get(stackBytes);
        if (code == null) {
            code = module.instance().code(name(), stackBytes);
            codeByStack.put(stackBytes, code);
        }
        return code;
    }

    boolean isPrepared() {
        return prepared != null;
    }

    /** Fails if the module has been unloaded, which a graph may not know. */
    public Prepared prepared() {
        require(module.isLoaded(), Result.INVALID_HANDLE);
        Prepared ready = prepared;
        int stackBytes = context().settings().stackBytes();
        if (ready == null || ready.stackBytes != stackBytes) {
            ready = prepare(stackBytes);
            prepared = ready;
        }
        return ready;
    }

    private Prepared prepare(int stackBytes) {
        Signature layout = signature();
        ByteBuffer blank = ByteBuffer.allocate(layout.argumentBytes()).order(ByteOrder.LITTLE_ENDIAN);
        int workspaceOffset = -1;
        int numberOffset = -1;
        PrintBuffer printBuffer = null;
        for (int i = 0; i < layout.bindings().size(); i++) {
            Binding binding = layout.bindings().get(i);
            int offset = layout.bindingOffset(i);
            switch (binding.kind()) {
                case VARIABLE ->
                    blank.putLong(
                            offset,
                            module.variable(binding.variable()).orElseThrow().address());
                case CONSTANT_BANK -> blank.putLong(offset, module.instance().constantBank());
                case HEAP -> blank.putLong(offset, context().services().heap());
                case GRID_WORKSPACE -> workspaceOffset = offset;
                case LAUNCH_NUMBER -> numberOffset = offset;
                case PRINT_BUFFER -> {
                    printBuffer = context().services().printBuffer();
                    blank.putLong(offset, printBuffer.address());
                }
            }
        }
        return new Prepared(code(stackBytes), stackBytes, blank.array(), workspaceOffset, numberOffset, printBuffer);
    }
}
