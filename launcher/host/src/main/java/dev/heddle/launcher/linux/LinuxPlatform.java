package dev.heddle.launcher.linux;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.ir.Access;
import dev.heddle.api.os.Doorbell;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeLibrary;
import dev.heddle.api.os.Platform;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Linux on x86-64, through the C library and libheddle.so. */
public final class LinuxPlatform implements Platform {
    private static final long PAGE_SIZE = 4096;

    private static final int PROT_NONE = 0;
    private static final int PROT_READ = 1;
    private static final int PROT_WRITE = 2;
    private static final int PROT_EXEC = 4;
    private static final int MAP_SHARED = 1;
    private static final int MAP_PRIVATE = 2;
    private static final int MAP_FIXED = 0x10;
    private static final int MAP_ANONYMOUS = 0x20;
    private static final int MAP_NORESERVE = 0x4000;
    private static final int RESERVATION = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    private static final long MAP_FAILED = -1;
    private static final int NO_FILE = -1;
    private static final int MREMAP_MAYMOVE = 1;
    private static final int MREMAP_FIXED = 2;
    private static final int MADV_HUGEPAGE = 14;
    private static final int MFD_CLOEXEC = 1;
    private static final int RTLD_DEEPBIND = 8;
    private static final int WRITABLE_BY_OTHERS = 0b000_010_010;

    private final Map<String, String> settings;
    private final SymbolLookup symbols;
    private final NativeFunction mmap;
    private final NativeFunction munmap;
    private final NativeFunction mprotect;
    private final NativeFunction madvise;
    private final NativeFunction callGuarded;
    private final NativeFunction probe;

    public LinuxPlatform(Path home, Map<String, String> settings) {
        this.settings = settings;
        // A lookup in libheddle.so also searches its dependencies, the C and maths libraries.
        symbols = SymbolLookup.libraryLookup(home.resolve("native/libheddle.so").toString(), Arena.global());
        mmap = function("mmap");
        munmap = function("munmap");
        mprotect = function("mprotect");
        madvise = function("madvise");
        callGuarded = function("heddle_call_guarded");
        probe = function("heddle_probe");
    }

    /** The hash that also names the AOT cache, which libheddle.so must know before there is a JVM. */
    public long hashInstallation() {
        return function("heddle_hash_installation").call(1);
    }

    /** What is left of {@link #hashInstallation} without the {@link #hashJar} of each bundle. */
    public long hashWithoutBundles() {
        return function("heddle_hash_installation").call(0);
    }

    public long hashJar(Path jar) {
        try (Arena arena = Arena.ofConfined()) {
            return function("heddle_hash_jar")
                    .call(arena.allocateFrom(jar.toString()).address());
        }
    }

    /** Copies a file to memory that goes with the process, however that ends. Its children can read the copy too. */
    public Path copyPrivately(Path file) throws IOException {
        Path copy = Path.of("/proc/self/fd").toRealPath().resolve(Long.toString(createMappable(0)));
        try (InputStream in = new FileInputStream(file.toFile());
                OutputStream out = new FileOutputStream(copy.toFile())) {
            in.transferTo(out);
            return copy;
        } catch (IOException e) {
            discardCopy(copy);
            throw e;
        }
    }

    public void discardCopy(Path copy) {
        closeMappable(Long.parseLong(copy.toFile().getName()));
    }

    /** For a few small, short-lived files. */
    public static Path temporaryDirectory(Map<String, String> settings) {
        String chosen = settings.getOrDefault("TMPDIR", "");
        if (!chosen.isEmpty()) {
            return Path.of(chosen);
        }
        Path inMemory = Path.of("/dev/shm");
        return Files.isWritable(inMemory) ? inMemory : Path.of("/tmp");
    }

    /** Moves libheddle.so's exit handler ahead of all that have been registered so far. */
    public void flushFirstAtExit() {
        function("heddle_flush_first_at_exit").call();
    }

    /** Has a signal such as Ctrl-C's remove the process's control socket, and its folder, as it ends the process. */
    public void removeWhenKilled(Path socket, Path folder) {
        try (Arena arena = Arena.ofConfined()) {
            function("heddle_remove_socket_when_killed")
                    .call(
                            arena.allocateFrom(socket.toString()).address(),
                            arena.allocateFrom(folder.toString()).address());
        }
    }

    @Override
    public long pageSize() {
        return PAGE_SIZE;
    }

    @Override
    public long totalMemory() {
        return Math.min(KernelFiles.memory("MemTotal"), KernelFiles.memoryLimit());
    }

    @Override
    public long availableMemory() {
        return Math.min(KernelFiles.memory("MemAvailable"), KernelFiles.memoryLimit());
    }

    @Override
    public String processorName() {
        return KernelFiles.processor("model name");
    }

    @Override
    public ProcessorState processorState() {
        return ProcessorSensors.read();
    }

    @Override
    public Set<String> processorFeatures() {
        return Set.copyOf(Arrays.asList(KernelFiles.processor("flags").split(" ", -1)));
    }

    @Override
    public Path cacheDirectory() {
        String chosen = settings.getOrDefault("HEDDLE_CACHE_DIR", "");
        if (!chosen.isEmpty()) {
            return Path.of(chosen).toAbsolutePath();
        }
        // The XDG specification says to ignore a relative path.
        Path caches = Path.of(settings.getOrDefault("XDG_CACHE_HOME", ""));
        if (!caches.isAbsolute()) {
            caches = Path.of(settings.getOrDefault("HOME", System.getProperty("user.home")), ".cache");
        }
        return caches.resolve("heddle");
    }

    @Override
    public boolean claimFolder(Path folder) {
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
            int owner = (Integer) Files.getAttribute(folder, "unix:uid");
            int mode = (Integer) Files.getAttribute(folder, "unix:mode");
            return owner == (int) function("geteuid").call() && (mode & WRITABLE_BY_OTHERS) == 0;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public long reserve(long hint, long bytes) {
        long address = mmap.call(hint, bytes, PROT_NONE, RESERVATION, NO_FILE, 0);
        check(address != MAP_FAILED, "reserve", bytes);
        return address;
    }

    @Override
    public void release(long address, long bytes) {
        check((int) munmap.call(address, bytes) == 0, "release", bytes);
    }

    @Override
    public void protect(long address, long bytes, Access access) {
        int protection = switch (access) {
            case NONE -> PROT_NONE;
            case READ -> PROT_READ;
            case READ_WRITE -> PROT_READ | PROT_WRITE;
            case READ_EXECUTE -> PROT_READ | PROT_EXEC;
        };
        check((int) mprotect.call(address, bytes, protection) == 0, "set the access to", bytes);
    }

    @Override
    public void discard(long address, long bytes) {
        check(mmap.call(address, bytes, PROT_NONE, RESERVATION | MAP_FIXED, NO_FILE, 0) == address, "discard", bytes);
    }

    @Override
    public void move(long from, long bytes, long to) {
        check(function("mremap").call(from, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, to) == to, "move", bytes);
    }

    @Override
    public void preferHugePages(long address, long bytes) {
        madvise.call(address, bytes, MADV_HUGEPAGE);
    }

    @Override
    public long createMappable(long bytes) {
        int file;
        try (Arena arena = Arena.ofConfined()) {
            file = (int)
                    function("memfd_create").call(arena.allocateFrom("heddle").address(), MFD_CLOEXEC);
        }
        check(file >= 0, "open a file (see ulimit -n) for", bytes);
        boolean sized = (int) function("ftruncate").call(file, bytes) == 0;
        if (!sized) {
            closeMappable(file);
        }
        check(sized, "create", bytes);
        return file;
    }

    @Override
    public void map(long address, long bytes, long mappable, long offset) {
        check(mmap.call(address, bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, mappable, offset) == address, "map", bytes);
    }

    @Override
    public void closeMappable(long mappable) {
        function("close").call(mappable);
    }

    @Override
    public NativeLibrary load(String library) {
        return load(library, RTLD_DEEPBIND);
    }

    @Override
    public NativeLibrary loadLikeTheProgram(String library) {
        return load(library, 0);
    }

    private NativeLibrary load(String library, int flags) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment error = arena.allocate(PAGE_SIZE);
            long handle = function("heddle_load_library")
                    .call(arena.allocateFrom(library).address(), flags, error.address(), error.byteSize());
            if (handle == 0) {
                throw new HeddleException(Status.FILE_NOT_FOUND, "cannot load " + library + ": " + error.getString(0));
            }
            return new SharedLibrary(library, handle, function("dlsym"));
        }
    }

    @Override
    public long cFunction(String name) {
        Optional<MemorySegment> symbol = symbols.find(name);
        if (symbol.isEmpty()) {
            throw new HeddleException(Status.NOT_FOUND, "the C library has no function " + name);
        }
        return symbol.get().address();
    }

    @Override
    public Doorbell newDoorbell() {
        return new SemaphoreDoorbell(this);
    }

    @Override
    public long callGuarded(long function, long argument) {
        return callGuarded.call(function, argument, 0);
    }

    @Override
    public boolean allows(long address, long bytes, Access access) {
        return probe.call(address, bytes, access == Access.READ_WRITE ? 1 : 0) == 0;
    }

    private NativeFunction function(String name) {
        return new NativeFunction(cFunction(name));
    }

    private static void check(boolean succeeded, String action, long bytes) {
        if (!succeeded) {
            throw new HeddleException(Status.OUT_OF_MEMORY, "cannot " + action + " " + bytes + " bytes of memory");
        }
    }
}
