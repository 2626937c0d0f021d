package dev.heddle.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A process that a test talks to through its standard streams. Closing it kills it. */
public final class Running implements AutoCloseable {
    private final List<String> command;
    private final Process process;
    private final BufferedReader out;
    private final Path err;

    Running(ProcessBuilder builder, Duration limit) throws IOException {
        command = List.copyOf(builder.command());
        err = Files.createTempFile(Checkout.output("streams"), "err", "");
        process = builder.redirectError(err.toFile()).start();
        out = process.inputReader(StandardCharsets.UTF_8);
        CompletableFuture.delayedExecutor(limit.toMillis(), TimeUnit.MILLISECONDS)
                .execute(this::kill);
    }

    public long pid() {
        return process.pid();
    }

    /** The next line of its output. Fails the test if there is none. */
    public String line() throws IOException {
        String line = out.readLine();
        assertThat(line).withFailMessage("%s has ended:%n%s", command, err()).isNotNull();
        return line;
    }

    /** Sends it a line, and returns the next of its output. */
    public String ask(String line) throws IOException {
        process.outputWriter().append(line).append('\n').flush();
        return line();
    }

    /** Its standard error so far. */
    public String err() throws IOException {
        return Files.readString(err);
    }

    /** Fails the test unless the text comes on its standard error before it ends. */
    public void awaitErr(String text) throws IOException, InterruptedException {
        while (!err().contains(text) && process.isAlive()) {
            Thread.sleep(50);
        }
        assertThat(err()).contains(text);
    }

    /** Ends its input, and waits for its end. */
    public Outcome finish() throws IOException, InterruptedException {
        process.getOutputStream().close();
        String rest = out.readAllAsString();
        return new Outcome(command, process.waitFor(), rest, err());
    }

    private void kill() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
    }

    @Override
    public void close() throws IOException {
        kill();
        process.onExit().join();
        Files.deleteIfExists(err);
    }
}
