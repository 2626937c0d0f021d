package dev.heddle.dnn;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.dnn.Pass;
import dev.heddle.api.os.NativeMemory;

/**
 * The choice of a convolution's algorithm. The provider makes the real choice, so all of cuDNN's are on offer and need no
 * workspace. They differ only in that algorithm 0 leaves the provider free to give results that do not repeat.
 */
final class Algorithms {
    private static final int PERFORMANCE_BYTES = 48;
    private static final int ALGORITHM = 0;
    private static final int DETERMINISM = 24;
    private static final int MATH_TYPE = 28;

    private Algorithms() {}

    private static int count(Pass pass) {
        return switch (pass) {
            case FORWARD -> 8;
            case DATA -> 6;
            case FILTER -> 7;
        };
    }

    /** Checks an algorithm, and tells whether its results must repeat. */
    static boolean repeats(Pass pass, int algorithm) {
        Checks.supported(algorithm >= 0 && algorithm < count(pass), "the algorithm is unknown");
        return algorithm != 0;
    }

    static void getCount(LibraryCall call, Pass pass, DnnHandle handle, long count) {
        Arguments.putInt(count, count(pass));
    }

    static void forwardWorkspace(
            LibraryCall call,
            DnnHandle handle,
            TensorDescriptor x,
            FilterDescriptor w,
            ConvolutionDescriptor convolution,
            TensorDescriptor y,
            int algorithm,
            long bytes) {
        workspace(convolution.check(Pass.FORWARD, x, w, y), algorithm, bytes);
    }

    static void backwardDataWorkspace(
            LibraryCall call,
            DnnHandle handle,
            FilterDescriptor w,
            TensorDescriptor dy,
            ConvolutionDescriptor convolution,
            TensorDescriptor dx,
            int algorithm,
            long bytes) {
        workspace(convolution.check(Pass.DATA, dx, w, dy), algorithm, bytes);
    }

    static void backwardFilterWorkspace(
            LibraryCall call,
            DnnHandle handle,
            TensorDescriptor x,
            TensorDescriptor dy,
            ConvolutionDescriptor convolution,
            FilterDescriptor dw,
            int algorithm,
            long bytes) {
        workspace(convolution.check(Pass.FILTER, x, dw, dy), algorithm, bytes);
    }

    private static void workspace(CheckedConvolution convolution, int algorithm, long bytes) {
        repeats(convolution.pass(), algorithm);
        Arguments.putLong(bytes, 0);
    }

    static void findForward(
            LibraryCall call,
            DnnHandle handle,
            TensorDescriptor x,
            FilterDescriptor w,
            ConvolutionDescriptor convolution,
            TensorDescriptor y,
            int requested,
            long returned,
            long results) {
        list(convolution.check(Pass.FORWARD, x, w, y), convolution.math(), requested, returned, results);
    }

    static void findBackwardData(
            LibraryCall call,
            DnnHandle handle,
            FilterDescriptor w,
            TensorDescriptor dy,
            ConvolutionDescriptor convolution,
            TensorDescriptor dx,
            int requested,
            long returned,
            long results) {
        list(convolution.check(Pass.DATA, dx, w, dy), convolution.math(), requested, returned, results);
    }

    static void findBackwardFilter(
            LibraryCall call,
            DnnHandle handle,
            TensorDescriptor x,
            TensorDescriptor dy,
            ConvolutionDescriptor convolution,
            FilterDescriptor dw,
            int requested,
            long returned,
            long results) {
        list(convolution.check(Pass.FILTER, x, dw, dy), convolution.math(), requested, returned, results);
    }

    static void findForwardWithData(
            LibraryCall call,
            DnnHandle handle,
            TensorDescriptor x,
            long xData,
            FilterDescriptor w,
            long wData,
            ConvolutionDescriptor convolution,
            TensorDescriptor y,
            long yData,
            int requested,
            long returned,
            long results,
            long workspace,
            long workspaceBytes) {
        findForward(call, handle, x, w, convolution, y, requested, returned, results);
    }

    static void findBackwardDataWithData(
            LibraryCall call,
            DnnHandle handle,
            FilterDescriptor w,
            long wData,
            TensorDescriptor dy,
            long dyData,
            ConvolutionDescriptor convolution,
            TensorDescriptor dx,
            long dxData,
            int requested,
            long returned,
            long results,
            long workspace,
            long workspaceBytes) {
        findBackwardData(call, handle, w, dy, convolution, dx, requested, returned, results);
    }

    static void findBackwardFilterWithData(
            LibraryCall call,
            DnnHandle handle,
            TensorDescriptor x,
            long xData,
            TensorDescriptor dy,
            long dyData,
            ConvolutionDescriptor convolution,
            FilterDescriptor dw,
            long dwData,
            int requested,
            long returned,
            long results,
            long workspace,
            long workspaceBytes) {
        findBackwardFilter(call, handle, x, dy, convolution, dw, requested, returned, results);
    }

    /** Nothing is timed: each entry has success for its status, and 0 for its time and memory. */
    private static void list(CheckedConvolution convolution, int math, int requested, long returned, long results) {
        Checks.require(requested > 0, "no algorithm is requested");
        int count = Math.min(requested, count(convolution.pass()));
        Arguments.putInt(returned, count);
        NativeMemory.at(Arguments.pointer(results), (long) count * PERFORMANCE_BYTES)
                .fill((byte) 0);
        for (int algorithm = 0; algorithm < count; algorithm++) {
            long entry = results + (long) algorithm * PERFORMANCE_BYTES;
            Arguments.putInt(entry + ALGORITHM, algorithm);
            Arguments.putInt(entry + DETERMINISM, repeats(convolution.pass(), algorithm) ? 1 : 0);
            Arguments.putInt(entry + MATH_TYPE, math);
        }
    }
}
