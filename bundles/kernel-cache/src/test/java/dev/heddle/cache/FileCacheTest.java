package dev.heddle.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileCacheTest {
    private static final int SHARED_KEYS = 4;

    @TempDir
    Path scratch;

    private Path root() {
        return scratch.resolve("a cache/kernels");
    }

    private FileCache cache() {
        return new FileCache(root(), FixedSettings.USUAL);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(root())) {
            return all.filter(Files::isRegularFile).toList();
        }
    }

    @Test
    void keepsValuesByKeyAndBuild() {
        cache().put("kernel ../é", new byte[] {1, 2});
        cache().put("empty", new byte[0]);

        assertThat(cache().get("kernel ../é")).contains(new byte[] {1, 2});
        assertThat(cache().get("empty")).contains(new byte[0]);
        assertThat(cache().get("another")).isEmpty();
        assertThat(new FileCache(root(), new FixedSettings("next build", 1 << 30)).get("empty"))
                .isEmpty();
    }

    @Test
    void aDamagedEntryIsAbsentUntilWrittenAgain() throws IOException {
        cache().put("key", new byte[] {1, 2, 3});
        Path file = files().getFirst();
        byte[] intact = Files.readAllBytes(file);
        for (int i = 0; i < intact.length; i++) {
            byte[] flipped = intact.clone();
            flipped[i] ^= 0x40;
            Files.write(file, flipped);
            assertThat(cache().get("key")).as("byte %d flipped", i).isEmpty();
            Files.write(file, Arrays.copyOf(intact, i));
            assertThat(cache().get("key")).as("cut to %d bytes", i).isEmpty();
        }
        cache().put("key", new byte[] {4});
        assertThat(cache().get("key")).contains(new byte[] {4});
    }

    @Test
    void anotherKeysEntryUnderTheSameNameIsAbsent() throws IOException {
        cache().put("one", new byte[] {1});
        Path file = files().getFirst();
        Files.write(file, Entry.encode("build\ntwo".getBytes(StandardCharsets.UTF_8), new byte[] {2}));

        assertThat(cache().get("one")).isEmpty();
    }

    @Test
    void aWriteThatCannotBeMadeIsDroppedWithoutTrace() throws IOException {
        cache().put("key", new byte[] {1});
        Path file = files().getFirst();
        Files.delete(file);
        Files.createDirectories(file.resolve("in the way"));

        cache().put("key", new byte[] {2});

        assertThat(cache().get("key")).isEmpty();
        assertThat(files()).isEmpty();
    }

    @Test
    void worksWithoutAFolder() throws IOException {
        FileCache cache =
                new FileCache(Files.createFile(scratch.resolve("file")).resolve("kernels"), FixedSettings.USUAL);
        cache.put("key", new byte[] {1});

        assertThat(cache.get("key")).isEmpty();
    }

    @Test
    void isPrivateToItsUser() throws IOException {
        cache().put("key", new byte[] {1});

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(root())))
                .isEqualTo("rwx------");
    }

    /** The last limit is split into shares, and some entries are larger than one. */
    @ParameterizedTest
    @CsvSource({"100000, 1000, 100", "1000000, 300000, 20", "34000000, 500000, 140", "34000000, 20000000, 3"})
    void staysWithinItsLimit(long limit, int valueBytes, int writes) throws IOException {
        FileCache cache = new FileCache(root(), new FixedSettings("build", limit));
        for (int i = 0; i < writes; i++) {
            cache.put("key " + i, new byte[valueBytes]);
        }

        assertThat(files().stream()
                        .mapToLong(file -> Shelves.footprint(file.toFile().length()))
                        .sum())
                .isBetween(limit / 2, limit);
    }

    @Test
    void anEntryPastTheLimitDisplacesNothing() {
        FileCache cache = new FileCache(root(), new FixedSettings("build", 10_000));
        cache.put("small", new byte[1]);
        cache.put("large", new byte[10_000]);

        assertThat(cache.get("small")).isPresent();
        assertThat(cache.get("large")).isEmpty();
    }

    @Test
    void evictsWhatWasUsedLongestAgoAndOnlyItsOwn() throws IOException {
        Shelves shelves = new Shelves(scratch);
        Path shelf = Files.createDirectory(shelves.folder(7));
        List<String> byAge = List.of("0000000000000007", "1000000000000007", "draft-0123456789abcdef", "notes.txt");
        for (int age = 0; age < byAge.size(); age++) {
            Path file = Files.write(shelf.resolve(byAge.get(age)), new byte[10]);
            FileTime time = FileTime.fromMillis(1_000_000 - 1000L * age);
            Files.setLastModifiedTime(file, time);
            Files.setAttribute(file, "lastAccessTime", time);
        }

        Shelves.trim(shelves.all(), Shelves.footprint(10));

        assertThat(shelf.toFile().list()).containsExactlyInAnyOrder("0000000000000007", "notes.txt");
    }

    /** A limit on the size of files fails a write as a read-only disk does, or halfway as a full one does. */
    @ParameterizedTest
    @ValueSource(ints = {0, 64})
    @Timeout(120)
    void keepsItsEntriesWhenTheDiskTakesNoMore(int mostBlocks) throws Exception {
        for (int key = 0; key < SHARED_KEYS; key++) {
            cache().put("key " + key, Writer.valueOf(key));
        }
        List<Path> before = files();

        Process writer = startWriter("ulimit -f " + mostBlocks, SHARED_KEYS + 1);

        assertThat(writer.inputReader().readLine()).isEqualTo("writing");
        assertThat(writer.waitFor()).isZero();
        assertAllWhole();
        assertThat(files()).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    @Timeout(120)
    void staysWholeWhileEightProcessesWriteAndAreKilled() throws Exception {
        List<Process> writers = new ArrayList<>();
        try {
            for (int i = 0; i < 8; i++) {
                writers.add(startWriter("true", Integer.MAX_VALUE));
            }
            for (Process writer : writers) {
                assertThat(writer.inputReader().readLine()).isEqualTo("writing");
            }
            for (Process writer : writers) {
                assertAllWhole();
                writer.destroyForcibly().waitFor();
            }
        } finally {
            writers.forEach(Process::destroyForcibly);
        }
        assertAllWhole();
    }

    private Process startWriter(String preparation, int writes) throws IOException {
        return new ProcessBuilder(
                        "sh",
                        "-c",
                        preparation + " && exec \"$0\" \"$@\"",
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Writer.class.getName(),
                        root().toString(),
                        Integer.toString(writes))
                .start();
    }

    private void assertAllWhole() {
        for (int key = 0; key < SHARED_KEYS; key++) {
            assertThat(cache().get("key " + key)).contains(Writer.valueOf(key));
        }
    }

    /** Writes the same few entries, as often as it is told. */
    static final class Writer {
        static byte[] valueOf(int key) {
            byte[] value = new byte[200_000];
            Arrays.fill(value, (byte) key);
            return value;
        }

        public static void main(String[] arguments) throws InterruptedException {
            FileCache cache = new FileCache(Path.of(arguments[0]), FixedSettings.USUAL);
            for (int i = 0; i < Integer.parseInt(arguments[1]); i++) {
                cache.put("key " + i % SHARED_KEYS, valueOf(i % SHARED_KEYS));
                if (i == SHARED_KEYS) {
                    System.out.println("writing");
                }
                Thread.sleep(1);
            }
        }

        private Writer() {}
    }
}
