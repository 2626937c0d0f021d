package dev.heddle.dnn;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.dnn.compute.Blend;
import dev.heddle.kernels.Functions;
import dev.heddle.kernels.Reduction;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.Tensor;
import java.util.List;

/** {@code cudnnReduceTensor} and its descriptor. */
final class ReductionCalls {
    /** In the order of {@code cudnnReduceTensorOp_t}. */
    private enum Operator {
        ADD,
        MUL,
        MIN,
        MAX,
        AMAX,
        AVG,
        NORM1,
        NORM2,
        MUL_NO_ZEROS
    }

    record Settings(int code, int computeType, boolean passesNan, boolean wantsIndices, int indexType) {
        private Operator operator() {
            Operator operator = Arguments.choice(code, Operator.values());
            if (wantsIndices && (operator == Operator.MIN || operator == Operator.MAX || operator == Operator.AMAX)) {
                throw Checks.lacking("the indices of cudnnReduceTensor");
            }
            return operator;
        }
    }

    static final class ReductionDescriptor extends Descriptor<Settings> {}

    private ReductionCalls() {}

    static void set(
            LibraryCall call,
            ReductionDescriptor descriptor,
            int operator,
            int type,
            int nan,
            int indices,
            int indexType) {
        Arguments.choice(operator, Operator.values());
        Arguments.type(type);
        descriptor.set(new Settings(operator, type, Arguments.flag(nan), Arguments.flag(indices), indexType));
    }

    static void get(
            LibraryCall call,
            ReductionDescriptor descriptor,
            long operator,
            long type,
            long nan,
            long indices,
            long indexType) {
        Settings settings = descriptor.value();
        long[] values = {
            settings.code,
            settings.computeType,
            settings.passesNan ? 1 : 0,
            settings.wantsIndices ? 1 : 0,
            settings.indexType
        };
        Arguments.putEach(values, operator, type, nan, indices, indexType);
    }

    static void getBytes(
            LibraryCall call,
            DnnHandle handle,
            ReductionDescriptor descriptor,
            TensorDescriptor a,
            TensorDescriptor c,
            long bytes) {
        check(descriptor, a, c);
        Arguments.putLong(bytes, 0);
    }

    static void reduce(
            LibraryCall call,
            DnnHandle handle,
            ReductionDescriptor descriptor,
            long indices,
            long indexBytes,
            long workspace,
            long workspaceBytes,
            long alpha,
            TensorDescriptor aDesc,
            long aData,
            long beta,
            TensorDescriptor cDesc,
            long cData) {
        Operator operator = check(descriptor, aDesc, cDesc);
        Reduction reduction = reduction(operator, descriptor.value().passesNan);
        Tensor a = aDesc.at(aData);
        Tensor c = cDesc.at(cData);
        Blend blend = Arguments.blend(c, alpha, beta);
        handle.submit(call, queue -> {
            Tensor total = reduction.total(queue, c.layout().sizes(), List.of(a), at -> term(operator, at.get(a)));
            blend.map(queue, "cudnn_reduced", c, List.of(total), at -> switch (operator) {
                case AVG ->
                    at.get(total)
                            .times(at.kernel()
                                    .real((double) c.layout().count()
                                            / a.layout().count()));
                case NORM2 -> at.get(total).sqrt();
                default -> at.get(total);
            });
        });
    }

    private static Operator check(ReductionDescriptor descriptor, TensorDescriptor a, TensorDescriptor c) {
        Checks.require(c.value().broadcastsTo(a.value()), "a size of the result is neither the input's nor 1");
        Checks.require(c.value().precision() == a.value().precision(), "doubles are mixed with other types");
        return descriptor.value().operator();
    }

    private static Reduction reduction(Operator operator, boolean passesNan) {
        return switch (operator) {
            case ADD, AVG, NORM1, NORM2 -> Reduction.SUM;
            case MUL, MUL_NO_ZEROS -> new Reduction("cudnn_product", 1, Register::times);
            case MIN ->
                new Reduction("cudnn_min", Double.POSITIVE_INFINITY, passesNan ? Functions::minOrNan : Register::min);
            case MAX, AMAX ->
                passesNan ? Reduction.MAX : new Reduction("cudnn_max", Double.NEGATIVE_INFINITY, Register::max);
        };
    }

    private static Register term(Operator operator, Register x) {
        return switch (operator) {
            case AMAX, NORM1 -> x.abs();
            case NORM2 -> x.times(x);
            case MUL_NO_ZEROS -> x.equalTo(0).choose(x.like(1), x);
            default -> x;
        };
    }
}
