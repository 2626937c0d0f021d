package dev.heddle.llvm;

import dev.heddle.api.Host;
import dev.heddle.api.os.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.List;

/** The compiler for one of LLVM's targets. Thread-safe: each compilation has a context of its own. */
public final class Llvm {
    public enum Architecture {
        X86("X86", "x86_64-unknown-linux-gnu"),
        NVPTX("NVPTX", "nvptx64-nvidia-cuda");

        private final String component;
        private final String triple;

        Architecture(String component, String triple) {
            this.component = component;
            this.triple = triple;
        }
    }

    /**
     * What to compile for, and how.
     *
     * @param features such as {@code +avx2,+fma}
     * @param passes the optimiser's pipeline, as {@code opt -passes} takes it
     * @param optimising whether the back end takes time over scheduling and registers
     */
    public record Options(String processor, String features, String passes, boolean optimising) {}

    /** What {@link #compile} stops at. */
    public enum Form {
        OPTIMISED_IR,
        ASSEMBLY,
        OBJECT
    }

    /** The compiled bytes, and the warnings that LLVM gave on the way. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Output(byte[] bytes, List<String> warnings) {}

    private final LlvmC c;
    private final Architecture architecture;

    /** Loads the library, which the installation holds. */
    public Llvm(Host host, Architecture architecture) {
        this(host.platform().load(host.home().resolve("native/libLLVM.so").toString()), architecture);
    }

    public Llvm(NativeLibrary library, Architecture architecture) {
        this.c = new LlvmC(library);
        this.architecture = architecture;
        // Targets register themselves in a global list, without a lock.
        synchronized (Llvm.class) {
            for (String part : List.of("TargetInfo", "Target", "TargetMC", "AsmPrinter")) {
                c.call("Initialize" + architecture.component + part);
            }
            if (architecture == Architecture.X86) {
                c.call("InitializeX86AsmParser");
                keepSourceOrder();
            }
        }
    }

    /**
     * A warp's value takes several registers, whose instructions are independent and stand side by side. To save
     * registers, the scheduler would finish with one before the next, and leave the processor waiting on latencies.
     */
    private void keepSourceOrder() {
        try (Arena arena = Arena.ofConfined()) {
            long name = arena.allocateFrom("heddle").address();
            long option = arena.allocateFrom("-enable-misched=false").address();
            long words = arena.allocateFrom(ValueLayout.JAVA_LONG, name, option).address();
            c.call("ParseCommandLineOptions", 2, words, name);
        }
    }

    public Output compile(String module, Options options, Form form) {
        try (Compilation compilation = new Compilation(c, architecture.triple, options)) {
            return compilation.run(module, form);
        }
    }
}
