package dev.heddle.cli;

import dev.heddle.api.Dim3;
import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.codegen.CodeGenerator;
import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.frontend.Frontend;
import dev.heddle.api.frontend.Kernel;
import dev.heddle.api.ir.Program;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(name = "compile", description = "Compile every kernel of a PTX file, or of joined fatbins, into one object.")
final class Compile implements Callable<Integer> {
    @Option(
            names = "--target",
            required = true,
            paramLabel = "TARGET",
            converter = GeneratorAndProcessor.class,
            description = "cpu (this machine's level), avx2, avx512, vnni, bf16, gfxNNN or sm_NN.")
    private Choice choice = new Choice("cpu", "cpu");

    @Option(
            names = "--emit",
            paramLabel = "STAGE",
            description = "Where to stop: ir, lowered, llvm, assembly or object (the default).")
    private CodeGenerator.Stage stage = CodeGenerator.Stage.OBJECT;

    @Option(
            names = "--block",
            paramLabel = "X[,Y[,Z]]",
            converter = ExactBlock.class,
            description = "Specialise the code for blocks of this extent.")
    private BlockShape block = new BlockShape.Any();

    @Option(
            names = "--effort",
            paramLabel = "EFFORT",
            description =
                    "For the CPU: prompt (the default), as for a first launch, draft, compact, or full, as for a hot kernel.")
    private Target.Effort effort = Target.Effort.PROMPT;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "OUT",
            description = "The file to write, or - for the standard output.")
    private Path output = Path.of("");

    @Parameters(paramLabel = "INPUT", description = "The PTX or fatbin file, or a program or library.")
    private Path input = Path.of("");

    record Choice(String generator, String processor) {}

    @Override
    public Integer call() throws IOException {
        if (Files.exists(output) && Files.isSameFile(input, output)) {
            throw new HeddleException(Status.INVALID_VALUE, "the output would overwrite " + input);
        }
        Host host = Heddle.startHost();
        String processor = choice.processor().equals("cpu") ? CpuLevel.of(host).processor() : choice.processor();
        Target target = new Target(
                choice.generator(), processor, block, Target.DEFAULT_STACK_BYTES, Target.Dispatch.WHOLE, effort);
        byte[] result = host.service(CodeGenerator.class, target.generator()).compile(lower(host), target, stage);
        if (output.toString().equals("-")) {
            System.out.write(result);
            System.out.flush();
        } else {
            Files.write(output, result);
        }
        return ExitCode.OK;
    }

    private List<Program> lower(Host host) throws IOException {
        if (Files.isDirectory(input)) {
            throw new HeddleException(Status.INVALID_VALUE, input + " is a folder, not a PTX or fatbin file");
        }
        MemorySegment image = ModuleFiles.read(input);
        // Each translation unit brings its own copy of a template's kernel, and an object has room for one.
        Map<String, Kernel> kernels = new LinkedHashMap<>();
        try {
            List<CodeModule> modules = host.service(Frontend.class).loadAll(image);
            if (modules.isEmpty()) {
                throw new HeddleException(Status.INVALID_IMAGE, "the file holds no CUDA code");
            }
            for (CodeModule module : modules) {
                for (String name : module.kernelNames()) {
                    kernels.putIfAbsent(name, module.kernel(name).orElseThrow());
                }
            }
            return kernels.values().parallelStream().map(Kernel::lower).toList();
        } catch (HeddleException e) {
            throw new HeddleException(e.status(), input + ": " + e.getMessage(), e);
        }
    }

    static final class GeneratorAndProcessor implements ITypeConverter<Choice> {
        @Override
        public Choice convert(String target) {
            if (target.matches("cpu|avx2|avx512|vnni|bf16")) {
                return new Choice("cpu", target);
            }
            if (target.matches("gfx\\d.*")) {
                return new Choice("comgr", target);
            }
            if (target.matches("sm_\\d+[af]?")) {
                return new Choice("nvptx", target);
            }
            throw new TypeConversionException(
                    "expected cpu, avx2, avx512, vnni, bf16, gfxNNN or sm_NN but was '" + target + "'");
        }
    }

    private static final class ExactBlock implements ITypeConverter<BlockShape> {
        private static final int MOST_THREADS = 1024;

        @Override
        public BlockShape convert(String text) {
            if (text.matches("[1-9]\\d{0,3}(,[1-9]\\d{0,3}){0,2}")) {
                int[] axes = Arrays.stream((text + ",1,1").split(","))
                        .mapToInt(Integer::parseInt)
                        .toArray();
                Dim3 extent = new Dim3(axes[0], axes[1], axes[2]);
                if (extent.count() <= MOST_THREADS) {
                    return new BlockShape.Exactly(extent);
                }
            }
            throw new TypeConversionException(
                    "expected X[,Y[,Z]] with 1 to " + MOST_THREADS + " threads in all but was '" + text + "'");
        }
    }
}
