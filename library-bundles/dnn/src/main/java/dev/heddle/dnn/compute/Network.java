package dev.heddle.dnn.compute;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.kernels.Tensor;
import java.util.Optional;

/**
 * A recurrent network, and where its weights lie. A unit is one direction of one layer. As in cuDNN, all units' matrices
 * come first (input, recurrent, projection), and then all their biases; each of those has a block of rows per gate.
 *
 * @param output the width of a unit's output, which is less than {@code hidden} where an LSTM projects
 * @param dropout what applies between layers in training
 */
public record Network(
        CellKind cell,
        DataType type,
        boolean inputBias,
        boolean recurrentBias,
        int layers,
        int directions,
        int input,
        int hidden,
        int output,
        Optional<Dropout> dropout) {
    /** In the order of {@code cudnnRNNMode_t}. */
    public enum CellKind {
        RELU,
        TANH,
        LSTM,
        GRU
    }

    /** Matrices are by output and input. A bias is a single row. */
    public record Weights(
            Tensor input,
            Tensor recurrent,
            Optional<Tensor> projection,
            Optional<Tensor> inputBias,
            Optional<Tensor> recurrentBias) {}

    public int gates() {
        return switch (cell) {
            case RELU, TANH -> 1;
            case GRU -> 3;
            case LSTM -> 4;
        };
    }

    public int units() {
        return layers * directions;
    }

    public boolean projects() {
        return output < hidden;
    }

    public long widthInto(int layer) {
        return layer == 0 ? input : (long) directions * output;
    }

    DataType precision() {
        return type == DataType.F64 ? type : DataType.F32;
    }

    long gateWidth() {
        return (long) gates() * hidden;
    }

    /** All the weights, as a vector. */
    public Tensor weightSpace(long address) {
        return new Tensor(Layout.rowMajor(type, matricesBefore(units()) + biasesBefore(units())), address);
    }

    public Weights weights(Tensor space, int unit) {
        long rows = gateWidth();
        long width = widthInto(unit / directions);
        long matrices = matricesBefore(unit);
        long biases = matricesBefore(units()) + biasesBefore(unit);
        return new Weights(
                matrix(space, matrices, rows, width),
                matrix(space, matrices + rows * width, rows, output),
                Optional.of(matrix(space, matrices + rows * (width + output), output, hidden))
                        .filter(_ -> projects()),
                Optional.of(matrix(space, biases, 1, rows)).filter(_ -> inputBias),
                Optional.of(matrix(space, biases + (inputBias ? rows : 0), 1, rows))
                        .filter(_ -> recurrentBias));
    }

    private static Tensor matrix(Tensor space, long first, long rows, long columns) {
        return space.slice(0, first, rows * columns).reshaped(rows, columns);
    }

    private long matricesBefore(int unit) {
        long count = 0;
        for (int earlier = 0; earlier < unit; earlier++) {
            count += gateWidth() * (widthInto(earlier / directions) + output)
                    + (projects() ? (long) output * hidden : 0);
        }
        return count;
    }

    private long biasesBefore(int unit) {
        return unit * gateWidth() * ((inputBias ? 1 : 0) + (recurrentBias ? 1 : 0));
    }
}
