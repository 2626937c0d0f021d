package dev.heddle.sparse.cpu;

import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.kernels.Register;
import dev.heddle.sparse.kernel.Code;
import dev.heddle.sparse.kernel.Elementwise;
import dev.heddle.sparse.kernel.Value;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Products in which two of the three matrices are dense. */
final class DenseProducts {
    /** The multiplications that make a block worth another thread's while. */
    private static final long BLOCK_WORK = 8192;

    private DenseProducts() {}

    /** Each row of the result is a sum over a row of a CSR matrix. */
    static void gather(WorkQueue queue, Scalar alpha, Sparse a, Dense right, Scalar beta, Dense c) {
        Lanes lanes = Lanes.across(c.columns());
        Dense b = lanes.count() == 1 ? right : byRows(queue, right);
        Code code = new Code("gather_product", c.type());
        Value alphaValue = code.scalar(alpha);
        Value betaValue = code.scalar(beta);
        shareRows(
                queue,
                code,
                a,
                lanes.groups(c.columns()),
                lanes,
                row -> code.loop(
                        lanes.groups(c.columns()),
                        group -> lanes.take(code, group, c.columns(), column -> {
                            Value sum = code.number(0).variable();
                            code.entries(
                                    a,
                                    row,
                                    entry -> sum.set(sum.plus(code.get(a.values(), entry)
                                            .times(code.get(b, code.column(a, entry), column)))));
                            code.set(
                                    c,
                                    row,
                                    column,
                                    code.plusScaled(alphaValue.times(sum), betaValue, () -> code.get(c, row, column)));
                        })));
    }

    /** Each entry adds to any row of the result, so blocks can share only its columns. */
    static void scatter(WorkQueue queue, Scalar alpha, Sparse a, boolean transposed, Dense right, Dense result) {
        Lanes lanes = Lanes.across(result.columns());
        Dense b = lanes.count() == 1 ? right : byRows(queue, right);
        Dense c = lanes.count() == 1 ? result : byRows(queue, result);
        Code code = new Code("scatter_product", c.type());
        Value factor = code.scalar(alpha);
        lanes.take(code, code.block(), c.columns(), column -> {
            BiConsumer<Register, Register> add = (row, entry) -> {
                Register to = transposed ? code.column(a, entry) : row;
                Value term = code.get(b, transposed ? row : code.column(a, entry), column);
                code.set(
                        c,
                        to,
                        column,
                        code.get(c, to, column)
                                .plus(factor.times(code.get(a.values(), entry)).times(term)));
            };
            if (a.coordinates()) {
                code.loop(a.nnz(), entry -> add.accept(code.major(a, entry), entry));
            } else {
                code.loop(a.rows(), row -> code.entries(a, row, entry -> add.accept(row, entry)));
            }
        });
        code.kernel().launch(queue, lanes.groups(c.columns()), lanes.count());
        if (c.rowMajor() != result.rowMajor()) {
            Elementwise.copy(queue, c, result);
        }
    }

    /** Each entry of a CSR matrix gains the dot product of a row and a column, which the lanes share. */
    static void sample(WorkQueue queue, Scalar alpha, Dense left, Dense right, Sparse c) {
        long depth = left.columns();
        Lanes lanes = Lanes.across(depth);
        Dense a = byRows(queue, left);
        Dense b = byRows(queue, right.transposed());
        Code code = new Code("sample_product", c.type());
        Value factor = code.scalar(alpha);
        shareRows(
                queue,
                code,
                c,
                lanes.groups(depth),
                lanes,
                row -> code.entries(c, row, entry -> {
                    Register column = code.column(c, entry);
                    Value sum = code.number(0).variable();
                    code.loop(
                            lanes.groups(depth),
                            group -> lanes.take(
                                    code,
                                    group,
                                    depth,
                                    k -> sum.set(sum.plus(code.get(a, row, k).times(code.get(b, column, k))))));
                    for (int distance = lanes.count() / 2; distance > 0; distance /= 2) {
                        int mask = distance;
                        sum.set(sum.plus(sum.map(part -> part.fromLane(mask))));
                    }
                    code.when(
                            code.thread().equalTo(0),
                            () -> code.set(
                                    c.values(),
                                    entry,
                                    code.get(c.values(), entry).plus(factor.times(sum))));
                }));
    }

    /** Launches a kernel whose blocks take runs of a matrix's rows. */
    private static void shareRows(
            WorkQueue queue, Code code, Sparse matrix, long workPerEntry, Lanes lanes, Consumer<Register> body) {
        long run = Math.ceilDiv(BLOCK_WORK, (matrix.nnz() / matrix.rows() + 1) * workPerEntry);
        code.runOfBlock(run, matrix.rows(), body);
        code.kernel().launch(queue, Math.ceilDiv(matrix.rows(), run), lanes.count());
    }

    private static Dense byRows(WorkQueue queue, Dense matrix) {
        return matrix.rowMajor() ? matrix : Elementwise.copyOf(queue, matrix, matrix.type(), false);
    }
}
