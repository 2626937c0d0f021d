package dev.heddle.api.library.blas;

import static dev.heddle.api.library.blas.Parameter.K;
import static dev.heddle.api.library.blas.Parameter.M;
import static dev.heddle.api.library.blas.Parameter.N;
import static dev.heddle.api.library.blas.Parameter.OPERATION;
import static dev.heddle.api.library.blas.Parameter.OPERATION_B;

import dev.heddle.api.library.DataType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A routine with its arguments, for each member of a batch. Immutable. */
@SuppressWarnings("EnumOrdinal") // Every call makes one, and arrays are cheaper than maps of boxed numbers.
public final class Problem {
    private static final int NUMBERS = Parameter.A.ordinal();
    private static final int OPERANDS = Parameter.values().length - NUMBERS;

    /** Gathers the arguments of one problem, and is spent when it has built it. */
    public static final class Builder {
        private Routine routine;
        private DataType type;
        private long batch = 1;
        private boolean allowsAtomics;
        private final long[] numbers;
        private final @Nullable Operand[] operands;

        public Builder(Routine routine, DataType type) {
            this.routine = routine;
            this.type = type;
            numbers = new long[NUMBERS];
            operands = new Operand[OPERANDS];
        }

        private Builder(Builder original) {
            routine = original.routine;
            type = original.type;
            batch = original.batch;
            allowsAtomics = original.allowsAtomics;
            numbers = original.numbers.clone();
            operands = original.operands.clone();
        }

        public Builder routine(Routine value) {
            routine = value;
            return this;
        }

        public Builder type(DataType value) {
            type = value;
            return this;
        }

        public Builder batch(long value) {
            batch = value;
            return this;
        }

        public Builder allowingAtomics(boolean value) {
            allowsAtomics = value;
            return this;
        }

        public Builder set(Parameter parameter, long number) {
            numbers[parameter.ordinal()] = number;
            return this;
        }

        public Builder set(Parameter parameter, Operand operand) {
            operands[parameter.ordinal() - NUMBERS] = operand;
            return this;
        }

        public Problem build() {
            return new Problem(this);
        }
    }

    private final Builder values;

    private Problem(Builder values) {
        this.values = values;
    }

    public Builder toBuilder() {
        return new Builder(values);
    }

    /** Some consecutive members of the batch. */
    public Problem members(long first, long count) {
        Builder part = toBuilder().batch(count);
        for (Parameter parameter : routine().operands()) {
            if (operand(parameter) instanceof Stored stored) {
                part.set(parameter, stored.from(first));
            }
        }
        return part.build();
    }

    /** Keeps a range of one size. An operand moves along each of its axes that gets shorter. */
    public Problem slice(Parameter size, long from, long to) {
        if (to - from == get(size)) {
            return this;
        }
        Problem shortened = toBuilder().set(size, to - from).build();
        Problem.Builder moved = shortened.toBuilder();
        for (Parameter parameter : routine().operands()) {
            if (parameter.hasStep()) {
                Stored stored = stored(parameter);
                Shape whole = shape(parameter);
                Shape part = shortened.shape(parameter);
                long rows = part.rows() == whole.rows() ? 0 : from;
                long columns = part.columns() == whole.columns() ? 0 : from;
                long step = stored.step();
                long elements = parameter.kind() == Parameter.Kind.MATRIX
                        ? rows + columns * step
                        : step >= 0 ? rows * step : (whole.rows() - rows - part.rows()) * -step;
                moved.set(parameter, stored.shifted(elements));
            }
        }
        return moved.build();
    }

    public Routine routine() {
        return values.routine;
    }

    /** The type that it is computed in. */
    public DataType type() {
        return values.type;
    }

    public long batch() {
        return values.batch;
    }

    /** Whether the result may differ from run to run. */
    public boolean allowsAtomics() {
        return values.allowsAtomics;
    }

    /** An option or a size, which is 0 if the routine has none such. */
    public long get(Parameter parameter) {
        return values.numbers[parameter.ordinal()];
    }

    public Operand operand(Parameter parameter) {
        return Objects.requireNonNull(values.operands[parameter.ordinal() - NUMBERS]);
    }

    public Stored stored(Parameter parameter) {
        return (Stored) operand(parameter);
    }

    /** Whether a factor is there, and known to be 0 without asking the device. */
    public boolean isZero(Parameter factor) {
        return values.operands[factor.ordinal() - NUMBERS] instanceof Immediate immediate && immediate.isZero();
    }

    public boolean isLeft() {
        return get(Parameter.SIDE) == 0;
    }

    public boolean isUpper() {
        return get(Parameter.FILL) == 1;
    }

    /** Whether it is in one of BLAS's own precisions throughout. */
    public boolean isUniform() {
        for (Parameter parameter : routine().operands()) {
            if (operand(parameter).type() != routine().typeOf(parameter, type())) {
                return false;
            }
        }
        return type().real() == DataType.F32 || type().real() == DataType.F64;
    }

    public Shape shape(Parameter operand) {
        long m = get(M);
        long n = get(N);
        return switch (operand) {
            case A -> shapeOfA(m, n, get(K));
            case B -> shapeOfB(m, n, get(K));
            case C -> new Shape(routine().isRankUpdate() ? n : m, n);
            case X -> new Shape(isXAsLongAsAColumn() ? m : n, 1);
            case Y -> new Shape(routine().has(M) && !isXAsLongAsAColumn() ? m : n, 1);
            case PACKED -> new Shape(n * (n + 1) / 2, 1);
            case PIVOTS -> new Shape(n, 1);
            case TAU -> new Shape(Math.min(m, n), 1);
            case ROTATION -> new Shape(5, 1);
            default -> new Shape(1, 1);
        };
    }

    private Shape shapeOfA(long m, long n, long k) {
        return switch (routine()) {
            case GEMM -> before(OPERATION, m, k);
            case GEAM -> before(OPERATION, m, n);
            case SYRK, HERK, SYR2K, HER2K, SYRKX, HERKX -> before(OPERATION, n, k);
            case SYMM, HEMM, TRSM, TRMM -> isLeft() ? new Shape(m, m) : new Shape(n, n);
            case GBMV -> new Shape(get(Parameter.BELOW) + get(Parameter.ABOVE) + 1, n);
            case SBMV, HBMV, TBMV, TBSV -> new Shape(k + 1, n);
            default -> new Shape(routine().has(M) ? m : n, n);
        };
    }

    private Shape shapeOfB(long m, long n, long k) {
        return switch (routine()) {
            case GEMM -> before(OPERATION_B, k, n);
            case GEAM -> before(OPERATION_B, m, n);
            case SYR2K, HER2K, SYRKX, HERKX -> before(OPERATION, n, k);
            case GETRS -> new Shape(n, k);
            case GELS -> new Shape(m, k);
            default -> new Shape(m, n);
        };
    }

    /** The shape that an operation turns into this one. */
    private Shape before(Parameter operation, long rows, long columns) {
        return get(operation) == Parameter.AS_IS ? new Shape(rows, columns) : new Shape(columns, rows);
    }

    private boolean isXAsLongAsAColumn() {
        return switch (routine()) {
            case GEMV, GBMV -> get(OPERATION) != Parameter.AS_IS;
            case GER, GERC -> true;
            case DGMM -> isLeft();
            default -> false;
        };
    }
}
