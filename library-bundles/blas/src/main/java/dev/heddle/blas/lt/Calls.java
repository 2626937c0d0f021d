package dev.heddle.blas.lt;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.blas.Immediate;
import dev.heddle.api.library.blas.Operand;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.blas.Handle;
import dev.heddle.blas.Result;
import dev.heddle.blas.Types;
import dev.heddle.blas.compute.Elementwise;

/** The calls of cuBLASLt that compute. None needs the workspace, and the provider chooses the algorithm. */
public final class Calls {
    private Calls() {}

    public static void matmul(
            LibraryCall call,
            Handle handle,
            long product,
            long alpha,
            long a,
            long aLayout,
            long b,
            long bLayout,
            long beta,
            long c,
            long cLayout,
            long d,
            long dLayout,
            long algorithm,
            long workspace,
            long workspaceBytes,
            long stream) {
        new Product(product, aLayout, bLayout, cLayout, dLayout).submit(call, stream, alpha, a, b, beta, c, d);
    }

    /** {@code c = alpha op(a) + beta op(b)}, where either term may be absent. */
    public static void transform(
            LibraryCall call,
            Handle handle,
            long how,
            long alpha,
            long a,
            long aLayout,
            long beta,
            long b,
            long bLayout,
            long c,
            long cLayout,
            long stream) {
        Layout output = Layout.read(cLayout);
        Result.INVALID_VALUE.unless(c != 0 && (aLayout != 0 || bLayout != 0));
        Result.NOT_SUPPORTED.unless(Types.isFloatingPoint(output.type()) || output.type() == DataType.I32);
        Elementwise sum = new Elementwise(output.viewAt(c));
        if (aLayout != 0) {
            addTerm(sum, output, how, alpha, Attribute.TRANSFORM_A, a, Layout.read(aLayout));
        }
        if (bLayout != 0) {
            addTerm(sum, output, how, beta, Attribute.TRANSFORM_B, b, Layout.read(bLayout));
        }
        call.submit(stream, queue -> sum.enqueue(queue, output.shape(), output.batch()));
    }

    private static void addTerm(
            Elementwise sum, Layout output, long how, long factor, Attribute applied, long address, Layout layout) {
        long operation = applied.get(how);
        DataType scaleType = Types.of(Attribute.TRANSFORM_SCALE_TYPE.get(how));
        long mode = Attribute.TRANSFORM_POINTER_MODE.get(how);
        Result.INVALID_VALUE.unless(
                layout.shapeAfter(operation).equals(output.shape()) && layout.servesBatchOf(output));
        Result.NOT_SUPPORTED.unless(mode >> 1 == 0 && Types.isFloatingPoint(scaleType));
        Result.NOT_SUPPORTED.unless(layout.type().isComplex() == output.type().isComplex());
        Operand scale = factor(scaleType, factor, mode == 0);
        Result.INVALID_VALUE.unless(address != 0 || !(scale instanceof Immediate known) || known.isZero());
        sum.plus(scale, layout.viewAt(address).after(operation));
    }

    static Operand factor(DataType type, long address, boolean onHost) {
        Result.INVALID_VALUE.unless(address != 0);
        return onHost ? Immediate.read(type, address, 1) : Stored.strided(type, address, 1, 0);
    }
}
