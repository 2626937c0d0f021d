package dev.heddle.cli;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.launcher.FelixHost;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point. */
@Command(
        name = "heddle",
        description = "Runs unmodified CUDA programs on AMD GPUs and on the CPU.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Heddle.Version.class,
        subcommands = {
            ScriptCommands.Demo.class,
            ScriptCommands.Run.class,
            ScriptCommands.Libdir.class,
            Swap.class,
            Bundles.class,
            Devices.class,
            Doctor.class,
            Check.class,
            Compile.class,
            Precompile.class,
            Cache.class,
            ScriptCommands.Home.class,
            ScriptCommands.Release.class,
            Completion.class
        })
public final class Heddle {
    private Heddle() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Heddle())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler(Heddle::explain)
                .execute(arguments));
    }

    static Host startHost() {
        return FelixHost.start(Path.of(System.getProperty("heddle.home")), System.getenv());
    }

    private static int explain(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        String message = switch (failure) {
            case NoSuchFileException e -> e.getFile() + ": no such file or folder";
            case AccessDeniedException e -> e.getFile() + ": permission denied";
            case HeddleException _, IOException _ -> failure.getMessage();
            default -> throw failure;
        };
        command.getErr().println("heddle: " + message);
        return ExitCode.SOFTWARE;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"heddle " + Heddle.class.getPackage().getImplementationVersion()};
        }
    }
}
