package dev.heddle.launcher.control;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.swap.HotSwap;
import dev.heddle.launcher.BundleStatus;
import dev.heddle.launcher.Changes;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a client can ask for. Words are URL-encoded, and a change may end in {@code within SECONDS}.
 *
 * <pre>
 * swap BACKEND
 * list
 * update FILE...
 * start NAME
 * stop NAME
 * </pre>
 */
final class Requests {
    private static final String ROW = "%-20s %-8s %-16s %-9s %s%n";

    private final Changes changes;

    Requests(Changes changes) {
        this.changes = changes;
    }

    /** Returns what to tell the user. */
    String carryOut(String request) {
        List<String> words;
        Duration patience = HotSwap.DEFAULT_PATIENCE;
        try {
            words = Stream.of(request.split(" ", -1))
                    .map(word -> URLDecoder.decode(word, StandardCharsets.UTF_8))
                    .toList();
            if (words.size() > 3 && words.get(words.size() - 2).equals(ControlClient.WITHIN)) {
                patience = Duration.ofMillis(Math.round(1000 * Double.parseDouble(words.getLast())));
                words = words.subList(0, words.size() - 2);
            }
        } catch (IllegalArgumentException e) {
            throw unknown(request);
        }
        List<String> operands = words.subList(1, words.size());
        String verb = words.getFirst();
        if (verb.equals("list") && operands.isEmpty()) {
            return list();
        }
        if (verb.equals("update") && !operands.isEmpty()) {
            return update(operands, patience);
        }
        if (operands.size() != 1) {
            throw unknown(request);
        }
        return switch (verb) {
            case "swap" -> swap(operands.getFirst(), patience);
            case "start" -> start(operands.getFirst(), patience);
            case "stop" -> stop(operands.getFirst(), patience);
            default -> throw unknown(request);
        };
    }

    private String start(String name, Duration patience) {
        changes.start(name, patience);
        return "started " + name;
    }

    private String swap(String backend, Duration patience) {
        if (changes.backend().equals(Optional.of(backend))) {
            return "already on " + backend;
        }
        HotSwap.Report report = changes.swap(backend, patience);
        return String.format(
                Locale.ROOT,
                "now on %s: moved %.1f MiB in a pause of %d ms",
                backend,
                report.bytesMoved() / (double) (1 << 20),
                report.pause().toMillis());
    }

    private String update(List<String> files, Duration patience) {
        return "updated "
                + String.join(", ", changes.update(files.stream().map(Path::of).toList(), patience));
    }

    private String stop(String name, Duration patience) {
        BundleStatus.State state = changes.stop(name, patience);
        return "stopped " + name
                + (state == BundleStatus.State.ACTIVE ? "; the program needs it, so it has started again" : "");
    }

    private String list() {
        StringBuilder table = new StringBuilder(ROW.formatted("BUNDLE", "STATE", "VERSION", "HASH", "FILE"));
        for (BundleStatus bundle : changes.list()) {
            String state = bundle.state().name().toLowerCase(Locale.ROOT);
            table.append(ROW.formatted(bundle.name(), state, bundle.version(), bundle.hash(), bundle.file()));
        }
        return table + "\nbackend: " + changes.backend().orElse("none yet") + "\nreplaced bundles still in memory: "
                + changes.lingering();
    }

    private static HeddleException unknown(String request) {
        return new HeddleException(Status.INVALID_VALUE, "cannot understand the request '" + request + "'");
    }
}
