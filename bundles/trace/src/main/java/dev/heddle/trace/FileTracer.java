package dev.heddle.trace;

import dev.heddle.api.Host;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.dispatch.ApiListing;
import dev.heddle.api.frontend.Frontend;
import dev.heddle.api.frontend.Kernel;
import dev.heddle.api.trace.Tracer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Adds to each file that {@code HEDDLE_TRACE} lists: a timeline to one whose name ends in .json, and else text. */
final class FileTracer implements Tracer {
    /** A crash costs a timeline no more than this. */
    private static final Duration FLUSH_PERIOD = Duration.ofMillis(200);

    private interface FileAction {
        void on(TraceFile file) throws IOException;
    }

    private final Host host;
    private final Decoder decoder;
    private final FailedModules failedModules;
    private final Map<Path, TraceFile> files = new ConcurrentHashMap<>();
    private final Map<String, ApiListing> listings = new ConcurrentHashMap<>();
    private final Map<Entry.Track, Long> lastEnds = new ConcurrentHashMap<>();
    private volatile boolean ending;

    FileTracer(Host host) {
        this.host = host;
        this.decoder = new Decoder(host.platform());
        List<Path> paths = Stream.of(host.setting(SETTING).orElseThrow().split(File.pathSeparator, -1))
                .map(name -> Path.of(name).toAbsolutePath())
                .distinct()
                .toList();
        paths.forEach(this::open);
        Path first = paths.getFirst();
        Path beside = Files.isRegularFile(first) && !first.startsWith("/dev")
                ? first
                : Path.of("heddle-trace").toAbsolutePath();
        this.failedModules = new FailedModules(Path.of(beside + ".modules"), this::remark);
        Thread.ofPlatform().name("heddle-trace").daemon().start(this::flushNowAndThen);
    }

    private void open(Path path) {
        try {
            files.put(path, path.toString().endsWith(".json") ? new TimelineFile(path) : new TextFile(path));
        } catch (IOException e) {
            giveUp(path, e);
        }
    }

    private void giveUp(Path path, IOException failure) {
        files.remove(path);
        host.report("cannot write the trace " + path + ": " + failure.getMessage());
    }

    @Override
    public void call(Call call, Glossary glossary) {
        long end = System.nanoTime();
        ApiListing.Signature function = signature(call.api(), call.function());
        if (!function.exported()) {
            return;
        }
        boolean isStatus = function.result() == ApiListing.Kind.STATUS;
        String outcome = call.failure() != 0
                ? "failed with " + result("cuda", call.failure())
                : isStatus ? result(call.api(), (int) call.result()) : Decoder.value(function.result(), call.result());
        boolean succeeded = call.failure() == 0 && (!isStatus || call.result() == 0);
        String arguments = decoder.arguments(function.parameters(), call.arguments(), succeeded, glossary);
        String symbol = call.perThread() ? function.perThreadSymbol() : function.symbol();
        add(new Entry(Entry.Track.ofThisThread(), "call", symbol, arguments, outcome, call.start(), end));
    }

    @Override
    public void note(Note note) {
        String symbol = note.symbol().isEmpty() ? symbol(note.api(), note.function()) : note.symbol();
        String outcome = note.text().isEmpty() ? result(note.api(), note.result()) : Escapes.quoted(note.text());
        add(new Entry(Entry.Track.ofThisThread(), "call", symbol, note.arguments(), outcome, note.start(), note.end()));
    }

    @Override
    public void activity(Activity done) {
        Entry.Track track =
                Entry.Track.ofStream(done.device(), done.stream(), done.kind().equals("library"));
        // A device's times are a little off on the host's clock, and Perfetto drops a slice that overlaps another.
        long start = Math.max(done.start(), lastEnds.getOrDefault(track, done.start()));
        long end = Math.max(done.end(), start);
        lastEnds.put(track, end);
        add(new Entry(track, done.kind(), done.name(), done.details(), "", start, end));
    }

    @Override
    public void remark(String message) {
        long now = System.nanoTime();
        add(new Entry(Entry.Track.ofThisThread(), "remark", message, "", "", now, now));
    }

    @Override
    public void compiled(Kernel kernel, Target target, boolean fromCache, long start) {
        String details = "for " + target.processor() + (fromCache ? ", from the cache" : "");
        add(new Entry(Entry.Track.ofThisThread(), "compile", kernel.name(), details, "", start, System.nanoTime()));
    }

    @Override
    public void failedToCompile(Kernel kernel) {
        failedModules.save(kernel);
    }

    @Override
    public Frontend watched(Frontend frontend) {
        return failedModules.watched(frontend);
    }

    @Override
    public String symbol(String api, int function) {
        return signature(api, function).symbol();
    }

    @Override
    public void flush() {
        ending = true;
        onEachFile(TraceFile::flush);
    }

    private void flushNowAndThen() {
        while (!ending) {
            LockSupport.parkNanos(FLUSH_PERIOD.toNanos());
            onEachFile(TraceFile::flush);
        }
    }

    private void add(Entry entry) {
        onEachFile(file -> file.add(entry));
        if (ending) {
            flush();
        }
    }

    private void onEachFile(FileAction action) {
        files.forEach((path, file) -> {
            try {
                action.on(file);
            } catch (IOException e) {
                giveUp(path, e);
            }
        });
    }

    private ApiListing.Signature signature(String api, int function) {
        return Objects.requireNonNull(listing(api).functions().get(function));
    }

    private String result(String api, int code) {
        return listing(api).results().getOrDefault(code, Integer.toString(code));
    }

    private ApiListing listing(String api) {
        return listings.computeIfAbsent(api, _ -> ApiListing.named(host, api));
    }
}
