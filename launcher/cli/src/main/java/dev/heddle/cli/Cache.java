package dev.heddle.cli;

import dev.heddle.api.codegen.CacheFolder;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "cache", description = "Show, limit or clear the cache of compiled kernels.")
final class Cache implements Runnable {
    private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB");

    @Override
    public void run() {
        show();
    }

    @Command(description = "Show the cache's folder, size and limit. This is the default.")
    void show() {
        print(folder());
    }

    @Command(
            description = "Set the most room that the cache may take, and drop what does not fit. (HEDDLE_CACHE_LIMIT)")
    void limit(@Parameters(paramLabel = "SIZE", description = "Bytes, or with K, M, G or T, as in 20G.") String size) {
        CacheFolder folder = folder();
        folder.setLimit(size);
        print(folder);
    }

    @Command(description = "Delete all compiled kernels. Running programs are not disturbed.")
    void clear() {
        CacheFolder folder = folder();
        folder.clear();
        print(folder);
    }

    private static CacheFolder folder() {
        return Heddle.startHost().service(CacheFolder.class);
    }

    private static void print(CacheFolder folder) {
        CacheFolder.Usage usage = folder.usage();
        System.out.printf(
                "folder   %s%nentries  %s%nsize     %s%nlimit    %s%n",
                folder.path(), usage.entries(), readable(usage.bytes()), readable(folder.limit()));
    }

    static String readable(long bytes) {
        int unit = 0;
        double amount = bytes / 1024.0;
        for (; amount >= 1024 && unit < UNITS.size() - 1; unit++) {
            amount /= 1024;
        }
        return String.format(Locale.ROOT, "%.1f %s", amount, UNITS.get(unit));
    }
}
