package dev.heddle.comgr;

import dev.heddle.api.codegen.CodeGenerator;
import dev.heddle.api.codegen.GpuArguments;
import dev.heddle.api.codegen.Target;
import dev.heddle.api.frontend.Signature;
import dev.heddle.api.ir.Program;
import dev.heddle.api.ir.Routine;
import dev.heddle.comgr.worker.Job;
import dev.heddle.comgr.worker.WorkerPool;
import dev.heddle.gpucodegen.BlockBounds;
import dev.heddle.gpucodegen.KernelWriter;
import dev.heddle.gpucodegen.Pointers;
import dev.heddle.gpucodegen.Vendor;
import dev.heddle.ir.llvm.LlvmModule;
import dev.heddle.ir.llvm.LlvmType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Compilation for one AMD target.
 *
 * @param object what the last stage gives: a code object, or a part of one
 */
record Amd(Processor processor, Target target, Job.Product object, Supplier<WorkerPool> workers)
        implements Vendor<AmdKernel> {
    /** The instructions from which a kernel is taken to be unrolled already. */
    private static final int LONG_KERNEL = 1000;

    /**
     * The instructions from which only LLVM's back end optimises. The passes before it would take a third of the time to
     * make code that NVIDIA's compiler has optimised already a few percent shorter, and often need more registers.
     */
    private static final int VERY_LONG_KERNEL = 3000;

    private static final LlvmType ARGUMENT_POINTER = Pointers.inSpace(4);

    @Override
    public AmdKernel lower(Program program) {
        return AmdKernel.of(program, processor, target);
    }

    @Override
    public Routine routine(AmdKernel kernel) {
        return kernel.lowered().routine();
    }

    @Override
    public void write(List<AmdKernel> kernels, LlvmModule module) {
        module.line("target triple = \"amdgcn-amd-amdhsa\"");
        module.line("target datalayout = \"e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64"
                + "-n32:64-S32-A5-G1\"");
        module.line("!llvm.module.flags = !{" + module.metadata("!{i32 1, !\"amdhsa_code_object_version\", i32 500}")
                + "}");
        if (kernels.stream().anyMatch(AmdKernel::mayTrap)) {
            String marker = LlvmModule.symbol(GpuArguments.TRAP_MARKER);
            module.line(marker + " = weak_odr protected addrspace(4) constant i32 1");
            // Nothing refers to the marker, so the optimiser would drop it.
            module.line("@llvm.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) "
                    + marker + " to ptr)], section \"llvm.metadata\"");
        }
        for (AmdKernel kernel : kernels) {
            KernelWriter writer = new KernelWriter(kernel.lowered(), module.define(header(kernel)), ARGUMENT_POINTER);
            writer.write(new AmdDialect(writer, kernel, processor, target));
        }
    }

    private String header(AmdKernel kernel) {
        Signature signature = kernel.lowered().signature();
        Map<String, String> attributes = new TreeMap<>();
        attributes.put(
                "amdgpu-flat-work-group-size",
                "1," + BlockBounds.of(signature, target.block()).mostThreads());
        attributes.put("uniform-work-group-size", "true");
        attributes.put("amdgpu-implicitarg-num-bytes", "0");
        // Outside IEEE mode, minimum and maximum treat a signalling NaN as PTX does, so operands need no quieting.
        attributes.put("amdgpu-ieee", "false");
        attributes.put("denormal-fp-math-f32", kernel.flushes() ? "preserve-sign,preserve-sign" : "ieee,ieee");
        StringJoiner header = new StringJoiner(" ")
                .add("protected amdgpu_kernel void "
                        + LlvmModule.symbol(routine(kernel).name()))
                .add("(%s byref([%s x i8]) align 16 %s)"
                        .formatted(ARGUMENT_POINTER, GpuArguments.size(signature), Pointers.ARGUMENTS))
                .add("nounwind null_pointer_is_valid");
        attributes.forEach((name, value) -> header.add(LlvmModule.quoted(name) + "=" + LlvmModule.quoted(value)));
        return header.toString();
    }

    @Override
    public byte[] assemble(List<AmdKernel> kernels, String llvmText, CodeGenerator.Stage stage) {
        List<String> options = new ArrayList<>(effort(kernels));
        // Shared memory is the program's to spend, so LLVM must not move local arrays there.
        options.addAll(List.of("-mllvm", "-disable-promote-alloca-to-lds"));
        // NVIDIA's compiler has put a test for short operands in front of each 64-bit division already.
        options.addAll(List.of("-mllvm", "-amdgpu-bypass-slow-div=0"));
        if (!processor.isRdna3OrLater()) {
            // ROCm 6's LLVM takes two instructions on parts of words for equal when only their operands are swapped.
            options.addAll(List.of("-mllvm", "-amdgpu-sdwa-peephole=0"));
        }
        // The loop vectoriser gains little within one lane, and can lose a conditional store to a fixed address.
        options.add("-fno-vectorize");
        if (!processor.isCdna()) {
            // With a block on one compute unit, its threads share a cache, and a barrier need not invalidate it.
            options.add("-mcumode");
        }
        Job.Product product = stage == CodeGenerator.Stage.OBJECT ? object : Job.Product.ASSEMBLY;
        byte[] text = llvmText.getBytes(StandardCharsets.UTF_8);
        return workers.get().compile(new Job(processor.targetId(), options, product, List.of(text)));
    }

    private List<String> effort(List<AmdKernel> kernels) {
        IntSummaryStatistics lengths = kernels.stream()
                .mapToInt(kernel -> routine(kernel).instructions().size())
                .summaryStatistics();
        boolean hasWideJoins = kernels.stream().anyMatch(AmdKernel::hasWideJoins);
        if (lengths.getMax() < LONG_KERNEL && !hasWideJoins) {
            return List.of("-O3");
        }
        // A long kernel's loops have been unrolled and reduced in strength, and doing so again only adds registers.
        List<String> options = new ArrayList<>(List.of("-O2", "-fno-unroll-loops", "-mllvm", "-disable-lsr"));
        if (lengths.getMin() >= VERY_LONG_KERNEL || hasWideJoins) {
            options.addAll(List.of("-Xclang", "-disable-llvm-passes"));
        }
        if (hasWideJoins) {
            // Like the passes before it, the back end would undo AmdDialect's choice of carriers.
            options.addAll(List.of("-mllvm", "-cgp-optimize-phi-types=0"));
        }
        return options;
    }
}
