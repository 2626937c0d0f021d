package dev.heddle.api.library.blas;

import static dev.heddle.api.library.blas.Parameter.A;
import static dev.heddle.api.library.blas.Parameter.ABOVE;
import static dev.heddle.api.library.blas.Parameter.ALPHA;
import static dev.heddle.api.library.blas.Parameter.B;
import static dev.heddle.api.library.blas.Parameter.BELOW;
import static dev.heddle.api.library.blas.Parameter.BETA;
import static dev.heddle.api.library.blas.Parameter.C;
import static dev.heddle.api.library.blas.Parameter.COSINE;
import static dev.heddle.api.library.blas.Parameter.DIAGONAL;
import static dev.heddle.api.library.blas.Parameter.FILL;
import static dev.heddle.api.library.blas.Parameter.INFO;
import static dev.heddle.api.library.blas.Parameter.K;
import static dev.heddle.api.library.blas.Parameter.M;
import static dev.heddle.api.library.blas.Parameter.N;
import static dev.heddle.api.library.blas.Parameter.OPERATION;
import static dev.heddle.api.library.blas.Parameter.OPERATION_B;
import static dev.heddle.api.library.blas.Parameter.PACKED;
import static dev.heddle.api.library.blas.Parameter.PIVOTS;
import static dev.heddle.api.library.blas.Parameter.POINT_X;
import static dev.heddle.api.library.blas.Parameter.POINT_Y;
import static dev.heddle.api.library.blas.Parameter.RESULT;
import static dev.heddle.api.library.blas.Parameter.ROTATION;
import static dev.heddle.api.library.blas.Parameter.SIDE;
import static dev.heddle.api.library.blas.Parameter.SINE;
import static dev.heddle.api.library.blas.Parameter.TAU;
import static dev.heddle.api.library.blas.Parameter.WEIGHT_X;
import static dev.heddle.api.library.blas.Parameter.WEIGHT_Y;
import static dev.heddle.api.library.blas.Parameter.X;
import static dev.heddle.api.library.blas.Parameter.Y;

import dev.heddle.api.library.DataType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A routine in all precisions: the operands that it writes, and then its parameters in order. */
@SuppressWarnings("ImmutableEnumChecker") // Set.of and List.of are immutable.
public enum Routine {
    AXPY(Set.of(Y), N, ALPHA, X, Y),
    SCAL(Set.of(X), N, ALPHA, X),
    /** With a real factor. */
    REAL_SCAL(SCAL),
    COPY(Set.of(Y), N, X, Y),
    SWAP(Set.of(X, Y), N, X, Y),
    DOT(Set.of(RESULT), N, X, Y, RESULT),
    DOTC(DOT),
    NRM2(Set.of(RESULT), N, X, RESULT),
    ASUM(NRM2),
    IAMAX(NRM2),
    IAMIN(NRM2),
    ROT(Set.of(X, Y), N, X, Y, COSINE, SINE),
    /** With a real sine. */
    REAL_ROT(ROT),
    ROTM(Set.of(X, Y), N, X, Y, ROTATION),
    ROTG(Set.of(POINT_X, POINT_Y, COSINE, SINE), POINT_X, POINT_Y, COSINE, SINE),
    ROTMG(Set.of(WEIGHT_X, WEIGHT_Y, POINT_X, ROTATION), WEIGHT_X, WEIGHT_Y, POINT_X, POINT_Y, ROTATION),

    GEMV(Set.of(Y), OPERATION, M, N, ALPHA, A, X, BETA, Y),
    GBMV(Set.of(Y), OPERATION, M, N, BELOW, ABOVE, ALPHA, A, X, BETA, Y),
    SYMV(Set.of(Y), FILL, N, ALPHA, A, X, BETA, Y),
    HEMV(SYMV),
    SBMV(Set.of(Y), FILL, N, K, ALPHA, A, X, BETA, Y),
    HBMV(SBMV),
    SPMV(Set.of(Y), FILL, N, ALPHA, PACKED, X, BETA, Y),
    HPMV(SPMV),
    TRMV(Set.of(X), FILL, OPERATION, DIAGONAL, N, A, X),
    TRSV(TRMV),
    TBMV(Set.of(X), FILL, OPERATION, DIAGONAL, N, K, A, X),
    TBSV(TBMV),
    TPMV(Set.of(X), FILL, OPERATION, DIAGONAL, N, PACKED, X),
    TPSV(TPMV),
    GER(Set.of(A), M, N, ALPHA, X, Y, A),
    GERC(GER),
    SYR(Set.of(A), FILL, N, ALPHA, X, A),
    HER(SYR),
    SPR(Set.of(PACKED), FILL, N, ALPHA, X, PACKED),
    HPR(SPR),
    SYR2(Set.of(A), FILL, N, ALPHA, X, Y, A),
    HER2(SYR2),
    SPR2(Set.of(PACKED), FILL, N, ALPHA, X, Y, PACKED),
    HPR2(SPR2),
    TPTTR(Set.of(A), FILL, N, PACKED, A),
    TRTTP(Set.of(PACKED), FILL, N, A, PACKED),

    GEMM(Set.of(C), OPERATION, OPERATION_B, M, N, K, ALPHA, A, B, BETA, C),
    SYMM(Set.of(C), SIDE, FILL, M, N, ALPHA, A, B, BETA, C),
    HEMM(SYMM),
    SYRK(Set.of(C), FILL, OPERATION, N, K, ALPHA, A, BETA, C),
    HERK(SYRK),
    SYR2K(Set.of(C), FILL, OPERATION, N, K, ALPHA, A, B, BETA, C),
    HER2K(SYR2K),
    SYRKX(SYR2K),
    HERKX(SYR2K),
    TRSM(Set.of(B), SIDE, FILL, OPERATION, DIAGONAL, M, N, ALPHA, A, B),
    /** C may be B. */
    TRMM(Set.of(C), SIDE, FILL, OPERATION, DIAGONAL, M, N, ALPHA, A, B, C),
    GEAM(Set.of(C), OPERATION, OPERATION_B, M, N, ALPHA, A, BETA, B, C),
    DGMM(Set.of(C), SIDE, M, N, A, X, C),

    // These always have a batch of matrices by pointer, and strided arrays. They mean what they do in LAPACK.
    GETRF(Set.of(A, PIVOTS, INFO), M, N, A, PIVOTS, INFO),
    /** Without pivoting. */
    GETRF_NPVT(Set.of(A, INFO), M, N, A, INFO),
    GETRS(Set.of(B), OPERATION, N, K, A, PIVOTS, B),
    GETRI(Set.of(A, INFO), N, A, PIVOTS, INFO),
    GEQRF(Set.of(A, TAU), M, N, A, TAU),
    GELS(Set.of(A, B, INFO), OPERATION, M, N, K, A, B, INFO);

    private final Set<Parameter> outputs;
    private final List<Parameter> parameters;
    private final List<Parameter> operands;

    Routine(Set<Parameter> outputs, Parameter... parameters) {
        this.outputs = EnumSet.copyOf(outputs);
        this.parameters = List.of(parameters);
        List<Parameter> found = new ArrayList<>();
        for (Parameter parameter : parameters) {
            if (parameter.isOperand()) {
                found.add(parameter);
            }
        }
        this.operands = List.copyOf(found);
    }

    Routine(Routine alike) {
        outputs = alike.outputs;
        parameters = alike.parameters;
        operands = alike.operands;
    }

    public List<Parameter> parameters() {
        return parameters;
    }

    public List<Parameter> operands() {
        return operands;
    }

    public boolean has(Parameter parameter) {
        return parameters.contains(parameter);
    }

    public boolean writes(Parameter parameter) {
        return outputs.contains(parameter);
    }

    public boolean isLevel1() {
        return compareTo(GEMV) < 0;
    }

    public boolean isFromLapack() {
        return compareTo(GETRF) >= 0;
    }

    public boolean isRankUpdate() {
        return compareTo(SYRK) >= 0 && compareTo(HERKX) <= 0;
    }

    /** For a rank update: the operation that gives its second factor. */
    public int mirroring() {
        return this == HERK || this == HER2K || this == HERKX ? Parameter.ADJOINT : Parameter.TRANSPOSE;
    }

    /** The type of an operand in a precision. */
    public DataType typeOf(Parameter operand, DataType precision) {
        boolean real = switch (operand) {
            case ALPHA -> this == REAL_SCAL || this == HER || this == HPR || this == HERK;
            case BETA -> mirroring() == Parameter.ADJOINT;
            case RESULT -> this == NRM2 || this == ASUM;
            case SINE -> this == REAL_ROT;
            default -> operand == COSINE;
        };
        boolean index = operand == PIVOTS || operand == INFO || (operand == RESULT && (this == IAMAX || this == IAMIN));
        return index ? DataType.I32 : real ? precision.real() : precision;
    }

    /** Its name in BLAS or LAPACK, such as {@code sgemm} or {@code dznrm2}. */
    public String nameIn(DataType precision) {
        String letter = letterOf(precision);
        String realLetter = precision.isComplex() ? letterOf(precision.real()) : "";
        String stem = name().toLowerCase(Locale.ROOT);
        return switch (this) {
            case REAL_SCAL -> letter + realLetter + "scal";
            case REAL_ROT -> letter + realLetter + "rot";
            case NRM2, ASUM -> realLetter + letter + stem;
            case IAMAX, IAMIN -> "i" + letter + stem.substring(1);
            case DOT, GER -> letter + stem + (precision.isComplex() ? "u" : "");
            case DOTC -> letter + (precision.isComplex() ? stem : "dot");
            default -> letter + stem;
        };
    }

    public static String letterOf(DataType precision) {
        return switch (precision) {
            case F32 -> "s";
            case F64 -> "d";
            case COMPLEX_F32 -> "c";
            case COMPLEX_F64 -> "z";
            default -> throw new IllegalArgumentException("BLAS does not compute in " + precision);
        };
    }
}
