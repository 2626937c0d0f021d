package dev.heddle.dnn.compute;

import dev.heddle.kernels.Functions;
import dev.heddle.kernels.Register;
import java.util.List;

/** The arithmetic of one element of a cell at one time. The gates are in cuDNN's order. */
final class RecurrentCell {
    private final Network.CellKind kind;
    private final List<Register> fromInput;
    private final List<Register> fromState;
    private final Register carried;

    /**
     * @param fromInput each gate's sum over the input, with its bias
     * @param carried the earlier cell of an LSTM, or else the earlier output
     */
    RecurrentCell(Network.CellKind kind, List<Register> fromInput, List<Register> fromState, Register carried) {
        this.kind = kind;
        this.fromInput = fromInput;
        this.fromState = fromState;
        this.carried = carried;
    }

    /** The gradients of the gates' sums, and of what is carried where it bypasses the matrices. */
    record Gradients(List<Register> fromInput, List<Register> fromState, Register carried) {}

    /** An LSTM's next cell. */
    Register cell() {
        return gate(1).times(carried).plus(gate(0).times(Functions.tanh(sum(2))));
    }

    Register output() {
        return switch (kind) {
            case RELU -> Functions.maxOrNan(sum(0), carried.like(0));
            case TANH -> Functions.tanh(sum(0));
            case LSTM -> gate(3).times(Functions.tanh(cell()));
            case GRU -> {
                Register update = gate(1);
                yield update.complement().times(candidate(gate(0))).plus(update.times(carried));
            }
        };
    }

    /**
     * Takes the step backwards.
     *
     * @param dCell the gradient of an LSTM's next cell from later steps
     */
    Gradients gradients(Register dOutput, Register dCell) {
        return switch (kind) {
            case RELU -> shared(List.of(sum(0).isPositive().keep(dOutput)), dOutput.like(0));
            case TANH -> shared(List.of(throughTanh(dOutput, output())), dOutput.like(0));
            case LSTM -> lstmGradients(dOutput, dCell);
            case GRU -> gruGradients(dOutput);
        };
    }

    private Gradients lstmGradients(Register dOutput, Register dLaterCell) {
        Register in = gate(0);
        Register forget = gate(1);
        Register candidate = Functions.tanh(sum(2));
        Register out = gate(3);
        Register squashed = Functions.tanh(cell());
        Register dCell = dLaterCell.plus(throughTanh(dOutput.times(out), squashed));
        return shared(
                List.of(
                        throughSigmoid(dCell.times(candidate), in), throughSigmoid(dCell.times(carried), forget),
                        throughTanh(dCell.times(in), candidate), throughSigmoid(dOutput.times(squashed), out)),
                dCell.times(forget));
    }

    private Gradients gruGradients(Register dOutput) {
        Register reset = gate(0);
        Register update = gate(1);
        Register candidate = candidate(reset);
        Register dCandidate = throughTanh(dOutput.times(update.complement()), candidate);
        Register dReset = throughSigmoid(dCandidate.times(fromState.get(2)), reset);
        Register dUpdate = throughSigmoid(dOutput.times(carried.minus(candidate)), update);
        return new Gradients(
                List.of(dReset, dUpdate, dCandidate),
                List.of(dReset, dUpdate, dCandidate.times(reset)),
                dOutput.times(update));
    }

    private static Gradients shared(List<Register> sums, Register carried) {
        return new Gradients(sums, sums, carried);
    }

    private Register candidate(Register reset) {
        return Functions.tanh(fromInput.get(2).plus(reset.times(fromState.get(2))));
    }

    private Register sum(int gate) {
        return fromInput.get(gate).plus(fromState.get(gate));
    }

    private Register gate(int gate) {
        return Functions.sigmoid(sum(gate));
    }

    private static Register throughSigmoid(Register gradient, Register result) {
        return gradient.times(result).times(result.complement());
    }

    private static Register throughTanh(Register gradient, Register result) {
        return gradient.times(result.times(result).complement());
    }
}
