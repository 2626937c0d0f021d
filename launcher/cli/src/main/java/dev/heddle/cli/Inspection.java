package dev.heddle.cli;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.frontend.Frontend;
import dev.heddle.api.frontend.Survey;
import dev.heddle.cli.Findings.Library;
import dev.heddle.cli.Findings.Problem;
import dev.heddle.cli.Findings.Verdict;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Reads some files, and the libraries that they bring along, for what they need of CUDA. */
final class Inspection {
    /** Fewer modules are read before anybody wonders. */
    private static final int PROGRESS_FROM = 20;

    /** One file, while its modules are read. */
    private static final class Subject {
        final Path path;
        final KernelNeeds kernels = new KernelNeeds();
        final Set<String> failures = ConcurrentHashMap.newKeySet();
        Survey.Linkage linkage = Survey.Linkage.NONE;

        Subject(Path path) {
            this.path = path;
        }

        void attempt(Runnable reading) {
            try {
                reading.run();
            } catch (HeddleException e) {
                failures.add(String.valueOf(e.getMessage()));
            }
        }
    }

    private final Host host;
    private final LibraryNeeds needs;
    private final boolean readsInstructions;
    private final Deque<Runnable> moduleReadings = new ArrayDeque<>();

    Inspection(Host host, boolean readsInstructions) throws IOException {
        this.host = host;
        this.needs = new LibraryNeeds(host);
        this.readsInstructions = readsInstructions;
    }

    /** Leaves out the files that have nothing to do with CUDA. */
    List<Findings.File> of(List<ModuleFiles.Found> files) throws IOException, InterruptedException {
        List<Subject> subjects = new ArrayList<>();
        Set<Path> seen = new HashSet<>();
        for (ModuleFiles.Found file : files) {
            seen.add(identity(file.path()));
            subjects.add(survey(file.path(), file.bytes()));
        }
        for (int i = 0; i < subjects.size(); i++) {
            for (Path library : broughtAlong(subjects.get(i))) {
                if (seen.add(library)) {
                    subjects.add(survey(library, ModuleFiles.read(library)));
                }
            }
        }
        readModules();
        return subjects.stream()
                .map(this::findings)
                .filter(file -> file.verdict() != Verdict.NO_CUDA)
                .sorted(Comparator.comparing(Findings.File::path))
                .toList();
    }

    /** A pipe has no real path. */
    private static Path identity(Path file) throws IOException {
        return Files.isRegularFile(file) ? file.toRealPath() : file;
    }

    private Subject survey(Path path, MemorySegment bytes) {
        Subject subject = new Subject(path);
        subject.attempt(() -> {
            Survey survey = host.service(Frontend.class).survey(bytes);
            String soname = survey.linkage().soname();
            if (needs.isReplaced(soname)) {
                subject.linkage = new Survey.Linkage(soname, List.of(soname), List.of(), Map.of(), Set.of());
                return;
            }
            subject.linkage = survey.linkage();
            for (Survey.Part part : survey.parts()) {
                moduleReadings.add(() -> subject.attempt(() -> subject.kernels.add(part, readsInstructions)));
            }
        });
        return subject;
    }

    /** The libraries that the loader would find outside the system's folders. */
    private List<Path> broughtAlong(Subject subject) throws IOException {
        String origin = String.valueOf(identity(subject.path).getParent());
        List<String> folders = Stream.concat(
                        subject.linkage.searchPath().stream()
                                .map(folder ->
                                        folder.replace("${ORIGIN}", origin).replace("$ORIGIN", origin)),
                        host.setting("LD_LIBRARY_PATH").stream()
                                .flatMap(path -> Stream.of(path.split(File.pathSeparator))))
                .toList();
        List<Path> found = new ArrayList<>();
        for (String name : subject.linkage.needed()) {
            Optional<Path> file = folders.stream()
                    .map(folder -> Path.of(folder).resolve(name))
                    .filter(path -> Files.isRegularFile(path) && Files.isReadable(path))
                    .findFirst();
            if (file.isPresent() && !needs.isReplaced(name)) {
                found.add(file.get().toRealPath());
            }
        }
        return found;
    }

    private void readModules() throws InterruptedException {
        if (moduleReadings.size() < PROGRESS_FROM) {
            AllCores.drain(moduleReadings::poll, Runnable::run);
            return;
        }
        Progress progress = new Progress("modules", moduleReadings.size());
        try {
            AllCores.drain(moduleReadings::poll, reading -> {
                reading.run();
                progress.step();
            });
        } finally {
            progress.end();
        }
    }

    private Findings.File findings(Subject subject) {
        List<Library> libraries = needs.libraries(subject.linkage);
        List<String> mayOpen = subject.linkage.mentioned().stream()
                .filter(needs::isOfCuda)
                .sorted()
                .toList();
        Findings.Kernels kernels = subject.kernels.counts();
        List<Problem> problems = new ArrayList<>();
        for (String failure : new TreeSet<>(subject.failures)) {
            problems.add(new Problem(
                    Verdict.UNREADABLE,
                    failure,
                    List.of(),
                    "name a whole program or library for x86-64 Linux, a fatbin or PTX; for a script, the folder of"
                            + " its environment"));
        }
        libraries.forEach(library -> problems.addAll(needs.problems(library)));
        problems.addAll(subject.kernels.problems());
        boolean usesCuda = !libraries.isEmpty() || !mayOpen.isEmpty() || kernels.withPtx() > 0;
        Verdict verdict = Verdict.worst(Stream.concat(
                Stream.of(usesCuda ? Verdict.READY : Verdict.NO_CUDA),
                problems.stream().map(Problem::verdict)));
        return new Findings.File(subject.path.toString(), verdict, libraries, mayOpen, kernels, problems);
    }
}
