package dev.heddle.dnn;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.dnn.compute.Blend;
import dev.heddle.kernels.Functions;
import dev.heddle.kernels.Place;
import dev.heddle.kernels.Register;
import dev.heddle.kernels.Sweep;
import dev.heddle.kernels.Tensor;
import java.util.List;
import java.util.function.Supplier;

/** Arithmetic on the elements of tensors. */
final class TensorCalls {
    /** In the order of {@code cudnnOpTensorOp_t}. */
    private enum Operator {
        ADD,
        MUL,
        MIN,
        MAX,
        SQRT,
        NOT
    }

    record Operation(int code, int computeType, boolean passesNan) {
        private Register apply(Register a, Supplier<Register> b) {
            return switch (Arguments.choice(code, Operator.values())) {
                case ADD -> a.plus(b.get());
                case MUL -> a.times(b.get());
                case MIN -> passesNan ? Functions.minOrNan(a, b.get()) : a.min(b.get());
                case MAX -> passesNan ? Functions.maxOrNan(a, b.get()) : a.max(b.get());
                case SQRT -> a.sqrt();
                case NOT -> a.complement();
            };
        }
    }

    static final class OperationDescriptor extends Descriptor<Operation> {}

    private TensorCalls() {}

    static void transform(
            LibraryCall call,
            DnnHandle handle,
            long alpha,
            TensorDescriptor xDesc,
            long x,
            long beta,
            TensorDescriptor yDesc,
            long y) {
        Checks.require(xDesc.value().hasSizesOf(yDesc.value()), "the tensors' sizes differ");
        add(call, handle, alpha, xDesc, x, beta, yDesc, y);
    }

    static void add(
            LibraryCall call,
            DnnHandle handle,
            long alpha,
            TensorDescriptor aDesc,
            long aData,
            long beta,
            TensorDescriptor cDesc,
            long cData) {
        Tensor c = cDesc.at(cData);
        Tensor a = broadcast(aDesc, aData, c);
        Blend blend = Arguments.blend(c, alpha, beta);
        handle.submit(call, queue -> blend.copy(queue, c, a));
    }

    static void fill(LibraryCall call, DnnHandle handle, TensorDescriptor yDesc, long yData, long valueAddress) {
        Tensor y = yDesc.at(yData);
        double value = Arguments.factor(y, valueAddress);
        handle.submit(call, queue -> Sweep.fill(queue, y, value));
    }

    static void scale(LibraryCall call, DnnHandle handle, TensorDescriptor yDesc, long yData, long alpha) {
        Tensor y = yDesc.at(yData);
        Blend blend = new Blend(Arguments.factor(y, alpha), 0);
        handle.submit(call, queue -> blend.copy(queue, y, y));
    }

    static void setOperation(LibraryCall call, OperationDescriptor descriptor, int operator, int type, int nan) {
        Arguments.choice(operator, Operator.values());
        Arguments.type(type);
        descriptor.set(new Operation(operator, type, Arguments.flag(nan)));
    }

    static void getOperation(LibraryCall call, OperationDescriptor descriptor, long operator, long type, long nan) {
        Operation operation = descriptor.value();
        Arguments.putEach(
                new long[] {operation.code, operation.computeType, operation.passesNan ? 1 : 0}, operator, type, nan);
    }

    static void operate(
            LibraryCall call,
            DnnHandle handle,
            OperationDescriptor descriptor,
            long alpha1,
            TensorDescriptor aDesc,
            long aData,
            long alpha2,
            TensorDescriptor bDesc,
            long bData,
            long beta,
            TensorDescriptor cDesc,
            long cData) {
        Operation operation = descriptor.value();
        Tensor c = cDesc.at(cData);
        Tensor a = broadcast(aDesc, aData, c);
        Tensor b = broadcast(bDesc, bData, c);
        double aFactor = Arguments.factor(c, alpha1);
        double bFactor = Arguments.factor(c, alpha2);
        Blend blend = new Blend(1, Arguments.factor(c, beta));
        handle.submit(
                call,
                queue -> blend.map(
                        queue,
                        "cudnn_operate",
                        c,
                        List.of(a, b),
                        at -> operation.apply(scaled(at, a, aFactor), () -> scaled(at, b, bFactor))));
    }

    private static Register scaled(Place at, Tensor tensor, double factor) {
        Register multiplier = at.kernel().real(factor);
        return at.get(tensor).to(multiplier.type()).times(multiplier);
    }

    private static Tensor broadcast(TensorDescriptor descriptor, long address, Tensor result) {
        Checks.require(descriptor.value().broadcastsTo(result.layout()), "a size is neither the result's nor 1");
        return descriptor.at(address);
    }
}
