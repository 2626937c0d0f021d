package dev.heddle.ptx.isa;

import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.FloatComparison;
import dev.heddle.api.ir.FloatMode;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ptx.lower.Family;
import dev.heddle.ptx.lower.Operation;
import dev.heddle.ptx.syntax.PtxType;
import java.util.ArrayList;
import java.util.List;

/** The correctly rounded float instructions of every format, and those that need no rounding. */
final class FloatArithmetic implements Family {
    @Override
    public String title() {
        return "Float, half and bfloat16 arithmetic";
    }

    @Override
    public String forms() {
        return """
                .rnd = .rn .rz .rm .rp
                .float = .f32 .f64
                .half = .f16 .f16x2
                .brain = .bf16 .bf16x2
                basic = add sub mul
                basic{.rnd}{.ftz}{.sat}.f32 d, a, b
                basic{.rnd}.f64 d, a, b
                basic{.rnd}{.ftz}.f32x2 d, a, b @ 8.6 sm_100
                basic{.rn}{.ftz}{.sat}.half d, a, b @ 4.2 sm_53
                basic{.rn}.brain d, a, b @ 7.8 sm_90
                fused = fma mad
                fused.rnd{.ftz}{.sat}.f32 d, a, b, c
                fused.rnd.f64 d, a, b, c
                fma.rnd{.ftz}.f32x2 d, a, b, c @ 8.6 sm_100
                fma.rn{.ftz}{.sat}.half d, a, b, c @ 4.2 sm_53
                fma.rn{.ftz}.relu.half d, a, b, c @ 7.0 sm_80
                fma.rn{.relu}.brain d, a, b, c @ 7.0 sm_80
                .short = .f16 .bf16
                sum = add sub
                sum{.rnd}{.sat}.f32.short d, a, c @ 8.6 sm_100
                fma.rnd{.sat}.f32.short d, a, b, c @ 8.6 sm_100
                div.rnd{.ftz}.f32 d, a, b
                div.rnd.f64 d, a, b
                root = rcp sqrt
                root.rnd{.ftz}.f32 d, a
                sqrt.rnd.f64 d, a
                rcp.rnd{.ftz}.f64 d, a
                sign = abs neg
                sign{.ftz}.f32 d, a
                sign.f64 d, a
                neg{.ftz}.half d, a @ 6.0 sm_53
                abs{.ftz}.half d, a @ 6.5 sm_53
                sign.brain d, a @ 7.0 sm_80
                copysign.float d, a, b
                extreme = min max
                .NaN @ 7.0 sm_80
                extreme{.ftz}{.NaN}.f32 d, a, b
                extreme{.ftz}{.NaN}.xorsign.abs.f32 d, a, b @ 7.2 sm_86
                extreme{.ftz}{.NaN}{.abs}.f32 d, a, b, c @ 8.8 sm_100
                extreme.f64 d, a, b
                extreme{.ftz}{.NaN}.half d, a, b @ 7.0 sm_80
                extreme{.ftz}{.NaN}.xorsign.abs.half d, a, b @ 7.2 sm_86
                extreme{.NaN}.brain d, a, b @ 7.0 sm_80
                extreme{.NaN}.xorsign.abs.brain d, a, b @ 7.2 sm_86
                """;
    }

    @Override
    public void lower(Operation op) {
        if (op.types().size() == 2) {
            op.write(rounded(op, mixedSources(op)));
            return;
        }
        Builder ir = op.ir();
        PtxType type = op.type().element();
        Packing.elementwise(op, stored -> {
            List<Value> sources = stored.stream()
                    .map(value -> Floats.operable(ir, type, value))
                    .toList();
            Value a = sources.getFirst();
            return switch (op.opcode()) {
                case "abs" -> Floats.stored(ir, type, ir.apply(Op.FABS, Floats.flushed(op, a)));
                case "neg" -> Floats.stored(ir, type, ir.apply(Op.FNEG, Floats.flushed(op, a)));
                case "copysign" -> Floats.copySign(ir, sources.get(1), a);
                case "min", "max" -> Floats.stored(ir, type, extreme(op, sources));
                default ->
                    switch (type) {
                        case F16, F64 -> flushedExplicitly(op, sources);
                        case BF16 -> bfloat(op, sources);
                        default -> rounded(op, sources);
                    };
            };
        });
    }

    /** All but the last operand are of the second type. */
    private static List<Value> mixedSources(Operation op) {
        List<Value> sources = new ArrayList<>();
        for (int i = 1; i < op.operandCount() - 1; i++) {
            Value operable = Floats.operable(op.ir(), op.type(1), op.read(i, op.type(1)));
            sources.add(Floats.convert(op.ir(), operable, Type.B32, FloatMode.IEEE));
        }
        sources.add(op.read(op.operandCount() - 1));
        return sources;
    }

    private static Value rounded(Operation op, List<Value> sources) {
        List<Value> operands = new ArrayList<>(sources);
        if (op.opcode().equals("rcp")) {
            operands.addFirst(op.type() == PtxType.F32 ? Constant.f32(1) : Constant.f64(1));
        }
        Op operation = switch (op.opcode()) {
            case "add" -> Op.FADD;
            case "sub" -> Op.FSUB;
            case "mul" -> Op.FMUL;
            case "div", "rcp" -> Op.FDIV;
            case "sqrt" -> Op.FSQRT;
            default -> Op.FMA;
        };
        return limited(op, op.ir().apply(operation, op.floatMode(), operands.toArray(new Value[0])));
    }

    private static Value limited(Operation op, Value result) {
        if (op.has(".sat")) {
            return op.ir().apply(Op.SATURATE, result);
        }
        return op.has(".relu") ? Floats.rectify(op.ir(), result) : result;
    }

    /** The IR flushes only f32 by itself. */
    private static Value flushedExplicitly(Operation op, List<Value> sources) {
        List<Value> operands =
                sources.stream().map(value -> Floats.flushed(op, value)).toList();
        Value result = Floats.flushed(op, rounded(op, operands));
        boolean multiplies = op.opcode().equals("mul") || op.opcode().equals("fma");
        return op.has(".ftz") && multiplies ? withoutRoundingUpToNormal(op, operands, result) : result;
    }

    /**
     * {@code .ftz} judges an f16 product as rounded with an unbounded exponent, and twice the product is so rounded.
     */
    private static Value withoutRoundingUpToNormal(Operation op, List<Value> operands, Value result) {
        Builder ir = op.ir();
        List<Value> doubled = new ArrayList<>(operands);
        for (int i = 0; i < doubled.size(); i += 2) {
            doubled.set(i, ir.apply(Op.FADD, FloatMode.IEEE, doubled.get(i), doubled.get(i)));
        }
        Op operation = doubled.size() == 2 ? Op.FMUL : Op.FMA;
        Value magnitude = ir.apply(Op.FABS, ir.apply(operation, FloatMode.IEEE, doubled.toArray(Value[]::new)));
        Value tiny = ir.compare(Op.LT_U, magnitude, Float.floatToFloat16(0x1p-13f));
        return ir.select(tiny, ir.apply(Op.AND, result, Floats.sign(Type.B16)), result);
    }

    /** An f32 has enough bits that rounding a sum or a product twice does no harm. A fused sum needs more care. */
    private static Value bfloat(Operation op, List<Value> sources) {
        Value single = sources.size() == 2
                ? rounded(op, sources)
                : limited(op, Floats.fusedForBfloat(op.ir(), sources.get(0), sources.get(1), sources.get(2)));
        return Floats.toBfloat(op.ir(), single, FloatMode.Rounding.NEAREST);
    }

    private static Value extreme(Operation op, List<Value> sources) {
        Builder ir = op.ir();
        Value result = comparand(op, sources.getFirst());
        for (Value source : sources.subList(1, sources.size())) {
            Value other = comparand(op, source);
            Value chosen = ir.apply(op.opcode().equals("min") ? Op.FMIN : Op.FMAX, result, other);
            result = op.has(".NaN")
                    ? ir.select(ir.compare(FloatComparison.UNO, result, other), Floats.nan(other.type()), chosen)
                    : chosen;
        }
        if (!op.has(".xorsign")) {
            return result;
        }
        Value signed = Floats.copySign(ir, result, ir.apply(Op.XOR, sources.get(0), sources.get(1)));
        return ir.select(Floats.isNan(ir, result), Floats.nan(result.type()), signed);
    }

    private static Value comparand(Operation op, Value source) {
        Value value = Floats.flushed(op, source);
        return op.has(".abs") ? op.ir().apply(Op.FABS, value) : value;
    }
}
