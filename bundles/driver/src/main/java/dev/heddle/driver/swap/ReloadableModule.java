package dev.heddle.driver.swap;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.frontend.Frontend;
import dev.heddle.api.frontend.Kernel;
import dev.heddle.api.frontend.ModuleVariable;
import dev.heddle.api.frontend.Signature;
import dev.heddle.api.ir.Program;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A module that another frontend can read again. Graphs hold argument buffers and memory holds variables, so the new
 * reading must agree with the old about all that the driver has asked.
 */
final class ReloadableModule implements CodeModule {
    /** Null if the program may have freed it. */
    private final @Nullable MemorySegment image;

    private final Set<String> usedVariables = ConcurrentHashMap.newKeySet();
    private final Set<String> usedKernels = ConcurrentHashMap.newKeySet();
    private volatile boolean constantsUsed;
    private volatile CodeModule module;

    ReloadableModule(CodeModule module, @Nullable MemorySegment image) {
        this.module = module;
        this.image = image;
    }

    private final class Entry implements Kernel {
        private final String name;

        Entry(String name) {
            this.name = name;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public String fingerprint() {
            return present().fingerprint();
        }

        @Override
        public Signature signature() {
            Signature signature = present().signature();
            usedKernels.add(name);
            return signature;
        }

        @Override
        public Program lower() {
            return present().lower();
        }

        private Kernel present() {
            return module.kernel(name)
                    .orElseThrow(() -> new HeddleException(Status.NOT_FOUND, "the frontend finds no kernel " + name));
        }
    }

    /** Takes effect at once, since new code is compiled from it. */
    void reload(Frontend frontend, Ledger ledger) {
        if (image == null) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    "the program loaded a module through a fatbin wrapper that it did not promise to preserve,"
                            + " so the module cannot be read again");
        }
        CodeModule former = module;
        CodeModule fresh = frontend.load(image, true);
        for (String name : usedKernels) {
            requireSame(
                    "the arguments of kernel " + name,
                    former.kernel(name).map(Kernel::signature),
                    fresh.kernel(name).map(Kernel::signature));
        }
        for (String name : usedVariables) {
            requireSame("variable " + name, former.variable(name), fresh.variable(name));
        }
        if (constantsUsed) {
            requireSame("a module's constants", former.constants(), fresh.constants());
        }
        module = fresh;
        ledger.restoreOnFailure(() -> module = former);
    }

    private static void requireSame(String what, Object former, Object fresh) {
        if (!former.equals(fresh)) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    "the new frontend lays out " + what + " differently, which the program already depends on");
        }
    }

    @Override
    public List<String> kernelNames() {
        return module.kernelNames();
    }

    @Override
    public Optional<Kernel> kernel(String name) {
        return module.kernel(name).isPresent() ? Optional.of(new Entry(name)) : Optional.empty();
    }

    @Override
    public Optional<ModuleVariable> variable(String name) {
        Optional<ModuleVariable> variable = module.variable(name);
        if (variable.isPresent()) {
            usedVariables.add(name);
        }
        return variable;
    }

    @Override
    public long constantBankBytes() {
        return module.constantBankBytes();
    }

    @Override
    public List<ModuleVariable> constants() {
        List<ModuleVariable> constants = module.constants();
        constantsUsed = true;
        return constants;
    }

    @Override
    public byte[] image() {
        return module.image();
    }
}
