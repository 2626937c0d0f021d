package dev.heddle.driver.module;

import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.frontend.Kernel;
import dev.heddle.api.frontend.ModuleVariable;
import dev.heddle.api.frontend.Signature;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.call.Out;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.device.VisibleDevice;
import dev.heddle.driver.memory.ManagedVariable;
import dev.heddle.driver.swap.Swapper;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An image whose PTX Heddle compiles, and whose variables the driver therefore owns. */
final class TranslatedImage implements Image {
    private final Driver driver;
    private final CodeModule module;
    private final Map<String, ManagedVariable> managed = new HashMap<>();
    private final Set<String> relocated = new HashSet<>();
    private final @Nullable ModuleDump dump;

    TranslatedImage(Driver driver, CodeModule module) {
        this.driver = driver;
        this.module = module;
        Optional<String> folder = driver.host().setting("HEDDLE_DUMP_DIR");
        this.dump = folder.isPresent() ? new ModuleDump(driver.host(), Path.of(folder.get()), module) : null;
    }

    /** A kernel that is about to be given its code. */
    Kernel use(String name) {
        if (dump != null) {
            dump.add(name);
        }
        return module.kernel(name).orElseThrow();
    }

    CodeModule module() {
        return module;
    }

    @Override
    public List<String> kernelNames() {
        return module.kernelNames();
    }

    @Override
    public boolean hasKernel(String name) {
        return module.kernel(name).isPresent();
    }

    @Override
    public Signature signature(String kernel) {
        return module.kernel(kernel).orElseThrow().signature();
    }

    @Override
    public synchronized Optional<Symbol> managed(String name) {
        ModuleVariable variable = module.variable(name).orElse(null);
        if (variable == null || variable.storage() != ModuleVariable.Storage.MANAGED) {
            return Optional.empty();
        }
        ManagedVariable memory = managed.get(name);
        if (memory == null) {
            VisibleDevice device = driver.devices().getFirst();
            long bytes = Math.max(variable.bytes(), 1);
            memory = new ManagedVariable(device, device.backend().allocatePinned(bytes), bytes);
            Out.clear(memory.address(), bytes);
            Out.putBytes(memory.address(), TranslatedInstance.initialBytes(variable));
            driver.memory().add(memory);
            managed.put(name, memory);
        }
        return Optional.of(new Symbol(memory.address(), variable.bytes(), variable.storage()));
    }

    /** True once for each managed variable. The addresses in its first value are those of the first context to ask. */
    synchronized boolean claimRelocation(String name) {
        return relocated.add(name);
    }

    @Override
    public Instance instantiate(Context context) {
        return new TranslatedInstance(context, this);
    }

    @Override
    public synchronized void close() {
        for (ManagedVariable memory : managed.values()) {
            driver.memory().remove(memory);
            memory.device().backend().freePinned(memory.address(), memory.bytes());
        }
        managed.clear();
        Swapper swapper = driver.swapper();
        if (swapper != null) {
            swapper.forget(module);
        }
    }
}
