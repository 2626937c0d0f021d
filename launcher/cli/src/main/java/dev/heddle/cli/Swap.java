package dev.heddle.cli;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "swap", description = "Move a running program to another backend.")
final class Swap implements Callable<Integer> {
    @Mixin
    RunningProgram program = new RunningProgram();

    @Option(
            names = "--backend",
            completionCandidates = Completion.Backends.class,
            required = true,
            paramLabel = "NAME",
            description = "hip, cpu, nvidia or a bundle's.")
    String backend = "";

    @Override
    public Integer call() {
        return program.change("swap", List.of(backend));
    }
}
