package dev.heddle.tests.live;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.Launch;
import dev.heddle.api.backend.Queue;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Program;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/**
 * The activator that {@link Variants} adds to a bundle. It runs the bundle's own, but has the services add the
 * manifest's mark to one of the numbers in {@code live/marks.c}, or to the row that {@code live/transform.c} transforms.
 */
public final class Marking implements BundleActivator {
    private static final int FRONTEND = 111_000;
    private static final int GENERATOR = 222_000;
    private static final int BACKEND = 333_000;
    private static final int BACKEND_OFFSET = 8;
    private static final long ROW_BYTES = 32;

    private BundleActivator original;
    private int mark;

    @Override
    public void start(BundleContext context) throws Exception {
        mark = Integer.parseInt(context.getBundle().getHeaders().get("Mark"));
        if (mark == Variants.THROWS) {
            throw new IllegalStateException("this variant is broken");
        }
        if (mark == Variants.HANGS) {
            Thread.sleep(Duration.ofHours(1));
        }
        if (mark == Variants.LEAKS) {
            Thread.ofPlatform().daemon().start(() -> new Semaphore(0).acquireUninterruptibly());
        }
        String name = context.getBundle().getHeaders().get("Original-Activator");
        original = context.getBundle()
                .loadClass(name)
                .asSubclass(BundleActivator.class)
                .getConstructor()
                .newInstance();
        original.start((BundleContext) wrap(BundleContext.class, context));
    }

    @Override
    public void stop(BundleContext context) throws Exception {
        original.stop(context);
    }

    private Object wrap(Class<?> type, Object target) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("equals")) {
                return System.identityHashCode(proxy) == System.identityHashCode(arguments[0]);
            }
            try {
                return after(method, method.invoke(target, before(method, arguments)));
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        return Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, handler);
    }

    private Object[] before(Method method, Object[] arguments) {
        switch (method.getDeclaringClass().getSimpleName() + "." + method.getName()) {
            case "BundleContext.registerService" -> arguments[1] = wrap((Class<?>) arguments[0], arguments[1]);
            case "Frontend.load" -> arguments[0] = marked((MemorySegment) arguments[0]);
            case "CodeGenerator.compile" -> ((List<?>) arguments[0]).forEach(program -> mark((Program) program));
            case "Queue.launch" -> arguments[1] = marked((Launch) arguments[1]);
            case "FftProvider.enqueue" -> arguments[2] = (Long) arguments[2] + mark * ROW_BYTES;
            case "DeviceBackend.devices" -> {
                if (mark == Variants.HAS_NO_DEVICE) {
                    throw new HeddleException(Status.NO_DEVICE, "this variant has no device");
                }
            }
            default -> {}
        }
        return arguments;
    }

    private Object after(Method method, Object result) {
        return switch (method.getName()) {
            case "devices" ->
                ((List<?>) result)
                        .stream().map(device -> wrap(Device.class, device)).toList();
            case "newQueue" -> wrap(Queue.class, result);
            default -> result;
        };
    }

    private MemorySegment marked(MemorySegment image) {
        String ptx = new String(image.toArray(ValueLayout.JAVA_BYTE), StandardCharsets.UTF_8);
        return MemorySegment.ofArray(ptx.replace(Integer.toString(FRONTEND), Integer.toString(FRONTEND + mark))
                .getBytes(StandardCharsets.UTF_8));
    }

    /** The kernel's PTX is the same as before, so only the build's id keeps the cache from answering. */
    private void mark(Program program) {
        program.kernel()
                .instructions()
                .forEach(instruction -> instruction.mapOperands(
                        value -> value.equals(Constant.b32(GENERATOR)) ? Constant.b32(GENERATOR + mark) : value));
    }

    private Launch marked(Launch launch) {
        ByteBuffer arguments = ByteBuffer.wrap(launch.arguments().clone()).order(ByteOrder.LITTLE_ENDIAN);
        if (arguments.getInt(BACKEND_OFFSET) == BACKEND) {
            arguments.putInt(BACKEND_OFFSET, BACKEND + mark);
        }
        return new Launch(
                launch.grid(), launch.block(), launch.dynamicSharedBytes(), arguments.array(), launch.cooperative());
    }
}
