package dev.heddle.cli;

import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "bundles", description = "List, update, start or stop the bundles of a running program.")
final class Bundles {
    private static final String NAME = "The bundle, as 'list' names it.";

    @Mixin
    RunningProgram program = new RunningProgram();

    @Command(customSynopsis = "heddle bundles PID list", description = "List the bundles, and name the backend in use.")
    int list() {
        return program.ask("list");
    }

    @Command(
            customSynopsis = "heddle bundles PID update [--timeout=SECONDS] FILE...",
            description = "Replace or add bundles, all at once. If one cannot start, the old ones stay.")
    int update(@Parameters(paramLabel = "FILE", arity = "1..*", description = "A bundle's jar.") List<Path> files) {
        return program.change(
                "update",
                files.stream().map(file -> file.toAbsolutePath().toString()).toList());
    }

    @Command(
            customSynopsis = "heddle bundles PID start [--timeout=SECONDS] NAME",
            description = "Start a bundle, and offer its services again if it was stopped.")
    int start(@Parameters(paramLabel = "NAME", description = NAME) String name) {
        return program.change("start", List.of(name));
    }

    @Command(
            customSynopsis = "heddle bundles PID stop [--timeout=SECONDS] NAME",
            description = "Unload a bundle. Any other that offers its services takes over.")
    int stop(@Parameters(paramLabel = "NAME", description = NAME) String name) {
        return program.change("stop", List.of(name));
    }
}
