package dev.heddle.dnn;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.kernels.Tensor;

/** A {@code cudnnTensorDescriptor_t}. */
public final class TensorDescriptor extends Descriptor<Layout> {
    private static final int VECTORISED_FORMAT = 2;

    /** The tensor at an address, for arithmetic. */
    Tensor at(long address) {
        Arguments.floating(value().type());
        return new Tensor(value(), Arguments.pointer(address));
    }

    static void set4d(LibraryCall call, TensorDescriptor tensor, int format, int type, int n, int c, int h, int w) {
        tensor.set(packed(format, type, n, c, h, w));
    }

    static void set4dStrided(
            LibraryCall call,
            TensorDescriptor tensor,
            int type,
            int n,
            int c,
            int h,
            int w,
            int nStride,
            int cStride,
            int hStride,
            int wStride) {
        tensor.set(layout(type, new long[] {n, c, h, w}, new long[] {nStride, cStride, hStride, wStride}));
    }

    static void setStrided(LibraryCall call, TensorDescriptor tensor, int type, int rank, long sizes, long strides) {
        tensor.set(layout(type, dimensions(sizes, rank), dimensions(strides, rank)));
    }

    static void setPacked(LibraryCall call, TensorDescriptor tensor, int format, int type, int rank, long sizes) {
        tensor.set(packed(format, type, dimensions(sizes, rank)));
    }

    static void get4d(
            LibraryCall call,
            TensorDescriptor tensor,
            long type,
            long n,
            long c,
            long h,
            long w,
            long nStride,
            long cStride,
            long hStride,
            long wStride) {
        Arguments.putInt(type, Arguments.code(tensor.value().type()));
        Arguments.putEach(tensor.value().sizes(), n, c, h, w);
        Arguments.putEach(tensor.value().strides(), nStride, cStride, hStride, wStride);
    }

    /** One that has not been set has no dimensions, which is also how a network says that it lacks some weights. */
    static void getNd(
            LibraryCall call, TensorDescriptor tensor, int requested, long type, long rank, long sizes, long strides) {
        Layout layout = tensor.isSet() ? tensor.value() : Layout.rowMajor(DataType.F32);
        Arguments.putInt(type, Arguments.code(layout.type()));
        Arguments.putInt(rank, layout.rank());
        Arguments.putInts(sizes, requested, layout.sizes());
        Arguments.putInts(strides, requested, layout.strides());
    }

    static void getBytes(LibraryCall call, TensorDescriptor tensor, long bytes) {
        Arguments.putLong(bytes, tensor.value().bytes());
    }

    static long[] dimensions(long address, int rank) {
        Checks.require(rank > 0, "a tensor has no dimensions");
        Checks.supported(rank <= Arguments.MOST_DIMENSIONS, "a tensor has more than 8 dimensions");
        return Arguments.ints(address, rank);
    }

    static Layout packed(int format, int type, long... sizes) {
        if (format == VECTORISED_FORMAT) {
            throw Checks.lacking("CUDNN_TENSOR_NCHW_VECT_C");
        }
        Layout shape = Arguments.flag(format)
                ? Layout.channelsLast(DataType.F32, sizes)
                : Layout.rowMajor(DataType.F32, sizes);
        return layout(type, sizes, shape.strides());
    }

    public static Layout layout(int type, long[] sizes, long[] strides) {
        double count = 1;
        for (int d = 0; d < sizes.length; d++) {
            Checks.require(sizes[d] > 0 && strides[d] >= 0, "a size is not positive, or a stride is negative");
            Checks.supported(sizes[d] <= Integer.MAX_VALUE, "a size exceeds 31 bits");
            count *= (double) sizes[d];
        }
        Checks.supported(count < 0x1p40, "the tensor is too large");
        return new Layout(Arguments.type(type), sizes, strides);
    }
}
