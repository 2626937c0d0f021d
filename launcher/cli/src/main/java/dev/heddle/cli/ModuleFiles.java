package dev.heddle.cli;

import dev.heddle.api.Host;
import dev.heddle.api.frontend.Frontend;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the files that may hold modules: programs, libraries, fatbins, cubins and PTX. */
final class ModuleFiles {
    /** A file, mapped for as long as its bytes are in use. */
    record Found(Path path, MemorySegment bytes) {}

    private final Host host;
    private final Frontend frontend;
    private final List<String> replacedLibraries;
    private final Set<Path> seen = new HashSet<>();
    private final List<Found> found = new ArrayList<>();

    private ModuleFiles(Host host) throws IOException {
        this.host = host;
        this.frontend = host.service(Frontend.class);
        this.replacedLibraries = replacedLibraries(host);
    }

    /** The named files whatever they are, and the likely ones in the named folders; each once. */
    static List<Found> under(List<Path> paths, Host host) throws IOException {
        ModuleFiles search = new ModuleFiles(host);
        for (Path path : paths) {
            if (Files.isDirectory(path)) {
                search.walk(path);
            } else if (search.seen.add(path.toRealPath())) {
                search.found.add(new Found(path, read(path)));
            }
        }
        return search.found;
    }

    /** Maps a file, since a library's fatbins can outgrow an array, and reads a pipe. */
    static MemorySegment read(Path path) throws IOException {
        if (!Files.isRegularFile(path)) {
            return Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, Files.readAllBytes(path));
        }
        try (FileChannel file = FileChannel.open(path)) {
            return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), Arena.ofAuto());
        }
    }

    private void walk(Path folder) throws IOException {
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes facts) throws IOException {
                return seen.add(directory.toRealPath()) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes facts) {
                try {
                    if (facts.isRegularFile()) {
                        consider(file);
                    }
                    return FileVisitResult.CONTINUE;
                } catch (IOException e) {
                    return visitFileFailed(file, e);
                }
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) {
                if (!(failure instanceof FileSystemLoopException)) {
                    host.report("skipping " + file + ", which cannot be read");
                }
                return FileVisitResult.CONTINUE;
            }
        });
    }

    private void consider(Path file) throws IOException {
        String name = String.valueOf(file.getFileName());
        if (replacedLibraries.stream().noneMatch(name::startsWith)
                && (name.endsWith(".ptx") || frontend.isBinary(head(file)))
                && seen.add(file.toRealPath())) {
            found.add(new Found(file, read(file)));
        }
    }

    private static MemorySegment head(Path file) throws IOException {
        try (var in = Files.newInputStream(file)) {
            return MemorySegment.ofArray(in.readNBytes(Integer.BYTES));
        }
    }

    /** How the names of NVIDIA's libraries start whose kernels never run, because Heddle has its own. */
    private static List<String> replacedLibraries(Host host) throws IOException {
        Path shims = host.home().resolve("native/libraries/all");
        if (!Files.isDirectory(shims)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(shims)) {
            return files.map(file -> String.valueOf(file.getFileName()).replaceFirst("\\..*", ""))
                    .flatMap(stem -> Stream.of(stem + ".so", stem + "_"))
                    .toList();
        }
    }
}
