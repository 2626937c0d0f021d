package dev.heddle.gpubackend;

import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.codegen.GpuArguments;
import dev.heddle.api.codegen.KernelCompiler;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.codegen.Target.Dispatch;
import dev.heddle.api.frontend.Kernel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The forms in which one kernel has been compiled and loaded, each when it was first needed. */
final class Variants implements AutoCloseable {
    private final GpuDevice device;
    private final KernelCompiler compiler;
    private final Kernel kernel;
    private final int stackBytes;
    private final Map<String, GpuFunction> functions = new HashMap<>();
    private final List<Long> modules = new ArrayList<>();

    Variants(GpuDevice device, KernelCompiler compiler, Kernel kernel, int stackBytes) {
        this.device = device;
        this.compiler = compiler;
        this.kernel = kernel;
        this.stackBytes = stackBytes;
    }

    /** If only the guarded form is in the cache, as after precompiling, the device goes over to that form. */
    synchronized GpuFunction get(BlockShape shape, Dispatch dispatch) {
        Target target = device.target(shape, stackBytes, dispatch);
        GpuFunction function = functions.get(target.key());
        if (function != null) {
            return function;
        }
        Optional<byte[]> code = compiler.cached(kernel, target);
        if (code.isEmpty() && dispatch == Dispatch.WHOLE) {
            Target guarded = device.target(shape, stackBytes, Dispatch.GUARDED);
            Optional<byte[]> guardedCode = compiler.cached(kernel, guarded);
            if (guardedCode.isPresent()) {
                device.guardKernels();
                return load(guarded, guardedCode.get());
            }
        }
        return load(target, code.isPresent() ? code.get() : compiler.compile(kernel, target));
    }

    private GpuFunction load(Target target, byte[] code) {
        long module = device.select().loadModule(code);
        modules.add(module);
        if (GpuArguments.mayTrap(code)) {
            device.guardKernels();
        }
        GpuFunction function = new GpuFunction(device, module, kernel.name());
        functions.put(target.key(), function);
        return function;
    }

    @Override
    public synchronized void close() {
        functions.clear();
        while (!modules.isEmpty()) {
            device.release(Call.UNLOAD_MODULE, modules.removeLast());
        }
    }
}
