package dev.heddle.llvm;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.os.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;

/** One module's way through LLVM, and the native objects that it needs. */
final class Compilation implements AutoCloseable {
    private static final int LEVEL_NONE = 0;
    private static final int LEVEL_DEFAULT = 2;
    private static final int RELOCATION_PIC = 2;
    private static final int CODE_MODEL_DEFAULT = 0;
    private static final int VERIFIER_RETURNS_STATUS = 2;
    private static final int FILE_ASSEMBLY = 0;
    private static final int FILE_OBJECT = 1;

    private record Owned(String disposer, long handle) {}

    private final Arena arena = Arena.ofConfined();
    private final Deque<Owned> owned = new ArrayDeque<>();
    private final long result = arena.allocate(ValueLayout.JAVA_LONG).address();
    private final long message = arena.allocate(ValueLayout.JAVA_LONG).address();
    private final LlvmC c;
    private final String triple;
    private final Llvm.Options options;

    Compilation(LlvmC c, String triple, Llvm.Options options) {
        this.c = c;
        this.triple = triple;
        this.options = options;
    }

    Llvm.Output run(String text, Llvm.Form form) {
        long machine = createMachine();
        long context = own("ContextDispose", c.call("ContextCreate"));
        Diagnostics diagnostics = new Diagnostics(c);
        diagnostics.attach(context, arena);

        long module = parse(context, text);
        c.call("SetTarget", module, string(triple));
        c.call("SetModuleDataLayout", module, own("DisposeTargetData", c.call("CreateTargetDataLayout", machine)));
        check(c.test("VerifyModule", module, VERIFIER_RETURNS_STATUS, message));
        optimise(module, machine);

        byte[] bytes = form == Llvm.Form.OPTIMISED_IR
                ? c.take(c.call("PrintModuleToString", module)).getBytes(StandardCharsets.UTF_8)
                : emit(module, machine, form == Llvm.Form.ASSEMBLY ? FILE_ASSEMBLY : FILE_OBJECT);
        if (!diagnostics.errors.isEmpty()) {
            throw failure(diagnostics.errors.getFirst());
        }
        return new Llvm.Output(bytes, diagnostics.warnings);
    }

    private long createMachine() {
        check(c.test("GetTargetFromTriple", string(triple), result, message));
        long machine = c.call(
                "CreateTargetMachine",
                NativeMemory.getLong(result),
                string(triple),
                string(options.processor()),
                string(options.features()),
                options.optimising() ? LEVEL_DEFAULT : LEVEL_NONE,
                RELOCATION_PIC,
                CODE_MODEL_DEFAULT);
        return own("DisposeTargetMachine", machine);
    }

    private long parse(long context, String text) {
        MemorySegment source = arena.allocateFrom(text);
        long buffer = c.call(
                "CreateMemoryBufferWithMemoryRange", source.address(), source.byteSize() - 1, string("kernel"), 1);
        check(c.test("ParseIRInContext", context, buffer, result, message)); // Takes the buffer over.
        return own("DisposeModule", NativeMemory.getLong(result));
    }

    private void optimise(long module, long machine) {
        long settings = own("DisposePassBuilderOptions", c.call("CreatePassBuilderOptions"));
        long error = c.call("RunPasses", module, string(options.passes()), machine, settings);
        if (error != 0) {
            throw failure(NativeMemory.getString(own("DisposeErrorMessage", c.call("GetErrorMessage", error))));
        }
    }

    private byte[] emit(long module, long machine, int fileType) {
        check(c.test("TargetMachineEmitToMemoryBuffer", machine, module, fileType, message, result));
        long buffer = own("DisposeMemoryBuffer", NativeMemory.getLong(result));
        return NativeMemory.at(c.call("GetBufferStart", buffer), c.call("GetBufferSize", buffer))
                .toArray(ValueLayout.JAVA_BYTE);
    }

    /** Frees the message that the last call left, if any, and throws it if the call failed. */
    private void check(boolean failed) {
        long address = NativeMemory.getLong(message);
        NativeMemory.putLong(message, 0);
        String text = address == 0 ? "" : c.take(address);
        if (failed) {
            throw failure(text);
        }
    }

    private static HeddleException failure(String reason) {
        return new HeddleException(
                Status.UNKNOWN, "LLVM refused the code that Heddle made, which is a bug in Heddle: " + reason.strip());
    }

    private long string(String text) {
        return arena.allocateFrom(text).address();
    }

    private long own(String disposer, long handle) {
        owned.push(new Owned(disposer, handle));
        return handle;
    }

    @Override
    public void close() {
        owned.forEach(object -> c.call(object.disposer(), object.handle()));
        arena.close();
    }
}
