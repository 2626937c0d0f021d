package dev.heddle.blas.compute;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.PtxKernel;
import dev.heddle.api.library.blas.Matmul;
import dev.heddle.api.library.blas.Operand;
import dev.heddle.api.library.blas.Stored;
import dev.heddle.api.library.blas.View;
import dev.heddle.kernels.Cell;
import dev.heddle.kernels.Functions;
import dev.heddle.kernels.KernelWriter;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.RegisterType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Writes the kernel of an {@link Elementwise}, which passes its arguments in the order in which they are declared here. */
final class ElementwiseKernel {
    /** One warp. On the CPU, a second would make another pass over the same cache lines. */
    static final int THREADS = 32;

    static final int ARGUMENTS_OF_VIEW = 6;

    private static final double GELU_SCALE = Math.sqrt(2 / Math.PI);
    private static final double GELU_CUBIC = 0.044715;
    private static final Map<Variant, PtxKernel> KERNELS = new ConcurrentHashMap<>();

    /**
     * What a kernel's text depends on in a view.
     *
     * @param factorType null if it has no factor
     */
    record Access(
            DataType type,
            boolean indirect,
            boolean dense,
            boolean conjugated,
            boolean packed,
            @Nullable DataType factorType,
            boolean factorOnDevice) {
        static Access of(View view, @Nullable Operand factor) {
            return new Access(
                    view.memory().type(),
                    view.memory().indirect(),
                    view.rowStep() == 1,
                    view.conjugated(),
                    view.packed(),
                    factor == null ? null : factor.type(),
                    factor instanceof Stored);
        }
    }

    /** @param accesses the output, then the terms */
    record Variant(List<Access> accesses, boolean multiplies, Elementwise.Part part, Matmul.Activation activation) {
        PtxKernel kernel() {
            return KERNELS.computeIfAbsent(this, variant -> new ElementwiseKernel(variant).write());
        }
    }

    /** A real or complex value. */
    private record Value(Register real, @Nullable Register imaginary) {
        Register imaginaryOrZero() {
            return imaginary == null ? real.like(0) : imaginary;
        }

        Value times(Value other) {
            if (imaginary == null && other.imaginary == null) {
                return new Value(real.times(other.real), null);
            }
            return new Value(
                    real.times(other.real).minus(imaginaryOrZero().times(other.imaginaryOrZero())),
                    real.times(other.imaginaryOrZero()).plus(imaginaryOrZero().times(other.real)));
        }
    }

    /** A view's arguments, with the address of the block's member of the batch. */
    private record Place(
            Access access,
            Register base,
            Register rowStep,
            Register columnStep,
            @Nullable Value factor) {}

    private final Variant variant;
    private final RegisterType precision;
    private final KernelWriter kernel;
    private final Register rows;

    private ElementwiseKernel(Variant variant) {
        this.variant = variant;
        boolean wide = variant.accesses.stream()
                .anyMatch(access -> access.type.real() == DataType.F64 || access.type == DataType.I32);
        precision = wide ? RegisterType.F64 : RegisterType.F32;
        kernel = new KernelWriter("cublas_elementwise", precision);
        rows = kernel.integer(0);
    }

    private PtxKernel write() {
        Register columns = kernel.integer(0);
        Register rowsOfBlock = kernel.integer(0);
        Register columnsOfBlock = kernel.integer(0);
        Register down = kernel.integer(0);
        Register across = kernel.integer(0);
        Register strip = kernel.block().over(down);
        Register member = strip.over(across);
        Register firstRow = kernel.block().minus(strip.times(down)).times(rowsOfBlock);
        Register firstColumn = strip.minus(member.times(across)).times(columnsOfBlock);
        Register endRow = firstRow.plus(rowsOfBlock.min(rows.minus(firstRow)));
        List<Place> places = variant.accesses.stream()
                .map(access -> place(access, member.to(RegisterType.S64)))
                .toList();

        kernel.loop(firstColumn, firstColumn.plus(columnsOfBlock.min(columns.minus(firstColumn))), 1, column -> {
            Register from = variant.part == Elementwise.Part.LOWER ? firstRow.max(column) : firstRow;
            Register below = variant.part == Elementwise.Part.UPPER ? endRow.min(column.plus(1)) : endRow;
            computeRows(places, from, below, column);
        });
        return kernel.finish(THREADS);
    }

    /** Only the last round asks which threads have a row, since on the CPU that costs more than a conversion. */
    private void computeRows(List<Place> places, Register from, Register below, Register column) {
        Register thread = kernel.thread().to(RegisterType.S64);
        Register rest = from.plus(below.minus(from).max(from.like(0)).and(from.like(-THREADS)));
        kernel.loop(
                from,
                rest,
                THREADS,
                first -> compute(places, first.to(RegisterType.S64).plus(thread), column));
        kernel.share(rest, below, THREADS, row -> compute(places, row.to(RegisterType.S64), column));
    }

    private Place place(Access access, Register member) {
        Register address = kernel.argument(RegisterType.S64, 0);
        Register strideOrOffset = kernel.argument(RegisterType.S64, 0);
        Register base = access.indirect
                ? new Cell(DataType.I64, address.plus(member.times(Long.BYTES)))
                        .get()
                        .plus(strideOrOffset)
                : address.plus(member.times(strideOrOffset));
        Register rowStep = kernel.argument(RegisterType.S64, 0);
        Register columnStep = kernel.argument(RegisterType.S64, 0);
        Register first = kernel.argument(access.factorOnDevice ? RegisterType.S64 : RegisterType.F64, 0);
        Register second = kernel.argument(RegisterType.F64, 0);
        DataType factorType = access.factorType;
        Value factor = null;
        if (factorType != null) {
            factor = access.factorOnDevice
                    ? load(factorType, first)
                    : new Value(first.to(precision), factorType.isComplex() ? second.to(precision) : null);
        }
        return new Place(access, base, access.dense ? base.like(access.type.bytes()) : rowStep, columnStep, factor);
    }

    private void compute(List<Place> places, Register row, Register column) {
        Place output = places.getFirst();
        Value result = new Value(kernel.literalReal(0), null);
        for (int i = 1; i < places.size(); i++) {
            Value term = term(places.get(i), row, column);
            result = i == 1 ? term : variant.multiplies ? result.times(term) : sum(result, term);
        }
        DataType type = output.access.type;
        Register address = address(output, row, column);
        Register real = activate(result.real);
        // By way of 64 bits, an integer that is too large wraps around as it does on a GPU.
        new Cell(type.real(), address).set(type == DataType.I32 ? real.to(RegisterType.S64) : real);
        if (type.isComplex()) {
            new Cell(type.real(), address.plus(type.real().bytes())).set(result.imaginaryOrZero());
        }
    }

    private static Value sum(Value a, Value b) {
        boolean real = a.imaginary == null && b.imaginary == null;
        return new Value(a.real.plus(b.real), real ? null : a.imaginaryOrZero().plus(b.imaginaryOrZero()));
    }

    private Value term(Place place, Register row, Register column) {
        Value factor = place.factor;
        if (factor == null) {
            return element(place, row, column);
        }
        if (!place.access.factorOnDevice) {
            return factor.times(element(place, row, column));
        }
        Register real = kernel.literalReal(0).variable();
        Register imaginary = kernel.literalReal(0).variable();
        kernel.when(
                factor.real.equalTo(0).and(factor.imaginaryOrZero().equalTo(0)).not(), () -> {
                    Value product = factor.times(element(place, row, column));
                    real.set(product.real);
                    imaginary.set(product.imaginaryOrZero());
                });
        return new Value(real, imaginary);
    }

    private Value element(Place place, Register row, Register column) {
        Value value = load(place.access.type, address(place, row, column));
        return place.access.conjugated
                ? new Value(value.real, value.imaginaryOrZero().negated())
                : value;
    }

    private Value load(DataType type, Register address) {
        DataType part = type.real();
        return new Value(
                new Cell(part, address).get().to(precision),
                type.isComplex()
                        ? new Cell(part, address.plus(part.bytes())).get().to(precision)
                        : null);
    }

    private Register address(Place place, Register row, Register column) {
        Register j = column.to(RegisterType.S64);
        Register columnStart = j.times(place.columnStep);
        if (place.access.packed) {
            Register meanLength = variant.part == Elementwise.Part.UPPER
                    ? j.plus(1)
                    : rows.to(RegisterType.S64).times(2).minus(j).plus(-1);
            columnStart = j.times(meanLength).shiftedRight(1).times(place.rowStep);
        }
        return place.base.plus(columnStart).plus(row.times(place.rowStep));
    }

    private Register activate(Register x) {
        return switch (variant.activation) {
            case NONE -> x;
            case RELU -> Functions.maxOrNan(x, x.like(0));
            // Half of 1 + tanh(u) is the sigmoid of 2u.
            case GELU ->
                x.times(Functions.sigmoid(
                        x.times(x).times(GELU_CUBIC).plus(1).times(x).times(2 * GELU_SCALE)));
        };
    }
}
