package dev.heddle.dnn.graph;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.dnn.Arguments;
import dev.heddle.dnn.Checks;
import dev.heddle.dnn.DnnHandle;
import java.util.Arrays;
import java.util.List;

/** The calls of the graph API. */
public final class GraphCalls {
    private static final int MOST_ELEMENTS = 1 << 16;

    private GraphCalls() {}

    public static void create(LibraryCall call, int kind, long descriptor) {
        Arguments.putLong(Arguments.pointer(descriptor), call.publish(new BackendDescriptor(Kind.of(kind))));
    }

    public static void destroy(LibraryCall call, long descriptor) {
        if (descriptor != 0) {
            call.withdraw(find(call, descriptor));
        }
    }

    public static void finish(LibraryCall call, BackendDescriptor descriptor) {
        descriptor.description = Finalizer.finish(descriptor.description);
    }

    public static void set(
            LibraryCall call, BackendDescriptor descriptor, int name, int type, long count, long elements) {
        Description description = descriptor.description;
        Checks.require(!description.isFinished(), "the descriptor has been finalized");
        Attribute attribute = Attribute.of(name, description.kind(), type);
        Checks.require(count >= 0 && count <= MOST_ELEMENTS, "the number of elements is out of range");
        long[] values = new long[(int) count];
        Arrays.setAll(values, i -> attribute.type.read(type, Arguments.pointer(elements), i));
        descriptor.description = attribute.type == ValueType.DESCRIPTOR
                ? description.with(
                        attribute,
                        Arrays.stream(values)
                                .mapToObj(handle -> find(call, handle).finished())
                                .toList())
                : description.with(attribute, values);
    }

    /** Descriptors are copied into those that the program has created. Without room for any, it gets the number on offer. */
    public static void get(
            LibraryCall call,
            BackendDescriptor descriptor,
            int name,
            int type,
            long requested,
            long count,
            long elements) {
        Description description = descriptor.finished();
        Attribute attribute = Attribute.of(name, description.kind(), type);
        List<Description> parts = description.parts().getOrDefault(attribute, List.of());
        long[] numbers = description.array(attribute);
        int available = parts.size() + numbers.length;
        int given = elements == 0 ? 0 : Math.clamp(requested, 0, available);
        for (int i = 0; i < given; i++) {
            if (attribute.type == ValueType.DESCRIPTOR) {
                BackendDescriptor target = find(call, attribute.type.read(type, elements, i));
                Checks.require(target.description.kind() == parts.get(i).kind(), "a descriptor is of the wrong kind");
                target.description = parts.get(i);
            } else {
                attribute.type.write(type, elements, i, numbers[i]);
            }
        }
        if (count != 0) {
            Arguments.putLong(count, given == 0 ? available : given);
        }
    }

    public static void execute(LibraryCall call, DnnHandle handle, BackendDescriptor plan, BackendDescriptor pack) {
        Checks.require(plan.description.kind() == Kind.PLAN, "a descriptor is of the wrong kind");
        Finalizer.Engine engine = plan.finished().as(Finalizer.Engine.class);
        handle.submit(call, engine.graph().bind(pack.finished().as(VariantPack.class), engine.repeatable()));
    }

    private static BackendDescriptor find(LibraryCall call, long handle) {
        BackendDescriptor descriptor = call.find(handle, BackendDescriptor.class);
        if (descriptor == null) {
            throw Checks.badParameter("a descriptor is null or destroyed");
        }
        return descriptor;
    }
}
