package dev.heddle.driver.module;

import dev.heddle.api.Host;
import dev.heddle.api.frontend.CodeModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Saves a module once one of its kernels is used, and lists those kernels beside it. Files are named by their content,
 * so many runs can share a folder, also at once.
 */
final class ModuleDump {
    /** The first byte of a fatbin's magic number. PTX cannot start with it. */
    private static final byte FATBIN = 0x50;

    private final Host host;
    private final Path folder;
    private final CodeModule module;
    private @Nullable Path list;

    ModuleDump(Host host, Path folder, CodeModule module) {
        this.host = host;
        this.folder = folder;
        this.module = module;
    }

    synchronized void add(String kernel) {
        try {
            if (list == null) {
                list = folder.resolve(saveModule() + ".kernels");
            }
            if (!Files.exists(list) || !Files.readAllLines(list).contains(kernel)) {
                Files.write(list, List.of(kernel), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            }
        } catch (IOException e) {
            host.report("cannot save kernel " + kernel + " in " + folder + ": " + e);
        }
    }

    private String saveModule() throws IOException {
        byte[] image = module.image();
        boolean isText = image[0] != FATBIN;
        String name = UUID.nameUUIDFromBytes(image).toString();
        Path file = Files.createDirectories(folder).resolve(name + (isText ? ".ptx" : ".fatbin"));
        if (!Files.exists(file)) {
            Path unfinished = folder.resolve(UUID.randomUUID() + ".part");
            Files.write(unfinished, isText ? Arrays.copyOf(image, image.length - 1) : image);
            Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return name;
    }
}
