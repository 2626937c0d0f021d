package dev.heddle.gpucodegen;

import dev.heddle.api.Status;
import dev.heddle.api.codegen.GpuArguments;
import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Attribute;
import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Edge;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Parameter;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Terminator;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.llvm.Arithmetic;
import dev.heddle.ir.llvm.Label;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmModule;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import dev.heddle.ir.pass.Lowered;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes the body of one kernel: its control flow, and the instructions that its {@link Dialect} leaves. */
public final class KernelWriter {
    private final Lowered kernel;
    private final LlvmFunction code;
    private final Values values;
    private final Pointers pointers;
    private final Map<Block, Label> labels = new HashMap<>();
    private final Map<Value, LlvmFunction.Phi> phis = new HashMap<>();
    private final List<Incoming> incoming = new ArrayList<>();

    private record Incoming(Parameter parameter, Operand value, Label from) {}

    /**
     * Starts a kernel.
     *
     * @param code a function whose one parameter is {@link Pointers#ARGUMENTS}
     * @param argumentPointer that parameter's type
     */
    public KernelWriter(Lowered kernel, LlvmFunction code, LlvmType argumentPointer) {
        this.kernel = kernel;
        this.code = code;
        this.values = new Values(code);
        this.pointers = new Pointers(code, values, kernel, argumentPointer);
    }

    public LlvmFunction code() {
        return code;
    }

    public Values values() {
        return values;
    }

    public Pointers pointers() {
        return pointers;
    }

    public void write(Dialect dialect) {
        pointers.declareSlots(dialect);
        dialect.enter();
        code.jump(label(kernel.routine().entry()));
        for (Block block : kernel.routine().blocks()) {
            code.begin(label(block));
            for (Parameter parameter : block.parameters()) {
                LlvmFunction.Phi phi = code.phi(dialect.carrier(parameter.type()));
                phis.put(parameter, phi);
                values.define(parameter, phi.value());
            }
            block.parameters()
                    .forEach(parameter -> values.define(parameter, dialect.receive(values.integer(parameter))));
            dialect.beginBlock();
            for (Instruction instruction : block.instructions()) {
                Operand result = dialect.write(instruction);
                values.define(instruction, result != null ? result : writeCommon(instruction));
                pointers.follow(instruction);
            }
            end(block.terminator(), dialect);
        }
        for (Incoming each : incoming) {
            Objects.requireNonNull(phis.get(each.parameter())).add(each.value(), each.from());
        }
    }

    private Operand writeCommon(Instruction instruction) {
        return switch (instruction.op()) {
            case PART ->
                code.extract(
                        values.of(instruction.operand(0)),
                        LlvmType.I32.constant(
                                instruction.attribute(Attribute.Index.class).value()));
            case ADDRESS -> pointers.address(instruction);
            case TO_GENERIC -> pointers.toGeneric(instruction.attribute(Space.class), instruction.operand(0));
            case FROM_GENERIC -> pointers.fromGeneric(instruction.attribute(Space.class), instruction.operand(0));
            case LOAD -> load(instruction);
            case STORE -> {
                code.statement("store " + values.stored(instruction) + ", " + pointers.of(instruction) + ", align "
                        + Values.bytes(instruction) + ", !noalias " + invariantMemory());
                yield LlvmType.VOID.undefined();
            }
            default ->
                new Arithmetic(code)
                        .apply(
                                instruction,
                                instruction.operands().stream().map(values::of).toList());
        };
    }

    private Operand load(Instruction load) {
        LlvmType type = Values.accessed(load);
        Access access = load.attribute(Access.class);
        String invariance = access.invariant() && access.space() == Space.GLOBAL
                ? ", !invariant.load " + code.module().metadata("!{}") + ", !alias.scope " + invariantMemory()
                : "";
        return code.emit(
                type, "load " + type + ", " + pointers.of(load) + ", align " + Values.bytes(load) + invariance);
    }

    /** Saying that no store touches it lets the scheduler start its loads ahead of the stores before them. */
    private String invariantMemory() {
        LlvmModule module = code.module();
        String scope = module.metadata("!{!\"invariant\", " + module.metadata("!{!\"memory\"}") + "}");
        return module.metadata("!{" + scope + "}");
    }

    private void end(Terminator terminator, Dialect dialect) {
        for (Edge edge : terminator.edges()) {
            for (int i = 0; i < edge.arguments().size(); i++) {
                Value value = edge.arguments().get(i);
                Operand argument = code.bitcast(values.integer(value), dialect.carrier(value.type()));
                incoming.add(new Incoming(edge.target().parameters().get(i), argument, code.current()));
            }
        }
        switch (terminator) {
            case Terminator.Jump(Edge edge) -> code.jump(label(edge.target()));
            case Terminator.Branch(Value condition, Edge ifTrue, Edge ifFalse) ->
                code.branch(values.of(condition), label(ifTrue.target()), label(ifFalse.target()));
            case Terminator.Return _, Terminator.Exit _ -> code.statement("ret void");
            case Terminator.Trap(Status status) -> {
                Operand word = pointers.givenBy(GpuArguments.Hidden.STATUS_ADDRESS);
                code.statement("store volatile i32 " + status.code() + ", " + word + ", align 4");
                dialect.afterTrap(status);
                code.statement("ret void");
            }
        }
    }

    private Label label(Block block) {
        return labels.computeIfAbsent(block, _ -> code.newLabel());
    }
}
