package dev.heddle.cache;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.CacheFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;

/** The cache's folder, with the limit that the user has set for it. */
final class UserFolder implements CacheFolder, FileCache.Settings {
    private static final long DEFAULT_LIMIT = 4L << 30;
    private static final String LIMIT_SETTING = "HEDDLE_CACHE_LIMIT";

    private final Host host;
    private final Path path;
    private volatile boolean hasComplained;

    UserFolder(Host host) {
        this.host = host;
        this.path = host.platform().cacheDirectory().toAbsolutePath().resolve("kernels");
    }

    @Override
    public Path path() {
        return path;
    }

    /** Entries are machine code that this process runs, so a folder in which others could plant one is not used. */
    boolean claim() {
        return host.platform().claimFolder(path);
    }

    String refusal() {
        return path + " cannot be created or is not this user's alone; set HEDDLE_CACHE_DIR to another folder";
    }

    @Override
    public Usage usage() {
        try {
            List<Shelves.Item> items = shelves().all();
            return new Usage(
                    items.size(), items.stream().mapToLong(Shelves.Item::bytes).sum());
        } catch (IOException e) {
            throw failure("read", e);
        }
    }

    @Override
    public long limit() {
        Optional<String> setting = host.setting(LIMIT_SETTING);
        if (setting.isPresent()) {
            try {
                return Sizes.parse(setting.get());
            } catch (HeddleException e) {
                throw new HeddleException(e.status(), LIMIT_SETTING + ": " + e.getMessage(), e);
            }
        }
        try {
            return Math.max(0, Long.parseLong(Files.readString(limitFile()).strip()));
        } catch (IOException | NumberFormatException absentOrDamaged) {
            return DEFAULT_LIMIT;
        }
    }

    @Override
    public long limitInForce() {
        try {
            return limit();
        } catch (HeddleException e) {
            if (!hasComplained) {
                hasComplained = true;
                host.report(e.getMessage() + "; using the default");
            }
            return DEFAULT_LIMIT;
        }
    }

    @Override
    public String buildId() {
        return host.buildId();
    }

    @Override
    public void setLimit(String size) {
        long limit = Sizes.parse(size);
        try {
            // This comes first, because it makes room on a full disk.
            Shelves.trim(shelves().all(), limit);
            Path draft = Files.writeString(Files.createTempFile(path, Shelves.DRAFT, ""), limit + "\n");
            Files.move(draft, limitFile(), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure("limit", e);
        }
        if (host.setting(LIMIT_SETTING).isPresent()) {
            host.report(LIMIT_SETTING + " is set, and overrides this limit");
        }
    }

    @Override
    public void clear() {
        try {
            Shelves.trim(shelves().all(), 0);
        } catch (IOException e) {
            throw failure("clear", e);
        }
    }

    private Path limitFile() {
        return path.resolve("limit");
    }

    private Shelves shelves() {
        if (!claim()) {
            throw new HeddleException(Status.OPERATING_SYSTEM, refusal());
        }
        return new Shelves(path);
    }

    private HeddleException failure(String action, IOException cause) {
        return new HeddleException(Status.OPERATING_SYSTEM, "cannot " + action + " " + path + ": " + cause, cause);
    }
}
