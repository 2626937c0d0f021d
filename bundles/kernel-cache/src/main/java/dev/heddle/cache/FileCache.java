package dev.heddle.cache;

import dev.heddle.api.codegen.KernelCache;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One file for each key, on the {@link Shelves}.
 *
 * <p>A file appears by atomic rename, so processes need no locks, and none sees another's half-written entry. Files are
 * read and written as streams because an interrupt would close a channel.
 */
final class FileCache implements KernelCache {
    /** What may change while a process runs. */
    interface Settings {
        String buildId();

        /** The most that the cache holds, in bytes. */
        long limitInForce();
    }

    private final Shelves shelves;
    private final Settings settings;

    FileCache(Path root, Settings settings) {
        this.shelves = new Shelves(root);
        this.settings = settings;
    }

    @Override
    public Optional<byte[]> get(String key) {
        byte[] wholeKey = wholeKey(key);
        String name = Entry.name(wholeKey);
        try (InputStream in = new FileInputStream(
                shelves.folder(Shelves.shelfOf(name)).resolve(name).toFile())) {
            return Entry.decode(wholeKey, in.readAllBytes());
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    @Override
    public void put(String key, byte[] value) {
        byte[] wholeKey = wholeKey(key);
        byte[] entry = Entry.encode(wholeKey, value);
        long limit = settings.limitInForce();
        if (Shelves.footprint(entry.length) > limit) {
            return;
        }
        String name = Entry.name(wholeKey);
        int shelf = Shelves.shelfOf(name);
        Path folder = shelves.folder(shelf);
        Path draft = folder.resolve(Shelves.DRAFT
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
        try {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            try (OutputStream out = new FileOutputStream(draft.toFile())) {
                out.write(entry);
            }
            Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            shelves.trimAround(shelf, Shelves.footprint(entry.length), limit);
        } catch (IOException fullOrReadOnly) {
            draft.toFile().delete();
        }
    }

    private byte[] wholeKey(String key) {
        return (settings.buildId() + "\n" + key).getBytes(StandardCharsets.UTF_8);
    }
}
