package dev.heddle.comgr.worker;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The parent's end of one child. One thread uses it at a time. */
final class Worker implements AutoCloseable {
    private static final List<String> JVM_OPTIONS = List.of(
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:+SuppressFatalErrorMessage",
            "-XX:-CreateCoredumpOnCrash",
            "-XX:+DisplayVMOutputToStderr",
            "-Xlog:disable",
            "-Xss64m",
            "--enable-native-access=ALL-UNNAMED");

    /** What the program was started with is not meant for the compiler. */
    private static final Set<String> WITHHELD_VARIABLES =
            Set.of("LD_PRELOAD", "LD_AUDIT", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS");

    private static final String ERRORS = "errors.txt";
    private static final int MOST_QUOTED_CHARACTERS = 2000;

    private final Path library;
    private final Path folder;
    private final Process process;
    private boolean ready;

    /** Starts the child, and does not wait for it. */
    Worker(Path library, List<Path> classPath, Path temporary) throws IOException {
        this.library = library;
        folder = Files.createTempDirectory(temporary, "heddle-comgr");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        command.add("-cp");
        command.add(classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
        command.addAll(List.of(WorkerMain.class.getName(), library.toString(), folder.toString()));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectError(folder.resolve(ERRORS).toFile());
        builder.environment().keySet().removeAll(WITHHELD_VARIABLES);
        builder.environment().put("TMPDIR", folder.toString());
        // Version 3 would keep its own copy of all that goes into Heddle's cache.
        builder.environment().put("AMD_COMGR_CACHE", "0");
        try {
            process = builder.start();
        } catch (IOException e) {
            Folders.delete(folder.toFile());
            throw e;
        }
    }

    boolean isAlive() {
        return process.isAlive();
    }

    byte[] compile(Job job, Duration limit) {
        CompletableFuture<Boolean> timedOut =
                new CompletableFuture<Boolean>().completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS);
        var _ = timedOut.thenAccept(late -> {
            if (late) {
                process.destroyForcibly();
            }
        });
        try {
            awaitStart();
            DataOutputStream out = new DataOutputStream(process.getOutputStream());
            job.write(out);
            out.flush();
            return receive(Status.UNKNOWN);
        } catch (IOException e) {
            String how = timedOut.getNow(false) ? "did not finish in " + limit.toSeconds() + " s" : "crashed";
            String message = library + " " + how + lastWords();
            close();
            throw new HeddleException(Status.UNKNOWN, message, e);
        } finally {
            timedOut.complete(false);
        }
    }

    /** Nothing is written before this, because a write to a child that failed to start raises SIGPIPE in the program. */
    private void awaitStart() throws IOException {
        if (!ready) {
            try {
                receive(Status.JIT_COMPILER_NOT_FOUND);
            } catch (HeddleException e) {
                close();
                throw e;
            }
            ready = true;
        }
    }

    private byte[] receive(Status ifRefused) throws IOException {
        DataInputStream in = new DataInputStream(process.getInputStream());
        byte[] result = Frames.read(in);
        String complaint = new String(Frames.read(in), StandardCharsets.UTF_8);
        if (!complaint.isEmpty()) {
            throw new HeddleException(ifRefused, library + quote(complaint));
        }
        return result;
    }

    private String lastWords() {
        try {
            return quote(new String(Files.readAllBytes(folder.resolve(ERRORS)), StandardCharsets.UTF_8));
        } catch (IOException e) {
            return "";
        }
    }

    private static String quote(String text) {
        return text.isBlank()
                ? ""
                : ": "
                        + text.substring(0, Math.min(text.length(), MOST_QUOTED_CHARACTERS))
                                .strip();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        Folders.delete(folder.toFile());
    }
}
