package dev.heddle.api.os;

import dev.heddle.api.HeddleException;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.Set;

/** The operating system. The launcher implements it. Thread-safe; failures are {@link HeddleException}s. */
public interface Platform {
    enum Access {
        NONE,
        READ,
        READ_WRITE,
        READ_EXECUTE
    }

    /** How long all processors together have worked and rested, and the readings that the system has of them. */
    record ProcessorState(long busyTicks, long idleTicks, OptionalInt celsius, OptionalInt megahertz) {}

    /** What {@link #callGuarded} returns after a bad memory access. */
    long FAULT_ADDRESS = -1;

    /** What {@link #callGuarded} returns after any other processor fault. */
    long FAULT_INSTRUCTION = -2;

    long pageSize();

    /** The memory that this process may use, within its control group's limit. */
    long totalMemory();

    long availableMemory();

    /** The processor's marketing name. */
    String processorName();

    /** The processor's instruction-set extensions in lower case, such as {@code avx2} and {@code avx512f}. */
    Set<String> processorFeatures();

    ProcessorState processorState();

    /** The user's folder for Heddle's disposable files, which may not exist yet. */
    Path cacheDirectory();

    /** Creates a folder for this user alone if it is missing. Returns whether it is there, and nobody else may write to it. */
    boolean claimFolder(Path folder);

    /** Reserves page-aligned, inaccessible address space, at {@code hint} if that is not 0 and is free. */
    long reserve(long hint, long bytes);

    /** Returns any part of a reservation, whatever is mapped in it. */
    void release(long address, long bytes);

    /** Sets the access to reserved pages. Pages read as zero until written, and take memory only then. */
    void protect(long address, long bytes, Access access);

    /** Puts a range back in the state that {@link #reserve} left it in, dropping its contents. */
    void discard(long address, long bytes);

    /** Whether the process can read a range, or also write it. It finds out by trying, and changes nothing. */
    boolean allows(long address, long bytes, Access access);

    /** Moves pages of one access over reserved ones, without copying them, and releases the addresses that they had. */
    void move(long from, long bytes, long to);

    /** Asks for huge pages in a range, where the system has them. */
    void preferHugePages(long address, long bytes);

    /** Creates zeroed memory that can be mapped at several addresses, and returns its handle. */
    long createMappable(long bytes);

    /** Maps part of a mappable over reserved pages, with no access. {@link #discard} unmaps it. */
    void map(long address, long bytes, long mappable, long offset);

    /** Drops the handle. The memory lives until it is unmapped too. */
    void closeMappable(long mappable);

    /**
     * Loads a library, by file name or path, for the life of the process. Its symbols stay private, and it prefers its
     * own definitions to the process's, unless the program has an allocator of its own.
     */
    NativeLibrary load(String library);

    /**
     * As {@link #load}, but the process's definitions come first, as if the program had linked the library. One that
     * reads the C library's variables, such as {@code environ}, needs this, since a program may hold their live copies.
     */
    NativeLibrary loadLikeTheProgram(String library);

    /** The address of a function of the process's C library, such as {@code memcpy}. */
    long cFunction(String name);

    Doorbell newDoorbell();

    /**
     * Runs generated code, {@code int64_t function(int64_t argument)}, in the default floating-point environment. The
     * code may switch stacks, and must not call into Java.
     *
     * @return its result, which must not be negative, or one of the {@code FAULT} values
     */
    long callGuarded(long function, long argument);
}
