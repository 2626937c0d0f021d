package dev.heddle.driver.graph;

import static dev.heddle.api.os.NativeMemory.getInt;
import static dev.heddle.api.os.NativeMemory.getLong;
import static dev.heddle.driver.call.Checks.require;
import static dev.heddle.driver.call.Out.putInt;
import static dev.heddle.driver.call.Out.putLong;

import dev.heddle.api.backend.Launch;
import dev.heddle.api.frontend.Signature;
import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.In;
import dev.heddle.driver.call.Out;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.launch.Arguments;
import dev.heddle.driver.launch.KernelLaunch;
import dev.heddle.driver.library.LibraryWork;
import dev.heddle.driver.module.DeviceFunction;
import dev.heddle.driver.stream.LaunchAttributes;
import dev.heddle.driver.stream.Operation;
import java.util.List;

/** Reads and writes a {@code CUDA_KERNEL_NODE_PARAMS}, and has the calls on a kernel node's attributes. */
public final class KernelNodes {
    private static final int GRID = 8;
    private static final int BLOCK = 20;
    private static final int SHARED_BYTES = 32;
    private static final int PARAMETERS = 40;
    private static final int EXTRA = 48;
    private static final int KERNEL = 56;
    private static final int CONTEXT = 64;

    private KernelNodes() {}

    /** The first form of the structure ends before the kernel and the context. */
    static KernelLaunch readFirstForm(Caller caller, long structure) {
        require(structure != 0 && getLong(structure) != 0);
        return read(DeviceFunction.of(caller, getLong(structure)), structure);
    }

    static KernelLaunch read(Caller caller, long structure) {
        require(structure != 0);
        long handle = getLong(structure) != 0 ? getLong(structure) : getLong(structure + KERNEL);
        require(handle != 0);
        DeviceFunction function = caller.handles().find(handle, DeviceFunction.class);
        if (function == null) {
            Context context = caller.contextOrCurrent(getLong(structure + CONTEXT));
            context.check();
            function = DeviceFunction.in(context, handle);
        }
        return read(function, structure);
    }

    private static KernelLaunch read(DeviceFunction function, long structure) {
        byte[] arguments = Arguments.read(function, getLong(structure + PARAMETERS), getLong(structure + EXTRA));
        return new KernelLaunch(
                function,
                new Launch(
                        In.dim3(structure + GRID),
                        In.dim3(structure + BLOCK),
                        getInt(structure + SHARED_BYTES),
                        arguments,
                        false));
    }

    /** New parameters leave a node as cooperative as it was. */
    static Operation inheriting(Operation old, Operation replacement) {
        return old instanceof KernelLaunch before && replacement instanceof KernelLaunch after
                ? after.withCooperation(before.launch().cooperative())
                : keepingLibraryWork(old, replacement);
    }

    /** A program that writes back what it has read from a library's node leaves that as it was. */
    static Operation keepingLibraryWork(Operation old, Operation replacement) {
        return old instanceof LibraryWork work
                        && replacement instanceof KernelLaunch launch
                        && launch.function().equals(work.asKernel().function())
                ? old
                : replacement;
    }

    public static void cuGraphKernelNodeGetParamsV1(Caller caller, long handle, long structure) {
        Node node = Node.of(caller, handle);
        KernelLaunch kernel = node.operation(KernelLaunch.class);
        Launch launch = kernel.launch();
        putLong(structure, kernel.function().handle());
        for (int axis = 0; axis < 3; axis++) {
            putInt(structure + GRID + 4L * axis, launch.grid().along(axis));
            putInt(structure + BLOCK + 4L * axis, launch.block().along(axis));
        }
        putInt(structure + SHARED_BYTES, launch.dynamicSharedBytes());
        putLong(structure + PARAMETERS, lendParameters(node, kernel));
        putLong(structure + EXTRA, 0);
    }

    public static void cuGraphKernelNodeGetParams(Caller caller, long handle, long structure) {
        cuGraphKernelNodeGetParamsV1(caller, handle, structure);
        DeviceFunction function =
                Node.of(caller, handle).operation(KernelLaunch.class).function();
        putLong(structure + KERNEL, function.kernelHandle());
        putLong(structure + CONTEXT, function.context().handle());
    }

    /** Copies the arguments to native memory, and returns the array of pointers to them that follows the copy. */
    private static long lendParameters(Node node, KernelLaunch kernel) {
        List<Signature.Parameter> parameters = kernel.function().signature().parameters();
        byte[] arguments = kernel.launch().arguments();
        long copy = node.scratch(arguments.length + (long) Long.BYTES * parameters.size());
        Out.putBytes(copy, arguments);
        long pointers = copy + arguments.length;
        for (int i = 0; i < parameters.size(); i++) {
            putLong(pointers + (long) Long.BYTES * i, copy + parameters.get(i).offset());
        }
        return pointers;
    }

    public static void cuGraphKernelNodeGetAttribute(Caller caller, long handle, int attribute, long value) {
        Node node = Node.of(caller, handle);
        KernelLaunch kernel = node.operation(KernelLaunch.class);
        if (attribute == LaunchAttributes.COOPERATIVE) {
            putInt(value, kernel.launch().cooperative() ? 1 : 0);
        } else {
            node.attributes().get(attribute, value);
        }
    }

    public static void cuGraphKernelNodeSetAttribute(Caller caller, long handle, int attribute, long value) {
        Node node = Node.of(caller, handle);
        KernelLaunch kernel = node.operation(KernelLaunch.class);
        require(value != 0);
        if (attribute == LaunchAttributes.COOPERATIVE) {
            node.setOperation(kernel.withCooperation(getInt(value) != 0));
        } else {
            node.attributes().set(attribute, value);
        }
    }

    public static void cuGraphKernelNodeCopyAttributes(Caller caller, long toHandle, long fromHandle) {
        Node to = Node.of(caller, toHandle);
        Node from = Node.of(caller, fromHandle);
        to.setOperation(inheriting(from.operation(KernelLaunch.class), to.operation(KernelLaunch.class)));
        to.attributes().copyFrom(from.attributes());
    }
}
