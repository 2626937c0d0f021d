package dev.heddle.launcher.control;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.launcher.linux.Processes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URLEncoder;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A connection to a program's control socket. Failures are {@link HeddleException}s. For one thread at a time. */
public final class ControlClient implements AutoCloseable {
    /** Stands before the seconds that a change may wait for the program's kernels. */
    public static final String WITHIN = "within";

    /** A program that was started a moment ago may not have reached {@code cuInit}. */
    private static final Duration TIME_TO_START = Duration.ofSeconds(10);

    /** Nor may a shell's child have become the heddle script, which is all that shows its options. */
    private static final Duration TIME_TO_EXEC = Duration.ofMillis(500);

    private static final Duration PERIOD = Duration.ofMillis(50);

    private final long pid;
    private final SocketChannel channel;
    private final BufferedReader in;
    private final Writer out;

    private ControlClient(long pid, SocketChannel channel) {
        this.pid = pid;
        this.channel = channel;
        in = new BufferedReader(Channels.newReader(channel, StandardCharsets.UTF_8));
        out = Channels.newWriter(channel, StandardCharsets.UTF_8);
    }

    /**
     * Connects to a process, or to its one descendant that listens: the id that a user has is often a script's.
     *
     * @param settings this process's variables, for where the program's own cannot be read
     */
    public static ControlClient connect(long pid, Map<String, String> settings) {
        Instant began = Instant.now();
        while (true) {
            ProcessHandle process = ProcessHandle.of(pid).orElseThrow(() -> failure("there is no process " + pid));
            Optional<ControlClient> client = open(pid, settings).or(() -> openDescendant(process, settings));
            if (client.isPresent()) {
                return client.get();
            }
            Stream<ProcessHandle> family = Stream.concat(Stream.of(process), process.descendants())
                    .filter(member -> Processes.isOwn(member.pid()));
            if (Instant.now().isAfter(began.plus(TIME_TO_EXEC)) && family.noneMatch(ControlClient::asksForControl)) {
                throw failure(
                        "process " + pid + " is not a program of yours that was started with heddle run --control");
            }
            if (Instant.now().isAfter(began.plus(TIME_TO_START))) {
                throw failure("process " + pid + " is not listening: it has not initialised CUDA yet, or is a forked"
                        + " child of the process that did");
            }
            LockSupport.parkNanos(PERIOD.toNanos());
        }
    }

    private static boolean asksForControl(ProcessHandle process) {
        Map<String, String> variables = Processes.environment(process.pid());
        return Stream.of("HEDDLE_CONTROL", "HEDDLE_WATCH")
                        .anyMatch(name -> !variables.getOrDefault(name, "").isEmpty())
                || process.info().arguments().stream()
                        .flatMap(Stream::of)
                        .anyMatch(word -> word.equals("--control") || word.startsWith("--watch"));
    }

    private static Optional<ControlClient> openDescendant(ProcessHandle process, Map<String, String> settings) {
        List<ControlClient> clients = process.descendants()
                .flatMap(descendant -> open(descendant.pid(), settings).stream())
                .toList();
        if (clients.size() > 1) {
            clients.forEach(ControlClient::close);
            String ids =
                    clients.stream().map(client -> Long.toString(client.pid)).collect(Collectors.joining(", "));
            throw failure("process " + process.pid() + " has started several CUDA programs; name one of " + ids);
        }
        return clients.stream().findAny();
    }

    private static Optional<ControlClient> open(long pid, Map<String, String> settings) {
        return Stream.of(Processes.environment(pid), settings)
                .map(variables -> new ControlFolder(variables, pid))
                .filter(ControlFolder::isPrivate)
                .flatMap(folder -> dial(folder.socket()).stream())
                .findFirst()
                .map(channel -> new ControlClient(pid, channel));
    }

    private static Optional<SocketChannel> dial(Path socket) {
        try {
            return Optional.of(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
        } catch (IOException nobodyListens) {
            return Optional.empty();
        }
    }

    static boolean answers(Path socket) {
        Optional<SocketChannel> channel = dial(socket);
        channel.ifPresent(ControlClient::hangUp);
        return channel.isPresent();
    }

    /** Sends one of the {@link Requests}, and returns the answer's text or throws it. */
    public String ask(String... words) {
        StringJoiner text = new StringJoiner("\n");
        try {
            out.write(Stream.of(words)
                    .map(word -> URLEncoder.encode(word, StandardCharsets.UTF_8))
                    .collect(Collectors.joining(" ", "", "\n")));
            out.flush();
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                switch (line) {
                    case ControlServer.OK -> {
                        return text.toString();
                    }
                    case ControlServer.FAILED -> throw failure(text.toString());
                    default -> text.add(line.substring(1));
                }
            }
        } catch (IOException hungUp) {
            // The same as an early end.
        }
        throw failure("process " + pid + " ended before it answered");
    }

    @Override
    public void close() {
        hangUp(channel);
    }

    private static void hangUp(SocketChannel channel) {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static HeddleException failure(String message) {
        return new HeddleException(Status.UNKNOWN, message);
    }
}
