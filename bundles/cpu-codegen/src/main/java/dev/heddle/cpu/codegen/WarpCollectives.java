package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Attribute;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.Affine;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Operations across the active lanes. Each gives the first lane of a result that is affine, and otherwise a vector. */
final class WarpCollectives {
    private static final int LANES = Shape.LANES;

    private final LlvmFunction code;
    private final WarpValues values;
    private final LaneSets sets;

    private final Tuning tuning;
    private final Subroutines subroutines;

    WarpCollectives(LlvmFunction code, WarpValues values, LaneSets sets, Tuning tuning, Subroutines subroutines) {
        this.sets = sets;
        this.code = code;
        this.values = values;

        this.tuning = tuning;
        this.subroutines = subroutines;
    }

    Operand apply(Instruction instruction, Mask mask) {
        Value first = instruction.operand(0);
        return switch (instruction.op()) {
            case FIRST_LANE -> laneOf(first, () -> mask.firstOf(code, 0, LANES));
            case SHUFFLE -> shuffle(instruction);
            case BALLOT -> {
                Operand votes = code.binary("and", sets.of(instruction.operand(1)), mask.bits());
                yield values.shape(first).isUniform()
                        ? code.binary("and", votes, values.scalar(first))
                        : code.binary("and", Vectors.splat(code, votes, LANES), code.asInteger(values.vector(first)));
            }
            default -> reduce(instruction.attribute(Attribute.Combine.class).op(), instruction.operand(1), mask);
        };
    }

    private Operand laneOf(Value value, Supplier<Operand> lane) {
        if (values.shape(value).isUniform()) {
            return values.scalar(value);
        }
        if (values.shape(value) instanceof Affine affine && affine.isLinear()) {
            Operand index =
                    code.cast(value.type().bits() < 32 ? "trunc" : "zext", lane.get(), LlvmType.of(value.type()));
            return code.binary(
                    "add", code.binary("mul", index, affine.distance(1)), code.asInteger(values.lane(value, 0)));
        }
        return code.extract(values.vector(value), lane.get());
    }

    private Operand shuffle(Instruction shuffle) {
        Value value = shuffle.operand(1);
        Value source = shuffle.operand(2);
        if (values.shape(value).isUniform() || values.shape(source).isUniform()) {
            return laneOf(value, () -> code.binary("and", values.scalar(source), LANES - 1));
        }
        if (values.shape(shuffle) instanceof Affine && values.shape(source) instanceof Affine picks) {
            return values.lane(value, (int) picks.offset(0) & (LANES - 1));
        }
        Operand vector = code.asInteger(values.vector(value));
        if (values.shape(source) instanceof Affine picks && picks.isKnown()) {
            Subroutines.Body body = (function, given) ->
                    List.of(Vectors.pick(function, given.getFirst(), LANES, lane -> picks.offset(lane) & (LANES - 1)));
            return permute(picks, List.of(vector), body);
        }
        List<Operand> operands = List.of(vector, code.asInteger(values.vector(source)));
        return permute(
                Op.SHUFFLE, operands, (function, given) -> List.of(pickByLane(function, given.get(0), given.get(1))));
    }

    /** Before AVX-512 a permutation takes tens of instructions. */
    private Operand permute(Object purpose, List<Operand> operands, Subroutines.Body body) {
        return (tuning.roomy() || tuning.hasAvx512()
                        ? body.write(code, operands)
                        : subroutines.call(
                                code,
                                purpose,
                                Subroutines.Kind.PERMUTES,
                                operands,
                                List.of(operands.getFirst().type()),
                                body))
                .getFirst();
    }

    private Operand pickByLane(LlvmFunction code, Operand vector, Operand picks) {
        if (tuning.hasAvx512()) {
            Operand low = Vectors.slice(code, code.asInteger(vector), 0, 16);
            Operand high = Vectors.slice(code, code.asInteger(vector), 16, 16);
            return Vectors.join(
                    code,
                    Stream.of(0, 16)
                            .map(first -> Vectors.slice(code, picks, first, 16))
                            .map(half -> code.call(low.type(), "llvm.x86.avx512.vpermi2var.d.512", low, half, high))
                            .toList());
        }
        return Vectors.byRegister(code, 8, List.of(picks), registers -> {
            Operand wanted = registers.getFirst();
            IntFunction<Operand> quarter =
                    i -> code.call(wanted.type(), "llvm.x86.avx2.permd", Vectors.slice(code, vector, 8 * i, 8), wanted);
            Operand odd = code.compare("slt", code.binary("shl", wanted, Integer.SIZE - 4), 0);
            Operand upper = code.compare("slt", code.binary("shl", wanted, Integer.SIZE - 5), 0);
            return code.select(
                    upper,
                    code.select(odd, quarter.apply(3), quarter.apply(2)),
                    code.select(odd, quarter.apply(1), quarter.apply(0)));
        });
    }

    /** The members are a constant that holds every active lane, so they are the active lanes. */
    private Operand reduce(Op op, Value value, Mask mask) {
        record Reduction(String name, long identity) {}
        Reduction reduction = switch (op) {
            case ADD -> new Reduction("add", 0);
            case AND -> new Reduction("and", -1);
            case OR -> new Reduction("or", 0);
            case XOR -> new Reduction("xor", 0);
            case MIN_U -> new Reduction("umin", -1);
            case MIN_S -> new Reduction("smin", Integer.MAX_VALUE);
            case MAX_U -> new Reduction("umax", 0);
            case MAX_S -> new Reduction("smax", Integer.MIN_VALUE);
            default -> throw new IllegalArgumentException(op + " is no reduction");
        };
        Operand vector = code.asInteger(values.vector(value));
        Operand active = code.select(mask.vector(code), vector, vector.type().constant(reduction.identity()));
        return code.call(LlvmType.I32, "llvm.vector.reduce." + reduction.name() + ".v32i32", active);
    }
}
