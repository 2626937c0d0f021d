package dev.heddle.cache;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;

/**
 * The 256 folders over which the cache's files are spread, and the bound on them all. Keys spread evenly, so a write
 * trims only a few folders to their share of the limit, and no process has to walk a large cache.
 */
record Shelves(Path root) {
    static final String DRAFT = "draft-";

    private static final int COUNT = 256;

    /** A share has room for many of even the largest kernels. */
    private static final long LEAST_SHARE = 16L << 20;

    private static final int DISK_BLOCK = 4096;
    private static final int NAME_DIGITS = 16;

    /** An entry, or the draft that a killed process left. */
    record Item(Path file, long bytes, long lastUse) {}

    /** FNV mixes its last bytes best into the low digits. */
    static int shelfOf(String name) {
        return HexFormat.fromHexDigits(name, NAME_DIGITS - 2, NAME_DIGITS);
    }

    Path folder(int shelf) {
        return root.resolve(HexFormat.of().toHexDigits((byte) shelf));
    }

    /** The room that a file takes on a disk. */
    static long footprint(long length) {
        return Math.ceilDiv(length, DISK_BLOCK) * DISK_BLOCK;
    }

    List<Item> all() throws IOException {
        return list(0, 1);
    }

    /** Restores the bound after a file of this footprint has been put on a shelf. */
    void trimAround(int shelf, long bytes, long limit) throws IOException {
        int shares = Integer.highestOneBit(Math.clamp(limit / LEAST_SHARE, 1, COUNT));
        if (bytes > limit / shares) {
            shares = 1;
        }
        trim(list(shelf % shares, shares), limit / shares);
    }

    /** Deletes what was used longest ago, until the rest fits. */
    static void trim(List<Item> items, long limit) throws IOException {
        long total = 0;
        for (Item item : items) {
            total += item.bytes();
        }
        if (total <= limit) {
            return;
        }
        items.sort(Comparator.comparingLong(Item::lastUse));
        for (Item item : items) {
            if (total > limit) {
                Files.deleteIfExists(item.file());
                total -= item.bytes();
            }
        }
    }

    private List<Item> list(int first, int step) throws IOException {
        List<Item> items = new ArrayList<>();
        for (int shelf = first; shelf < COUNT; shelf += step) {
            if (Files.isDirectory(folder(shelf), LinkOption.NOFOLLOW_LINKS)) {
                addItems(folder(shelf), items);
            }
        }
        return items;
    }

    private static void addItems(Path folder, List<Item> items) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                if (isOwn(String.valueOf(file.getFileName()))) {
                    addItem(file, items);
                }
            }
        } catch (DirectoryIteratorException e) {
            throw new IOException(e);
        }
    }

    private static void addItem(Path file, List<Item> items) throws IOException {
        try {
            BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
            long lastUse = Math.max(
                    facts.lastAccessTime().toMillis(), facts.lastModifiedTime().toMillis());
            if (facts.isRegularFile()) {
                // An empty draft must count for something, or it would stay for ever.
                items.add(new Item(file, footprint(Math.max(1, facts.size())), lastUse));
            }
        } catch (NoSuchFileException _) {
            // Another process has just renamed or evicted it.
        }
    }

    /** The user may have chosen a folder that holds other files too. */
    private static boolean isOwn(String name) {
        String digits = name.startsWith(DRAFT) ? name.substring(DRAFT.length()) : name;
        for (int i = 0; i < digits.length(); i++) {
            if (!HexFormat.isHexDigit(digits.charAt(i))) {
                return false;
            }
        }
        return digits.length() == NAME_DIGITS;
    }
}
