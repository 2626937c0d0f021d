package dev.heddle.tests.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a process holds of the things that a leak would use up. */
record Footprint(long threads, long files, long mappings, long residentMegabytes) {
    static Footprint of(long pid) throws IOException {
        Path process = Path.of("/proc/" + pid);
        long residentPages =
                Long.parseLong(Files.readString(process.resolve("statm")).split(" ", -1)[1]);
        return new Footprint(
                process.resolve("task").toFile().list().length,
                process.resolve("fd").toFile().list().length,
                Files.readAllLines(process.resolve("maps")).size(),
                (residentPages * 4096) >> 20);
    }

    /** Allows for the threads that come and go, and for the JVM's own growth, but not for one of anything a round. */
    void assertNoLeakSince(Footprint earlier, long megabytes) {
        String both = earlier + " became " + this;
        System.out.println(both);
        assertThat(threads).as(both).isLessThan(earlier.threads + 8);
        assertThat(files).as(both).isLessThan(earlier.files + 4);
        assertThat(mappings).as(both).isLessThan(earlier.mappings + 40);
        assertThat(residentMegabytes).as(both).isLessThan(earlier.residentMegabytes + megabytes);
    }
}
