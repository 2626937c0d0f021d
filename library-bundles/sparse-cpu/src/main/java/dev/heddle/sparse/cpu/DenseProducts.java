package dev.heddle.sparse.cpu;

import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.kernels.Register;
import dev.heddle.sparse.kernel.Code;
import dev.heddle.sparse.kernel.Elementwise;
import dev.heddle.sparse.kernel.Value;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Products in which two of the three matrices are dense. */
final class DenseProducts {
    /** The multiplications that make a block worth another thread's while. */
    private static final long BLOCK_WORK = 8192;

    /** From rows of this many entries on, a product with a vector waits for its additions unless it keeps several sums. */
    private static final long LONG_ROW = 24;

    private static final int SUMS_FOR_LONG_ROWS = 4;

    private DenseProducts() {}

    /** Each row of the result is a sum over a row of a CSR matrix. */
    static void gather(WorkQueue queue, Scalar alpha, Sparse a, Dense right, Scalar beta, Dense c) {
        Lanes lanes = Lanes.across(c.columns());
        Dense b = lanes.count() == 1 ? right : byRows(queue, right);
        long groups = lanes.groups(c.columns());
        int sums = lanes.count() == 1 && a.nnz() / a.rows() >= LONG_ROW ? SUMS_FOR_LONG_ROWS : 1;
        Code.repeatable(queue, "gather_product", c.type(), List.of(alpha, a, b, beta, c), code -> {
            Value alphaValue = code.scalar(alpha);
            Value betaValue = code.scalar(beta);
            BiConsumer<Register, Register> compute = (row, column) -> {
                Value sum = sumOverRow(code, a, row, sums, entry -> code.get(b, code.column(a, entry), column));
                Value result = code.plusScaled(alphaValue.times(sum), betaValue, () -> code.get(c, row, column));
                code.set(c, row, column, result);
            };
            shareRows(
                    queue,
                    code,
                    a,
                    groups,
                    lanes,
                    row -> lanes.takeAll(code, c.columns(), column -> compute.accept(row, column)));
        });
    }

    /** The sum of a row's entries, each times a factor, which is gathered in so many independent parts. */
    private static Value sumOverRow(Code code, Sparse a, Register row, int parts, Function<Register, Value> factor) {
        List<Value> sums =
                Stream.generate(() -> code.number(0).variable()).limit(parts).toList();
        Register entry = code.major(a, row).variable();
        Register end = code.major(a, row.plus(1));
        Consumer<Value> addNext = sum -> {
            sum.set(sum.plus(code.get(a.values(), entry).times(factor.apply(entry))));
            entry.set(entry.plus(1));
        };
        if (parts > 1) {
            code.kernel().repeatWhile(() -> entry.plus(parts - 1).lessThan(end), () -> sums.forEach(addNext));
        }
        code.kernel().repeatWhile(() -> entry.lessThan(end), () -> addNext.accept(sums.getFirst()));
        return sums.stream().reduce(Value::plus).orElseThrow();
    }

    /** Each entry adds to any row of the result, so blocks can share only its columns. */
    static void scatter(WorkQueue queue, Scalar alpha, Sparse a, boolean transposed, Dense right, Dense result) {
        Lanes lanes = Lanes.across(result.columns());
        Dense b = lanes.count() == 1 ? right : byRows(queue, right);
        Dense c = lanes.count() == 1 ? result : byRows(queue, result);
        Code.repeatable(queue, "scatter_product", c.type(), List.of(alpha, a, transposed, b, c), code -> {
            Value factor = code.scalar(alpha);
            lanes.take(
                    code,
                    code.block(),
                    c.columns(),
                    column -> allEntries(code, a, (row, entry) -> {
                        Register to = transposed ? code.column(a, entry) : row;
                        Value other = code.get(b, transposed ? row : code.column(a, entry), column);
                        Value term = factor.times(code.get(a.values(), entry)).times(other);
                        code.set(c, to, column, code.get(c, to, column).plus(term));
                    }));
            code.launch(queue, lanes.groups(c.columns()), lanes.count());
        });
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
        BiConsumer<Register, Register> compute = (row, entry) -> {
            Register column = code.column(c, entry);
            Value sum = code.number(0).variable();
            lanes.takeAll(code, depth, k -> {
                Value term = code.get(a, row, k).times(code.get(b, column, k));
                sum.set(sum.plus(term));
            });
            for (int distance = lanes.count() / 2; distance > 0; distance /= 2) {
                int mask = distance;
                sum.set(sum.plus(sum.map(part -> part.fromLane(mask))));
            }
            code.when(code.thread().equalTo(0), () -> {
                Value old = code.get(c.values(), entry);
                code.set(c.values(), entry, old.plus(factor.times(sum)));
            });
        };
        shareRows(
                queue,
                code,
                c,
                lanes.groups(depth),
                lanes,
                row -> code.entries(c, row, entry -> compute.accept(row, entry)));
    }

    /** Runs code for each row and entry of a CSR or COO matrix. */
    private static void allEntries(Code code, Sparse matrix, BiConsumer<Register, Register> body) {
        if (matrix.coordinates()) {
            code.loop(matrix.nnz(), entry -> body.accept(code.major(matrix, entry), entry));
        } else {
            code.loop(matrix.rows(), row -> code.entries(matrix, row, entry -> body.accept(row, entry)));
        }
    }

    /** Launches a kernel whose blocks take runs of a matrix's rows. */
    private static void shareRows(
            WorkQueue queue, Code code, Sparse matrix, long workPerEntry, Lanes lanes, Consumer<Register> body) {
        long run = Math.ceilDiv(BLOCK_WORK, (matrix.nnz() / matrix.rows() + 1) * workPerEntry);
        code.runOfBlock(run, matrix.rows(), body);
        code.launch(queue, Math.ceilDiv(matrix.rows(), run), lanes.count());
    }

    private static Dense byRows(WorkQueue queue, Dense matrix) {
        return matrix.rowMajor() ? matrix : Elementwise.copyOf(queue, matrix, matrix.type(), false);
    }
}
