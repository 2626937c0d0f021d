package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.Affine;
import dev.heddle.ir.analysis.Drifts;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.analysis.Shapes;
import dev.heddle.ir.llvm.Arithmetic;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Holds each of a kernel's values in the form that its shape allows: a vector, or one scalar for each run of lanes,
 * which is the value of the run's first lane, its <em>leader</em>.
 *
 * <p>The leaders of a drifting value leave the drift out. Each source of drift is checked once, into a {@link Split}.
 */
final class WarpValues {
    private static final int LANES = Shape.LANES;

    private final LlvmFunction code;
    private final Shapes shapes;
    private final Tuning tuning;
    private final Drifts drifts;
    private final Map<Value, Operand> vectors = new HashMap<>();
    private final Map<Value, List<Operand>> leaders = new HashMap<>();
    private final Map<Value, Split> splits = new HashMap<>();
    private boolean cold;

    WarpValues(LlvmFunction code, Shapes shapes, Tuning tuning) {
        this.tuning = tuning;
        this.code = code;
        this.shapes = shapes;
        drifts = new Drifts(shapes);
    }

    Shape shape(Value value) {
        return shapes.shape(value);
    }

    /** Whether a value is defined by its vector, as opposed to its leaders. */
    boolean needsVector(Value value) {
        return !(shape(value) instanceof Affine) || (drifts.isSource(value) && !isExtension(value));
    }

    /** The first lane of each run of a value that is defined by its leaders. */
    int[] leadingLanes(Value value) {
        int run = affine(value).run();
        return IntStream.range(0, LANES / run).map(i -> i * run).toArray();
    }

    void defineLeaders(Value value, List<Operand> scalars) {
        leaders.put(value, scalars);
        if (drifts.isSource(value)) {
            Instruction extension = (Instruction) value;
            boolean signed = extension.op() == Op.SIGN_EXTEND;
            splits.put(value, split(extension.operand(0)).extended(code, signed, affine(value), scalars));
        }
    }

    /** Notes the vector of a value that is defined by its leaders. For a drifting index it is cheaper than its terms. */
    void rememberVector(Value value, Supplier<Operand> vector) {
        if (affine(value).drifts() && value.type() == Type.B32) {
            vectors.put(value, vector.get());
        }
    }

    /** Defines a value of any shape by its vector, of which the active lanes count. */
    void defineVector(Value value, Operand vector, Mask mask) {
        vectors.put(value, vector);
        if (!(shape(value) instanceof Affine affine)) {
            return;
        }
        Operand bases = code.binary("sub", code.asInteger(vector), distances(value));
        List<Operand> scalars = new ArrayList<>();
        for (int lane : leadingLanes(value)) {
            scalars.add(code.extract(bases, mask.firstOf(code, lane, affine.run())));
        }
        leaders.put(value, scalars);
        Operand deviations = code.binary("sub", bases, spread(scalars));
        splits.put(
                value,
                tuning.roomy() ? Split.measure(code, deviations, mask) : Split.steadyOrNot(code, deviations, mask));
    }

    /** One lane of an affine value, without its drift. */
    Operand lane(Value value, int lane) {
        Affine affine = affine(value);
        if (affine.isKnown()) {
            return LlvmType.of(value.type()).constant(affine.offset(lane));
        }
        Operand leader = Objects.requireNonNull(leaders.get(value)).get(lane / affine.run());
        return affine.distance(lane) == 0 ? leader : code.binary("add", code.asInteger(leader), affine.distance(lane));
    }

    /** A uniform value, as an integer. */
    Operand scalar(Value value) {
        return code.asInteger(lane(value, 0));
    }

    /** The exact value of all lanes. */
    Operand vector(Value value) {
        Operand stored = vectors.get(value);
        if (stored != null) {
            return stored;
        }
        if (drifts.isSource(value)) {
            Instruction extension = (Instruction) value;
            return new Arithmetic(code).apply(extension, List.of(vector(extension.operand(0))));
        }
        return affine(value).drifts() ? code.binary("add", expected(value), drift(value)) : expected(value);
    }

    /** Writes code that seldom runs. LLVM would hoist the vectors that it builds into code that always does. */
    void inColdCode(Runnable write) {
        cold = true;
        write.run();
        cold = false;
    }

    /** How the active lanes of an affine value lie. */
    Split split(Value value) {
        return drifts.terms(value).stream()
                .map(term -> Objects.requireNonNull(splits.get(term.source())).times(code, term.scale()))
                .reduce((a, b) -> a.plus(code, b))
                .orElse(Split.none(LlvmType.of(value.type())));
    }

    /** Whether a value drifts only where index arithmetic wraps around, which is rare. */
    boolean rarelyDrifts(Value value) {
        return drifts.terms(value).stream()
                .map(Drifts.Term::source)
                .allMatch(source -> isExtension(source) && rarelyDrifts(((Instruction) source).operand(0)));
    }

    /** How far each lane of a drifting value is from what {@link #lane} gives. */
    private Operand drift(Value value) {
        Operand sum = LlvmType.of(value.type()).times(LANES).zero();
        for (Drifts.Term term : drifts.terms(value)) {
            Operand deviation = code.binary("sub", code.asInteger(vector(term.source())), expected(term.source()));
            sum = code.binary("add", code.binary("mul", deviation, term.scale()), sum);
        }
        return sum;
    }

    private Operand expected(Value value) {
        Affine affine = affine(value);
        LlvmType type = LlvmType.of(value.type()).times(LANES);
        if (affine.isKnown()) {
            return affine.isUniform() ? type.constant(affine.offset(0)) : type.constant(affine::offset);
        }
        Operand bases = spread(Objects.requireNonNull(leaders.get(value)));
        return affine.flatRun() == affine.run() ? bases : code.binary("add", code.asInteger(bases), distances(value));
    }

    private Operand distances(Value value) {
        return LlvmType.of(value.type()).times(LANES).constant(affine(value)::distance);
    }

    private Operand spread(List<Operand> scalars) {
        return Vectors.spread(code, cold ? scalars.stream().map(this::pin).toList() : scalars);
    }

    private Operand pin(Operand scalar) {
        Operand bits = code.asInteger(scalar);
        return bits.type().bits() < 32 ? bits : code.assembly(bits.type(), "", "=r,0", bits);
    }

    static boolean isExtension(Value value) {
        return value instanceof Instruction instruction
                && (instruction.op() == Op.SIGN_EXTEND || instruction.op() == Op.ZERO_EXTEND);
    }

    private Affine affine(Value value) {
        return (Affine) shape(value);
    }
}
