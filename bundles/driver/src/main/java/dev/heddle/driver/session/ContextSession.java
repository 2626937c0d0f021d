package dev.heddle.driver.session;

import dev.heddle.api.Dim3;
import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.DeviceProperties;
import dev.heddle.api.backend.Launch;
import dev.heddle.api.frontend.Signature;
import dev.heddle.api.ir.Variable;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.api.session.Session;
import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.CudaException;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.context.Contexts;
import dev.heddle.driver.launch.KernelLaunch;
import dev.heddle.driver.memory.Allocations;
import dev.heddle.driver.memory.Copies;
import dev.heddle.driver.memory.Fills;
import dev.heddle.driver.module.DeviceFunction;
import dev.heddle.driver.module.FunctionSettings;
import dev.heddle.driver.module.Functions;
import dev.heddle.driver.module.Modules;
import dev.heddle.driver.stream.Stream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Makes the driver API's own calls, in a context of its own and on its default stream. */
final class ContextSession implements Session {
    private final Driver driver;
    private final Context context;

    ContextSession(Driver driver, int device) {
        this.driver = driver;
        context = call(new Caller(driver), () -> "open device " + device, caller -> {
            driver.initialize();
            result(out -> Contexts.cuCtxCreate(caller, out, 0, device));
            return caller.context();
        });
    }

    @Override
    public DeviceProperties properties() {
        return context.device().properties();
    }

    @Override
    public long allocate(long bytes) {
        return get(
                () -> "allocate " + bytes + " bytes",
                caller -> result(out -> Allocations.cuMemAlloc(caller, out, bytes)));
    }

    @Override
    public void free(long address) {
        run(() -> "free memory", caller -> Allocations.cuMemFree(caller, address));
    }

    @Override
    public void copy(long to, long from, long bytes) {
        run(() -> "copy " + bytes + " bytes", caller -> Copies.cuMemcpy(caller, to, from, bytes));
    }

    @Override
    public void fill(long address, byte value, long bytes) {
        run(
                () -> "fill " + bytes + " bytes",
                caller -> Fills.cuMemsetD8(caller, address, Byte.toUnsignedInt(value), bytes));
    }

    @Override
    public long load(MemorySegment image) {
        return get(() -> "load the module", caller -> Modules.load(caller, image));
    }

    @Override
    public void unload(long module) {
        run(() -> "unload the module", caller -> Modules.cuModuleUnload(caller, module));
    }

    @Override
    public Variable variable(long module, String name) {
        return get(() -> "get the variable " + name, caller -> {
            try (Arena arena = Arena.ofConfined()) {
                long text = arena.allocateFrom(name).address();
                long bytes = arena.allocate(ValueLayout.JAVA_LONG).address();
                long address = result(out -> Modules.cuModuleGetGlobal(caller, out, bytes, module, text));
                return new Variable(address, NativeMemory.getLong(bytes));
            }
        });
    }

    @Override
    public long function(long module, String name) {
        return get(() -> "get the kernel " + name, caller -> {
            try (Arena arena = Arena.ofConfined()) {
                long text = arena.allocateFrom(name).address();
                return result(out -> Modules.cuModuleGetFunction(caller, out, module, text));
            }
        });
    }

    @Override
    public Signature signature(long function) {
        return get(
                () -> "describe the kernel",
                caller -> DeviceFunction.of(caller, function).signature());
    }

    @Override
    public void launch(long handle, Dim3 grid, Dim3 block, int dynamicSharedBytes, byte[] parameters) {
        run(() -> "launch " + grid + " blocks of " + block + " threads", caller -> {
            Stream stream = Stream.of(caller, 0);
            DeviceFunction function = DeviceFunction.of(caller, handle);
            // A C program has to ask for more than the default first.
            if (dynamicSharedBytes > function.maxDynamicSharedBytes()) {
                Functions.cuFuncSetAttribute(
                        caller, handle, FunctionSettings.MAX_DYNAMIC_SHARED_BYTES, dynamicSharedBytes);
            }
            byte[] arguments = function.prepared().blank().clone();
            System.arraycopy(parameters, 0, arguments, 0, parameters.length);
            new KernelLaunch(function, new Launch(grid, block, dynamicSharedBytes, arguments, false)).submit(stream);
        });
    }

    @Override
    public void synchronize() {
        run(() -> "finish the queued work", Contexts::cuCtxSynchronize);
    }

    /** Makes a call that stores eight bytes through a pointer, and returns them. */
    private static long result(LongConsumer call) {
        try (Arena arena = Arena.ofConfined()) {
            long out = arena.allocate(ValueLayout.JAVA_LONG).address();
            call.accept(out);
            return NativeMemory.getLong(out);
        }
    }

    private void run(Supplier<String> purpose, Consumer<Caller> action) {
        get(purpose, caller -> {
            action.accept(caller);
            return true;
        });
    }

    private <T> T get(Supplier<String> purpose, Function<Caller, T> action) {
        Caller caller = new Caller(driver);
        caller.push(context);
        return call(caller, purpose, action);
    }

    /** Each failure is a new exception. A fault is thrown again and again, and one cannot suppress itself. */
    private <T> T call(Caller caller, Supplier<String> purpose, Function<Caller, T> action) {
        driver.enter();
        try {
            return action.apply(caller);
        } catch (CudaException e) {
            throw new HeddleException(
                    Status.of(e.code()), "cannot " + purpose.get() + ": CUDA_ERROR_" + e.getMessage());
        } catch (HeddleException e) {
            throw new HeddleException(e.status(), "cannot " + purpose.get() + ": " + e.getMessage(), e);
        } finally {
            driver.leave();
        }
    }
}
