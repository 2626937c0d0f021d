package dev.heddle.sparse.kernel;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Work;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.kernels.Cell;
import dev.heddle.kernels.KernelWriter;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.RegisterType;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One launch of a sparse kernel, while it is written. Arrays are read and written as numbers of one type. */
public final class Code {
    public static final int WARP = 32;

    private static final int BLOCK = 128;

    private record Key(String name, List<?> operands) {}

    /** A launch that has been made, once there is one. It holds nothing to release. */
    private static final class Remembered implements AutoCloseable {
        private @Nullable Work launch;

        @Override
        public void close() {}
    }

    private final KernelWriter kernel;
    private final DataType type;
    private final RegisterType precision;

    /** An argument for each use of an array would exhaust the CPU's registers. */
    private final IdentityHashMap<Array, Register> addresses = new IdentityHashMap<>();

    private @Nullable Work launched;

    /** @param type that of the arithmetic */
    public Code(String name, DataType type) {
        this.type = type;
        precision = RegisterType.of(type.real());
        kernel = new KernelWriter("heddle_sparse_" + name, precision);
    }

    /** For a kernel that has only indices. */
    public Code(String name) {
        this(name, DataType.I32);
    }

    /**
     * Has a kernel written and launched, or repeats the launch that was made for equal operands. Iterative solvers repeat
     * their calls, and writing a kernel takes longer than running it on a small matrix.
     *
     * @param operands all that the kernel and its launch depend on
     */
    public static void repeatable(
            WorkQueue queue, String name, DataType type, List<?> operands, Consumer<Code> writer) {
        Remembered remembered = queue.cached(new Key(name, operands), Remembered.class, Remembered::new);
        if (remembered.launch != null) {
            remembered.launch.enqueue(queue);
        } else {
            Code code = new Code(name, type);
            writer.accept(code);
            remembered.launch = code.launched;
        }
    }

    public void launch(WorkQueue queue, long blocks, int threads) {
        launched = kernel.launchOf(blocks, threads);
        launched.enqueue(queue);
    }

    public KernelWriter kernel() {
        return kernel;
    }

    /** An argument that counts or indexes. */
    public Register count(long value) {
        return kernel.argument(RegisterType.S64, value);
    }

    /** An index that is part of the text. */
    public Register literal(int value) {
        return kernel.literal(RegisterType.S64, value);
    }

    public Register block() {
        return kernel.block().to(RegisterType.S64);
    }

    public Register thread() {
        return kernel.thread().to(RegisterType.S64);
    }

    /** A real number as one of the kernel's type. */
    public Value number(Register real) {
        return new Value(real, type.isComplex() ? kernel.literalReal(0) : null);
    }

    public Value number(int literal) {
        return number(kernel.literalReal(literal));
    }

    public Value scalar(Scalar scalar) {
        return switch (scalar) {
            case Scalar.Known known ->
                new Value(kernel.real(known.real()), type.isComplex() ? kernel.real(known.imaginary()) : null);
            case Scalar.OnDevice onDevice -> get(onDevice.place(), literal(0));
        };
    }

    public Register index(Array indices, Register at) {
        return cell(indices, at).get().to(RegisterType.S64);
    }

    public void setIndex(Array indices, Register at, Register index) {
        cell(indices, at).set(index);
    }

    /** Where a row of a CSR matrix starts, or the row of an entry of a COO matrix. */
    public Register major(Sparse matrix, Register at) {
        return index(matrix.major(), at).minus(literal(matrix.base()));
    }

    public Register column(Sparse matrix, Register entry) {
        return index(matrix.minor(), entry).minus(literal(matrix.base()));
    }

    /** Runs code for each entry in a row of a CSR matrix. */
    public void entries(Sparse matrix, Register row, Consumer<Register> code) {
        kernel.loop(major(matrix, row), major(matrix, row.plus(1)), 1, code);
    }

    public Value get(Array values, Register at) {
        Cell real = cell(values, at);
        return values.type().isComplex() && type.isComplex()
                ? new Value(real.get().to(precision), imaginary(real).get().to(precision))
                : number(real.get().to(precision));
    }

    public void set(Array values, Register at, Value value) {
        Cell real = cell(values, at);
        real.set(value.real());
        if (values.type().isComplex()) {
            imaginary(real).set(Objects.requireNonNull(value.imaginary()));
        }
    }

    public Value get(Dense matrix, Register row, Register column) {
        return get(matrix.values(), position(matrix, row, column));
    }

    public void set(Dense matrix, Register row, Register column, Value value) {
        set(matrix.values(), position(matrix, row, column), value);
    }

    /** {@code sum + beta * old}, where a beta of zero hides even a NaN. */
    public Value plusScaled(Value sum, Value beta, Supplier<Value> old) {
        Value result = sum.variable();
        when(beta.isZero().not(), () -> result.set(sum.plus(beta.times(old.get()))));
        return result;
    }

    public void when(Register condition, Runnable code) {
        kernel.when(condition, code);
    }

    /** Runs code for each index below an argument, in turn. */
    public void loop(long count, Consumer<Register> code) {
        kernel.loop(literal(0), count(count), 1, code);
    }

    /** Likewise for the block's own run of them. */
    public void runOfBlock(long run, long count, Consumer<Register> code) {
        Register first = block().times(count(run));
        kernel.loop(first, first.plus(count(run)).min(count(count)), 1, code);
    }

    /** Launches the kernel with a thread for each index. */
    public void forEach(WorkQueue queue, long count, Consumer<Register> code) {
        Register index = block().times(BLOCK).plus(thread());
        when(index.lessThan(count(count)), () -> code.accept(index));
        launch(queue, Math.ceilDiv(count, BLOCK), BLOCK);
    }

    /** Launches it with a thread for each row and column, so that neighbours in the matrix's memory get neighbours. */
    public void forEach(WorkQueue queue, Dense matrix, BiConsumer<Register, Register> code) {
        boolean alongRows = matrix.rows() == 1 || (matrix.rowMajor() && matrix.columns() > 1);
        long length = alongRows ? matrix.columns() : matrix.rows();
        int threads = length > WARP ? BLOCK : WARP;
        long pieces = Math.ceilDiv(length, threads);
        Register line = block().over(count(pieces));
        Register place = block().minus(line.times(count(pieces))).times(threads).plus(thread());
        when(place.lessThan(count(length)), () -> code.accept(alongRows ? line : place, alongRows ? place : line));
        launch(queue, pieces * (alongRows ? matrix.rows() : matrix.columns()), threads);
    }

    /** The first scalar of an element. */
    public Cell cell(Array array, Register at) {
        Register start = addresses.computeIfAbsent(array, _ -> count(array.address()));
        return new Cell(array.type().real(), start.plus(at.times(array.type().bytes())));
    }

    private static Cell imaginary(Cell real) {
        return new Cell(real.type(), real.address().plus(real.type().bytes()));
    }

    private Register position(Dense matrix, Register row, Register column) {
        Register line = matrix.rowMajor() ? row : column;
        Register start = matrix.ld() == 1 ? line : line.times(count(matrix.ld()));
        return start.plus(matrix.rowMajor() ? column : row);
    }
}
