package dev.heddle.blas.lt;

import static dev.heddle.api.library.blas.Parameter.A;
import static dev.heddle.api.library.blas.Parameter.ADJOINT;
import static dev.heddle.api.library.blas.Parameter.ALPHA;
import static dev.heddle.api.library.blas.Parameter.AS_IS;
import static dev.heddle.api.library.blas.Parameter.B;
import static dev.heddle.api.library.blas.Parameter.BETA;
import static dev.heddle.api.library.blas.Parameter.C;
import static dev.heddle.api.library.blas.Parameter.K;
import static dev.heddle.api.library.blas.Parameter.M;
import static dev.heddle.api.library.blas.Parameter.N;
import static dev.heddle.api.library.blas.Parameter.OPERATION;
import static dev.heddle.api.library.blas.Parameter.OPERATION_B;
import static dev.heddle.api.library.blas.Parameter.TRANSPOSE;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.blas.Immediate;
import dev.heddle.api.library.blas.Matmul;
import dev.heddle.api.library.blas.Operand;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.library.blas.Shape;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.api.library.blas.View;
import dev.heddle.blas.Checks;
import dev.heddle.blas.Result;
import dev.heddle.blas.Types;
import dev.heddle.blas.compute.Solver;
import java.util.List;
import java.util.Optional;

/** The checked descriptors of a call of {@code cublasLtMatmul}, from which the call's addresses make its work. */
final class Product {
    static final int RELU = 2;
    static final int BIAS = 4;
    static final int GELU = 32;
    private static final int NO_EPILOGUE = 1;

    /** What must keep its initial value, since it is for 8-bit floats or for cases that no GPU has. */
    private static final List<Attribute> UNSUPPORTED = List.of(
            Attribute.OPERATION_ON_C,
            Attribute.FILL_MODE,
            Attribute.A_SCALE,
            Attribute.B_SCALE,
            Attribute.C_SCALE,
            Attribute.D_SCALE,
            Attribute.D_MAXIMUM,
            Attribute.D_OUT_SCALE);

    private final long descriptor;
    private final Layout a;
    private final Layout b;
    private final Layout c;
    private final Layout d;
    private final DataType computed;
    private final DataType scaleType;
    private final long epilogue;
    private final long onA;
    private final long onB;

    Product(long descriptor, long aLayout, long bLayout, long cLayout, long dLayout) {
        this.descriptor = descriptor;
        a = Layout.read(aLayout);
        b = Layout.read(bLayout);
        d = Layout.read(dLayout);
        c = cLayout == 0 ? d : Layout.read(cLayout);
        Shape left = a.shapeAfter(Attribute.OPERATION_ON_A.get(descriptor));
        Shape right = b.shapeAfter(Attribute.OPERATION_ON_B.get(descriptor));
        Result.INVALID_VALUE.unless(left.columns() == right.rows() && a.type() == b.type());
        Result.INVALID_VALUE.unless(hasShape(c, left, right) && hasShape(d, left, right));
        Result.INVALID_VALUE.unless(a.servesBatchOf(d) && b.servesBatchOf(d) && c.servesBatchOf(d));

        computed = Types.ofProduct(Attribute.COMPUTE_TYPE.get(descriptor), a.type(), b.type(), d.type());
        scaleType = Types.of(Attribute.SCALE_TYPE.get(descriptor));
        epilogue = Attribute.EPILOGUE.get(descriptor);
        Result.NOT_SUPPORTED.unless(c.type() == d.type() && scaleType == computed);
        Result.NOT_SUPPORTED.unless(Attribute.POINTER_MODE.get(descriptor) >> 1 == 0);
        for (Attribute attribute : UNSUPPORTED) {
            Result.NOT_SUPPORTED.unless(attribute.get(descriptor) == attribute.initial());
        }
        long activation = epilogue & ~BIAS;
        boolean known = epilogue == BIAS || activation == RELU || activation == GELU;
        Result.NOT_SUPPORTED.unless(
                epilogue == NO_EPILOGUE || (known && !computed.isComplex() && computed != DataType.I32));
        onA = operation(a, Attribute.OPERATION_ON_A);
        onB = operation(b, Attribute.OPERATION_ON_B);
    }

    private static boolean hasShape(Layout result, Shape left, Shape right) {
        return result.shape().rows() == left.rows() && result.shape().columns() == right.columns();
    }

    /**
     * What BLAS must apply to an operand's memory. A matrix by rows is its transpose by columns, and a result by rows is
     * computed as its transpose.
     */
    private long operation(Layout operand, Attribute attribute) {
        long asked = attribute.get(descriptor);
        boolean transposes = (asked != AS_IS) ^ operand.byRows() ^ d.byRows();
        boolean conjugates = asked == ADJOINT && computed.isComplex();
        Result.NOT_SUPPORTED.unless(transposes || !conjugates);
        return conjugates ? ADJOINT : transposes ? TRANSPOSE : AS_IS;
    }

    void submit(
            LibraryCall call,
            long stream,
            long alpha,
            long aAddress,
            long bAddress,
            long beta,
            long cAddress,
            long dAddress) {
        boolean turned = d.byRows();
        boolean onHost = Attribute.POINTER_MODE.get(descriptor) == 0;
        Operand betaOperand = Calls.factor(scaleType, beta, onHost);
        Result.INVALID_VALUE.unless(cAddress != 0
                || !(betaOperand instanceof Immediate known)
                || known.isZero()
                || d.shape().count() == 0);
        Stored output = d.at(dAddress);
        Problem product = Checks.checked(new Problem.Builder(Routine.GEMM, computed)
                .batch(d.batch())
                .set(turned ? OPERATION_B : OPERATION, onA)
                .set(turned ? OPERATION : OPERATION_B, onB)
                .set(turned ? N : M, d.shape().rows())
                .set(turned ? M : N, d.shape().columns())
                .set(K, a.shapeAfter(Attribute.OPERATION_ON_A.get(descriptor)).columns())
                .set(ALPHA, Calls.factor(scaleType, alpha, onHost))
                .set(turned ? B : A, a.at(aAddress))
                .set(turned ? A : B, b.at(bAddress))
                .set(BETA, betaOperand)
                .set(C, output)
                .build());
        if (Checks.isEmpty(product)) {
            return;
        }
        long flip = turned ? TRANSPOSE : AS_IS;
        Matmul matmul =
                new Matmul(product, c.viewAt(cAddress).after(flip), bias().map(view -> view.after(flip)), activation());
        call.submit(stream, queue -> Solver.run(queue, matmul));
    }

    private Optional<View> bias() {
        if ((epilogue & BIAS) == 0) {
            return Optional.empty();
        }
        long address = Attribute.BIAS.get(descriptor);
        long code = Attribute.BIAS_TYPE.get(descriptor);
        DataType type = code == Attribute.BIAS_TYPE.initial() ? d.type() : Types.of(code);
        Result.INVALID_VALUE.unless(address != 0);
        Result.NOT_SUPPORTED.unless(type == d.type() || type == computed);
        return Optional.of(View.vector(
                Stored.strided(type, address, 1, Attribute.BIAS_STRIDE.get(descriptor)),
                d.shape().rows()));
    }

    private Matmul.Activation activation() {
        return (epilogue & RELU) != 0
                ? Matmul.Activation.RELU
                : (epilogue & GELU) != 0 ? Matmul.Activation.GELU : Matmul.Activation.NONE;
    }
}
