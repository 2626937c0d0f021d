package dev.heddle.cli;

import com.google.gson.GsonBuilder;
import dev.heddle.api.Host;
import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.codegen.CodeGenerator;
import dev.heddle.api.codegen.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Without running them, report what programs and libraries need of CUDA, and what Heddle lacks."
                + " The exit status is 0 if it lacks nothing.")
final class Check implements Callable<Integer> {
    @Option(
            names = "--target",
            paramLabel = "TARGET",
            converter = Compile.GeneratorAndProcessor.class,
            description = "cpu (the default), or another target of heddle compile, such as gfx1100.")
    private Compile.Choice choice = new Compile.Choice("cpu", "cpu");

    @Option(names = "--quick", description = "Count the kernels, but do not read their instructions.")
    private boolean quick;

    @Option(names = "--json", description = "Write the report as JSON.")
    private boolean json;

    @Parameters(
            paramLabel = "PATH",
            arity = "1..*",
            description = "A program, a library, a fatbin or PTX file, or a folder to search for those.")
    private List<Path> paths = List.of();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Host host = Heddle.startHost();
        requireKnownTarget(host);
        List<Findings.File> files = new Inspection(host, !quick).of(ModuleFiles.under(paths, host));
        Findings findings = new Findings(choice.processor(), !quick, files);
        System.out.println(
                json
                        ? new GsonBuilder()
                                .setPrettyPrinting()
                                .disableHtmlEscaping()
                                .create()
                                .toJson(findings)
                        : FindingsText.of(findings));
        return findings.verdict().lacksNothing() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** A target that Heddle compiles for at all gets every instruction that the frontend has. */
    private void requireKnownTarget(Host host) {
        if (!choice.generator().equals("cpu")) {
            Target target = new Target(
                    choice.generator(), choice.processor(), new BlockShape.Any(), Target.DEFAULT_STACK_BYTES);
            host.service(CodeGenerator.class, target.generator()).compile(List.of(), target, CodeGenerator.Stage.IR);
        }
    }
}
