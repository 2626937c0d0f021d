package dev.heddle.driver.module;

import static dev.heddle.driver.call.Checks.require;
import static dev.heddle.driver.call.Out.offerLong;
import static dev.heddle.driver.call.Out.putInt;
import static dev.heddle.driver.call.Out.putLong;

import dev.heddle.api.frontend.ModuleVariable;
import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.In;
import dev.heddle.driver.call.Resource;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.context.Context;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The calls that load modules and look inside them. */
public final class Modules {
    private static final int EAGER_LOADING = 1;
    private static final int LAZY_LOADING = 2;

    private Modules() {}

    public static void cuModuleGetLoadingMode(Caller caller, long mode) {
        caller.driver().devices();
        boolean eager =
                caller.driver().host().setting("CUDA_MODULE_LOADING").orElse("").equals("EAGER");
        putInt(mode, eager ? EAGER_LOADING : LAZY_LOADING);
    }

    public static void cuModuleLoad(Caller caller, long out, long path) {
        load(caller, out, path, true, JitOptions.none());
    }

    public static void cuModuleLoadData(Caller caller, long out, long image) {
        cuModuleLoadDataEx(caller, out, image, 0, 0, 0);
    }

    public static void cuModuleLoadDataEx(
            Caller caller, long out, long image, int optionCount, long options, long values) {
        caller.context();
        ImageSource.refuseWrapper(caller.driver(), image);
        load(caller, out, image, false, new JitOptions(optionCount, options, values));
    }

    /** Also takes the runtime's wrapper, for the export table through which older runtimes load their modules. */
    public static void loadWrapped(Caller caller, long out, long image) {
        load(caller, out, image, false, JitOptions.none());
    }

    private static void load(Caller caller, long out, long source, boolean isPath, JitOptions options) {
        Context context = caller.context();
        require(out != 0);
        Library library = new Library(caller.driver(), options.open(caller.driver(), source, isPath, false));
        putLong(out, library.moduleIn(context).handle());
    }

    /** Loads an image whose length is known, and returns the module's handle. */
    public static long load(Caller caller, MemorySegment image) {
        Context context = caller.context();
        return new Library(caller.driver(), ImageSource.inSegment(caller.driver(), image))
                .moduleIn(context)
                .handle();
    }

    public static void cuModuleUnload(Caller caller, long handle) {
        LoadedModule module = LoadedModule.of(caller, handle);
        require(!module.library().isPublic(), Result.NOT_PERMITTED);
        module.unload();
    }

    public static void cuModuleGetFunction(Caller caller, long out, long handle, long name) {
        LoadedModule module = LoadedModule.of(caller, handle);
        DeviceFunction function = module.function(module.library().kernel(In.name(name)));
        if (module.context().device().backend().loadsEagerly()) {
            function.code();
        }
        putLong(out, function.handle());
    }

    public static void cuModuleGetFunctionCount(Caller caller, long count, long handle) {
        putInt(
                count,
                LoadedModule.of(caller, handle).library().image().kernelNames().size());
    }

    public static void cuModuleEnumerateFunctions(Caller caller, long out, int capacity, long handle) {
        LoadedModule module = LoadedModule.of(caller, handle);
        enumerate(out, capacity, module.library(), kernel -> module.function(kernel));
    }

    static void enumerate(long out, int capacity, Library library, Function<LibraryKernel, Resource> resourceOf) {
        require(out != 0);
        List<String> names = library.image().kernelNames();
        for (int i = 0; i < Math.min(names.size(), Integer.toUnsignedLong(capacity)); i++) {
            putLong(
                    out + (long) Long.BYTES * i,
                    resourceOf.apply(library.kernel(names.get(i))).handle());
        }
    }

    public static void cuModuleGetGlobal(Caller caller, long address, long bytes, long handle, long name) {
        LoadedModule module = LoadedModule.of(caller, handle);
        module.context().check();
        describe(address, bytes, module.variable(In.name(name)));
    }

    static void describe(long address, long bytes, Optional<Symbol> found) {
        require(address != 0 || bytes != 0);
        require(found.isPresent(), Result.NOT_FOUND);
        Symbol symbol = found.orElseThrow();
        require(
                symbol.storage() != ModuleVariable.Storage.TEXTURE
                        && symbol.storage() != ModuleVariable.Storage.SURFACE,
                Result.NOT_FOUND);
        offerLong(address, symbol.address());
        offerLong(bytes, symbol.bytes());
    }
}
