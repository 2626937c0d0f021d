package dev.heddle.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A process to run with a time limit. It inherits none of the user's Heddle settings, and shares the tests' kernel
 * cache. Arguments are turned into text with {@code toString}.
 */
public final class Command {
    private final ProcessBuilder builder = new ProcessBuilder();
    private Duration limit = Duration.ofMinutes(3);
    private String input = "";

    private Command() {
        builder.environment().keySet().removeIf(name -> name.startsWith("HEDDLE_"));
        with("HEDDLE_CACHE_DIR", Checkout.output("cache"));
        with("HEDDLE_NO_BUILD", 1);
    }

    /** Any program, as it is. */
    public static Command of(Object program, Object... arguments) {
        return new Command().arguments(program).arguments(arguments);
    }

    /** {@code ./heddle} with these arguments. */
    public static Command heddle(Object... arguments) {
        return of(Checkout.ROOT.resolve("heddle"), arguments);
    }

    /** A program that finds Heddle through {@code LD_LIBRARY_PATH} alone, on the CPU backend. */
    public static Command onHeddle(Object program, Object... arguments) {
        return of(program, arguments).with("LD_LIBRARY_PATH", Checkout.LIBDIR).with("HEDDLE_BACKEND", "cpu");
    }

    /** Runs the program that {@link #arguments} then names on simulated AMD GPUs, such as {@code gfx1100,gfx942}. */
    public static Command onSimulatedAmd(String gpus) {
        return of(Checkout.tests("on-simulated-amd"), gpus, "--");
    }

    public Command arguments(Object... arguments) {
        for (Object argument : arguments) {
            builder.command().add(argument.toString());
        }
        return this;
    }

    /** Sets an environment variable. */
    public Command with(String variable, Object value) {
        builder.environment().put(variable, value.toString());
        return this;
    }

    public Command in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    /** Gives the process this text as its standard input, which is otherwise empty. */
    public Command reading(String text) {
        input = text;
        return this;
    }

    public Command within(Duration time) {
        limit = time;
        return this;
    }

    /** Starts it, for the test to talk to. It is killed past the time limit. */
    public Running start() throws IOException {
        return new Running(builder, limit);
    }

    /** Runs it to its end. Past the time limit, kills it and fails the test. */
    public Outcome run() {
        try {
            Path folder = Files.createTempDirectory(Checkout.output("streams"), null);
            Path in = Files.writeString(folder.resolve("in"), input);
            Path out = folder.resolve("out");
            Path err = folder.resolve("err");
            Process process = builder.redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            boolean ended = process.waitFor(limit);
            if (!ended) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
            Outcome outcome = new Outcome(List.copyOf(builder.command()), process.waitFor(), text(out), text(err));
            for (Path path : List.of(in, out, err, folder)) {
                Files.delete(path);
            }
            assertThat(ended)
                    .withFailMessage("no end within %s of%n%s", limit, outcome)
                    .isTrue();
            return outcome;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("cannot run " + builder.command(), e);
        }
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }
}
