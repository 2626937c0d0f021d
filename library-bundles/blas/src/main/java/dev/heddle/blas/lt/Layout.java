package dev.heddle.blas.lt;

import static dev.heddle.api.library.blas.Parameter.ADJOINT;
import static dev.heddle.api.library.blas.Parameter.AS_IS;
import static dev.heddle.api.library.blas.Parameter.TRANSPOSE;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.blas.Shape;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.api.library.blas.View;
import dev.heddle.blas.Result;
import dev.heddle.blas.Types;

/** A checked copy of a {@code cublasLtMatrixLayout_t}. */
record Layout(
        DataType type,
        Shape shape,
        long leadingDimension,
        boolean byRows,
        long batch,
        long stride,
        boolean byPointers) {
    static Layout read(long descriptor) {
        long order = Attribute.ORDER.get(descriptor);
        // The other orders are tiles for the tensor cores of particular GPUs.
        Result.NOT_SUPPORTED.unless((order == 0 || order == 1) && Attribute.PLANE_OFFSET.get(descriptor) == 0);
        Layout layout = new Layout(
                Types.of(Attribute.TYPE.get(descriptor)),
                new Shape(Attribute.ROWS.get(descriptor), Attribute.COLUMNS.get(descriptor)),
                Attribute.LEADING_DIMENSION.get(descriptor),
                order == 1,
                Attribute.BATCH_COUNT.get(descriptor),
                Attribute.BATCH_STRIDE.get(descriptor),
                Attribute.BATCH_MODE.get(descriptor) == 1);
        Result.INVALID_VALUE.unless(layout.shape.rows() >= 0 && layout.shape.columns() >= 0 && layout.batch >= 0);
        Result.INVALID_VALUE.unless(
                layout.leadingDimension >= (layout.byRows ? layout.shape.columns() : layout.shape.rows()));
        Result.NOT_SUPPORTED.unless(Math.max(layout.shape.rows(), layout.shape.columns()) <= Integer.MAX_VALUE);
        return layout;
    }

    Shape shapeAfter(long operation) {
        Result.INVALID_VALUE.unless(operation >= AS_IS && operation <= ADJOINT);
        return operation == AS_IS ? shape : new Shape(shape.columns(), shape.rows());
    }

    /** The memory, by columns: the matrix's transpose if it is stored by rows. A batch of one serves any batch. */
    Stored at(long address) {
        long step = Math.max(leadingDimension, 1);
        return byPointers
                ? Stored.listed(type, address, step)
                : Stored.strided(type, address, step, batch == 1 ? 0 : stride);
    }

    View viewAt(long address) {
        return View.matrix(at(address)).after(byRows ? TRANSPOSE : AS_IS);
    }

    boolean servesBatchOf(Layout output) {
        return byPointers == output.byPointers && (batch == output.batch || (batch == 1 && !byPointers));
    }
}
