package dev.heddle.dnn.rocm;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.dnn.Axis;
import dev.heddle.api.library.dnn.Convolution;
import dev.heddle.api.library.dnn.Pass;
import dev.heddle.api.os.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A convolution in MIOpen's immediate mode, which chooses from its database or its heuristics. Its other mode times the
 * candidates, and so would wait for the stream.
 */
final class Solution implements AutoCloseable {
    private static final int SOLUTION_BYTES = 32;
    private static final int SOLUTION_ID = 16;

    private final MiOpen miopen;
    private final Pass pass;
    private final List<Long> tensors = new ArrayList<>();
    private final long geometry;
    private final long id;
    private final long workspaceBytes;

    Solution(MiOpen miopen, long handle, Convolution convolution) {
        this.miopen = miopen;
        pass = convolution.pass();
        geometry = miopen.create("miopenCreateConvolutionDescriptor");
        try (Arena arena = Arena.ofConfined()) {
            describe(arena, convolution);
            long count = arena.allocate(ValueLayout.JAVA_LONG).address();
            long solution = arena.allocate(SOLUTION_BYTES, Long.BYTES).address();
            miopen.call(
                    function("GetSolution"),
                    handle,
                    tensors.get(0),
                    tensors.get(1),
                    geometry,
                    tensors.get(2),
                    1,
                    count,
                    solution);
            if (NativeMemory.getLong(count) == 0) {
                throw new HeddleException(Status.NOT_SUPPORTED, "cuDNN: MIOpen has no solution for " + convolution);
            }
            id = NativeMemory.getLong(solution + SOLUTION_ID);
            miopen.call(
                    function("GetSolutionWorkspaceSize"),
                    handle,
                    tensors.get(0),
                    tensors.get(1),
                    geometry,
                    tensors.get(2),
                    id,
                    count);
            workspaceBytes = NativeMemory.getLong(count);
        } catch (HeddleException e) {
            close();
            throw e;
        }
    }

    private void describe(Arena arena, Convolution convolution) {
        List<Axis> axes = convolution.axes();
        miopen.call(
                "miopenInitConvolutionNdDescriptor",
                geometry,
                axes.size(),
                ints(arena, axes.stream().mapToLong(Axis::padding)),
                ints(arena, axes.stream().mapToLong(Axis::stride)),
                ints(arena, axes.stream().mapToLong(Axis::dilation)),
                miopen.binding().constant("miopenConvolution"));
        miopen.call("miopenSetConvolutionGroupCount", geometry, convolution.groups());
        miopen.call(
                "miopenSetConvolutionAttribute",
                geometry,
                miopen.binding().constant("MIOPEN_CONVOLUTION_ATTRIB_DETERMINISTIC"),
                convolution.repeatable() ? 1 : 0);
        for (Layout layout : inOrder(convolution.x(), convolution.w(), convolution.y())) {
            String type = switch (layout.type()) {
                case F16 -> "miopenHalf";
                case BF16 -> "miopenBFloat16";
                default -> "miopenFloat";
            };
            tensors.add(miopen.create("miopenCreateTensorDescriptor"));
            miopen.call(
                    "miopenSetTensorDescriptor",
                    tensors.getLast(),
                    miopen.binding().constant(type),
                    layout.rank(),
                    ints(arena, LongStream.of(layout.sizes())),
                    ints(arena, LongStream.of(layout.strides())));
        }
    }

    private static long ints(Arena arena, LongStream values) {
        return arena.allocateFrom(
                        ValueLayout.JAVA_INT, values.mapToInt(Solution::narrow).toArray())
                .address();
    }

    private static int narrow(long value) {
        if (value > Integer.MAX_VALUE) {
            throw new HeddleException(
                    Status.NOT_SUPPORTED,
                    "cuDNN: on AMD GPUs an image of a convolution must have fewer than 2^31 elements");
        }
        return (int) value;
    }

    long workspaceBytes() {
        return workspaceBytes;
    }

    void run(long handle, long x, long w, long y, long workspace) {
        List<Long> data = inOrder(x, w, y);
        miopen.call(
                function("Immediate"),
                handle,
                tensors.get(0),
                data.get(0),
                tensors.get(1),
                data.get(1),
                geometry,
                tensors.get(2),
                data.get(2),
                workspace,
                workspaceBytes,
                id);
    }

    /** As all functions of a pass take them: the two inputs, and the result. */
    private <T> List<T> inOrder(T x, T w, T y) {
        return switch (pass) {
            case FORWARD -> List.of(w, x, y);
            case DATA -> List.of(y, w, x);
            case FILTER -> List.of(y, x, w);
        };
    }

    private String function(String action) {
        return "miopenConvolution" + pass.result("BackwardData", "BackwardWeights", "Forward") + action;
    }

    @Override
    public void close() {
        tensors.forEach(tensor ->
                miopen.binding().function("miopenDestroyTensorDescriptor").call(tensor));
        miopen.binding().function("miopenDestroyConvolutionDescriptor").call(geometry);
    }
}
