package dev.heddle.dnn.cpu;

import dev.heddle.api.HeddleException;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.Layout;
import dev.heddle.api.library.dnn.Axis;
import dev.heddle.api.library.dnn.Convolution;
import dev.heddle.api.library.dnn.Pass;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One piece of a convolution for one thread, with the copies into and out of the layouts that oneDNN likes. Thread-safe. */
final class Primitive implements AutoCloseable {
    // From dnnl_types.h.
    private static final int BF16 = 2;
    private static final int F32 = 3;
    private static final int ANY_FORMAT = 1;
    private static final int FORWARD_TRAINING = 64;
    private static final int DIRECT = 1;
    private static final int USER_SCRATCHPAD = 1;
    private static final int IN_ORDER = 1;
    private static final int QUERY_ARGUMENT = 255;
    private static final int SOURCE = 1;
    private static final int DESTINATION = 17;
    private static final int WEIGHTS = 33;
    private static final int SCRATCHPAD = 80;
    /** Added to an argument's number, it gives that of its gradient. */
    private static final int GRADIENT = 128;

    private static final int MOST_DIMENSIONS = 12;
    private static final int ALIGNMENT = 64;

    /** An argument of a primitive, which is at an offset in one of x, w, y and the scratch memory. */
    private record Argument(int number, long description, int buffer, long offset) {
        Argument as(int other) {
            return new Argument(other, description, buffer, offset);
        }
    }

    private record Step(long primitive, List<Argument> arguments) {}

    private static final int SCRATCH = 3;

    private final OneDnn dnn;
    private final OneDnn.Scope objects;
    private final List<Step> steps = new ArrayList<>();
    private final long attributes;
    private long scratchBytes;

    Primitive(OneDnn dnn, Convolution convolution) {
        this.dnn = dnn;
        objects = dnn.new Scope();
        try (Arena arena = Arena.ofConfined()) {
            attributes = objects.create("dnnl_primitive_attr_destroy", "dnnl_primitive_attr_create");
            // Primitives that own their scratch memory cannot run on several threads at once.
            dnn.call("dnnl_primitive_attr_set_scratchpad_mode", attributes, USER_SCRATCHPAD);
            plan(arena, convolution);
        } catch (HeddleException e) {
            objects.close();
            throw e;
        }
    }

    private void plan(Arena arena, Convolution convolution) {
        Pass pass = convolution.pass();
        List<Layout> layouts = List.of(convolution.x(), grouped(convolution), convolution.y());
        int[] numbers = {
            SOURCE + (pass == Pass.DATA ? GRADIENT : 0),
            WEIGHTS + (pass == Pass.FILTER ? GRADIENT : 0),
            DESTINATION + (pass == Pass.FORWARD ? 0 : GRADIENT)
        };
        long description = describe(arena, convolution, layouts.get(1));
        List<Argument> arguments = new ArrayList<>();
        List<Step> after = new ArrayList<>();
        for (int buffer = 0; buffer < layouts.size(); buffer++) {
            Argument given = new Argument(numbers[buffer], strided(arena, layouts.get(buffer)), buffer, 0);
            long liked = dnn.query("dnnl_primitive_desc_query_md", description, QUERY_ARGUMENT, given.number);
            if ((int) dnn.query("dnnl_memory_desc_equal", given.description, liked) != 0) {
                arguments.add(given);
                continue;
            }
            Argument copy = inScratch(given.number, liked);
            arguments.add(copy);
            if (buffer == pass.result(0, 1, 2)) {
                after.add(reorder(copy, given));
            } else {
                steps.add(reorder(given, copy));
            }
        }
        steps.add(step(description, arguments));
        steps.addAll(after);
    }

    private long describe(Arena arena, Convolution convolution, Layout filter) {
        long x = free(arena, convolution.x(), convolution.x().type());
        long w = free(arena, filter, convolution.x().type());
        long y = free(arena, convolution.y(), convolution.y().type());
        long strides =
                array(arena, convolution.axes().stream().mapToLong(Axis::stride).toArray());
        long gaps = array(
                arena,
                convolution.axes().stream()
                        .mapToLong(axis -> axis.dilation() - 1L)
                        .toArray());
        long paddings = array(
                arena, convolution.axes().stream().mapToLong(Axis::padding).toArray());
        long forward = description(
                "dnnl_convolution_forward_primitive_desc_create",
                dnn.engine(),
                FORWARD_TRAINING,
                DIRECT,
                x,
                w,
                0,
                y,
                strides,
                gaps,
                paddings,
                paddings,
                attributes);
        return switch (convolution.pass()) {
            case FORWARD -> forward;
            case DATA ->
                description(
                        "dnnl_convolution_backward_data_primitive_desc_create",
                        dnn.engine(),
                        DIRECT,
                        x,
                        w,
                        y,
                        strides,
                        gaps,
                        paddings,
                        paddings,
                        forward,
                        attributes);
            case FILTER ->
                description(
                        "dnnl_convolution_backward_weights_primitive_desc_create",
                        dnn.engine(),
                        DIRECT,
                        x,
                        free(arena, filter, filter.type()),
                        0,
                        y,
                        strides,
                        gaps,
                        paddings,
                        paddings,
                        forward,
                        attributes);
        };
    }

    /** oneDNN gives the groups a dimension of their own. */
    private static Layout grouped(Convolution convolution) {
        Layout w = convolution.w();
        long groups = convolution.groups();
        if (groups == 1) {
            return w;
        }
        long[] sizes = new long[w.rank() + 1];
        long[] strides = new long[sizes.length];
        Arrays.setAll(sizes, d -> d == 0 ? groups : d == 1 ? w.size(0) / groups : w.size(d - 1));
        Arrays.setAll(strides, d -> d == 0 ? sizes[1] * w.stride(0) : w.stride(d - 1));
        return new Layout(w.type(), sizes, strides);
    }

    private Step reorder(Argument from, Argument to) {
        long description = description(
                "dnnl_reorder_primitive_desc_create",
                from.description,
                dnn.engine(),
                to.description,
                dnn.engine(),
                attributes);
        return step(description, List.of(from.as(SOURCE), to.as(DESTINATION)));
    }

    private Step step(long description, List<Argument> arguments) {
        List<Argument> all = new ArrayList<>(arguments);
        all.add(inScratch(
                SCRATCHPAD, dnn.query("dnnl_primitive_desc_query_md", description, QUERY_ARGUMENT, SCRATCHPAD)));
        return new Step(objects.create("dnnl_primitive_destroy", "dnnl_primitive_create", description), all);
    }

    private Argument inScratch(int number, long description) {
        Argument argument = new Argument(number, description, SCRATCH, scratchBytes);
        scratchBytes += Math.ceilDiv(dnn.query("dnnl_memory_desc_get_size", description), ALIGNMENT) * ALIGNMENT;
        return argument;
    }

    private long description(String constructor, long... arguments) {
        return objects.create("dnnl_primitive_desc_destroy", constructor, arguments);
    }

    private long strided(Arena arena, Layout layout) {
        return objects.create(
                "dnnl_memory_desc_destroy",
                "dnnl_memory_desc_create_with_strides",
                layout.rank(),
                array(arena, layout.sizes()),
                code(layout.type()),
                array(arena, layout.strides()));
    }

    /** Leaves the layout to oneDNN. */
    private long free(Arena arena, Layout layout, DataType type) {
        return objects.create(
                "dnnl_memory_desc_destroy",
                "dnnl_memory_desc_create_with_tag",
                layout.rank(),
                array(arena, layout.sizes()),
                code(type),
                ANY_FORMAT);
    }

    private static int code(DataType type) {
        return type == DataType.BF16 ? BF16 : F32;
    }

    private static long array(Arena arena, long[] values) {
        return arena.allocateFrom(ValueLayout.JAVA_LONG, Arrays.copyOf(values, MOST_DIMENSIONS))
                .address();
    }

    void run(long x, long w, long y) {
        try (Arena arena = Arena.ofConfined();
                OneDnn.Scope temporary = dnn.new Scope()) {
            long[] buffers = {x, w, y, ThreadScratch.take(scratchBytes, ALIGNMENT, arena)};
            long stream = temporary.create("dnnl_stream_destroy", "dnnl_stream_create", dnn.engine(), IN_ORDER);
            for (Step step : steps) {
                // Each is a dnnl_exec_arg_t: an int, and a pointer.
                long[] list = new long[2 * step.arguments.size()];
                for (int i = 0; i < step.arguments.size(); i++) {
                    Argument argument = step.arguments.get(i);
                    list[2 * i] = argument.number;
                    list[2 * i + 1] = temporary.create(
                            "dnnl_memory_destroy",
                            "dnnl_memory_create",
                            argument.description,
                            dnn.engine(),
                            buffers[argument.buffer] + argument.offset);
                }
                dnn.call(
                        "dnnl_primitive_execute",
                        step.primitive,
                        stream,
                        step.arguments.size(),
                        arena.allocateFrom(ValueLayout.JAVA_LONG, list).address());
            }
        }
    }

    @Override
    public void close() {
        objects.close();
    }
}
