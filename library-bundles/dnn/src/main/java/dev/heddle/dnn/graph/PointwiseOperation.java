package dev.heddle.dnn.graph;

import dev.heddle.api.library.WorkQueue;
import dev.heddle.dnn.Arguments;
import dev.heddle.dnn.Checks;
import dev.heddle.dnn.compute.Activation;
import dev.heddle.dnn.compute.Blend;
import dev.heddle.kernels.Functions;
import dev.heddle.kernels.KernelWriter;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A function of one or two tensors, each of which is scaled first and may be broadcast. */
record PointwiseOperation(Formula formula, List<GraphTensor> inputs, List<Double> factors, GraphTensor output)
        implements Operation {
    /**
     * What a pointwise descriptor stands for.
     *
     * @param function gets its first argument twice if it has only one
     */
    record Formula(int arguments, BinaryOperator<Register> function) {
        static Formula of(Description description) {
            int mode = (int) description.number(Attribute.POINTWISE_MODE);
            return switch (mode) {
                case ADD -> new Formula(2, Register::plus);
                case MUL -> new Formula(2, Register::times);
                case MIN -> new Formula(2, Register::min);
                case MAX -> new Formula(2, Register::max);
                case DIV -> new Formula(2, Register::over);
                case SUB -> new Formula(2, Register::minus);
                case IDENTITY -> unary(x -> x);
                case RELU -> relu(description);
                case TANH -> unary(Functions::tanh);
                case SIGMOID -> unary(Functions::sigmoid);
                case ELU ->
                    unary(new Activation(Activation.Mode.ELU, true, description.real(Attribute.ELU_ALPHA, 1), 0)::of);
                case SWISH ->
                    unary(
                            new Activation(Activation.Mode.SWISH, true, 0, description.real(Attribute.SWISH_BETA, 1))
                                    ::of);
                default -> throw Checks.lacking("the pointwise mode " + mode);
            };
        }

        private static Formula unary(UnaryOperator<Register> function) {
            return new Formula(1, (x, _) -> function.apply(x));
        }

        private static Formula relu(Description description) {
            double lowest = description.real(Attribute.LOWER_CLIP, 0);
            double highest = description.real(Attribute.UPPER_CLIP, Double.POSITIVE_INFINITY);
            double slope = description.real(Attribute.LOWER_SLOPE, 0);
            boolean passesNan = description.number(Attribute.POINTWISE_NAN, 1) != 0;
            return unary(x -> {
                KernelWriter kernel = x.kernel();
                Register floor = kernel.real(lowest);
                Register below = slope == 0 ? floor : floor.plus(x.minus(floor).times(kernel.real(slope)));
                Register result = floor.lessThan(x).choose(x.min(kernel.real(highest)), below);
                return passesNan ? x.isNan().choose(x, result) : result;
            });
        }
    }

    // The values of cudnnPointwiseMode_t.
    private static final int ADD = 0;
    private static final int MUL = 1;
    private static final int MIN = 2;
    private static final int MAX = 3;
    private static final int DIV = 6;
    private static final int SUB = 9;
    private static final int IDENTITY = 21;
    private static final int RELU = 100;
    private static final int TANH = 101;
    private static final int SIGMOID = 102;
    private static final int ELU = 103;
    private static final int SWISH = 106;

    static PointwiseOperation of(Description description) {
        Formula formula =
                description.part(Attribute.POINTWISE_FUNCTION, Kind.POINTWISE).as(Formula.class);
        GraphTensor x = description.tensor(Attribute.POINTWISE_X);
        List<GraphTensor> inputs =
                formula.arguments == 1 ? List.of(x) : List.of(x, description.tensor(Attribute.POINTWISE_B));
        GraphTensor y = description.tensor(Attribute.POINTWISE_Y);
        Arguments.floating(y.layout().type());
        for (GraphTensor input : inputs) {
            Checks.require(input.layout().broadcastsTo(y.layout()), "a size is neither the result's nor 1");
        }
        return new PointwiseOperation(
                formula,
                inputs,
                List.of(
                        description.real(Attribute.POINTWISE_X_FACTOR, 1),
                        description.real(Attribute.POINTWISE_B_FACTOR, 1)),
                y);
    }

    @Override
    public void run(WorkQueue queue, Function<GraphTensor, Tensor> memory, boolean repeatable) {
        List<Tensor> operands = inputs.stream().map(memory).toList();
        Blend.REPLACE.map(queue, "cudnn_pointwise", memory.apply(output), operands, at -> {
            List<Register> values = new ArrayList<>();
            for (int i = 0; i < operands.size(); i++) {
                Register factor = at.kernel().real(factors.get(i));
                // Frameworks switch an addend off with a factor of 0, and then leave it uninitialised.
                values.add(
                        factors.get(i) == 0
                                ? factor
                                : at.get(operands.get(i)).to(factor.type()).times(factor));
            }
            return formula.function.apply(values.getFirst(), values.getLast());
        });
    }
}
