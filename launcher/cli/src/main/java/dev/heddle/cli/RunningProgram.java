package dev.heddle.cli;

import dev.heddle.api.swap.HotSwap;
import dev.heddle.launcher.control.ControlClient;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The program that a command changes. */
final class RunningProgram {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Parameters(
            index = "0",
            paramLabel = "PID",
            description = "The process id of a program that was started with 'heddle run --control'.")
    long pid;

    private double seconds = HotSwap.DEFAULT_PATIENCE.toSeconds();

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            scope = ScopeType.INHERIT,
            description = "How long to wait for the program's running kernels. Default: 10.")
    void setTimeout(double seconds) {
        if (!(seconds > 0 && seconds <= Integer.MAX_VALUE)) {
            throw new ParameterException(spec.commandLine(), "--timeout must be a positive number of seconds");
        }
        this.seconds = seconds;
    }

    int change(String verb, List<String> operands) {
        List<String> request = new ArrayList<>(List.of(verb));
        request.addAll(operands);
        request.addAll(List.of(ControlClient.WITHIN, Double.toString(seconds)));
        return ask(request.toArray(String[]::new));
    }

    int ask(String... request) {
        try (ControlClient client = ControlClient.connect(pid, System.getenv())) {
            System.out.println(client.ask(request));
        }
        return ExitCode.OK;
    }
}
