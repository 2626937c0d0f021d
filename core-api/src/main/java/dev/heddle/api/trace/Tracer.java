package dev.heddle.api.trace;

import dev.heddle.api.codegen.Target;
import dev.heddle.api.frontend.Frontend;
import dev.heddle.api.frontend.Kernel;
import java.util.Optional;

/**
 * Records what a program asks for and what comes of it. The driver and the kernel cache call it, but only if {@link
 * #SETTING} is set. Times are those of {@link System#nanoTime}. Thread-safe. It fails nobody: it reports its own troubles.
 */
public interface Tracer {
    /** What only the driver knows of a call's arguments. */
    interface Glossary {
        /** The name of the kernel that a handle stands for, if it does. */
        Optional<String> kernelName(long handle);

        boolean isDeviceMemory(long address);
    }

    /**
     * A call that has just returned.
     *
     * @param api the name of its table
     * @param function its index there
     * @param perThread whether it came through its {@code _ptds} or {@code _ptsz} symbol
     * @param arguments the address of its arguments, each in eight bytes
     * @param result its status, or the bits of its value
     * @param failure the {@code CUresult} of a library's call that failed in the driver, else 0
     */
    record Call(String api, int function, boolean perThread, long arguments, long result, int failure, long start) {}

    /**
     * A call that a shim answered by itself.
     *
     * @param symbol empty if {@code function} tells which it was
     * @param arguments as the shim wrote them out
     * @param text what it returned in place of a {@code result}, or empty
     */
    record Note(
            String api, int function, String symbol, String arguments, int result, String text, long start, long end) {}

    /**
     * Something that a stream has done.
     *
     * @param kind such as {@code kernel} or {@code copy}
     */
    record Activity(String kind, String name, String details, int device, long stream, long start, long end) {}

    /** The variable that lists the files. */
    String SETTING = "HEDDLE_TRACE";

    void call(Call call, Glossary glossary);

    void note(Note note);

    void activity(Activity activity);

    /** Why the calling thread's call is about to fail. */
    void remark(String message);

    void compiled(Kernel kernel, Target target, boolean fromCache, long start);

    /** Saves the module of a kernel that came from a {@link #watched} frontend. */
    void failedToCompile(Kernel kernel);

    /** The same frontend, but a module is saved when anything fails on it. */
    Frontend watched(Frontend frontend);

    /** The name of a function, as {@link Call} identifies it. */
    String symbol(String api, int function);

    /** Writes out what is waiting, and from now on each record at once. For when the program exits. */
    void flush();
}
