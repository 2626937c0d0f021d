package faulty;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceBackend;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/**
 * The backends {@code faulty-cpu} and {@code faulty-hip}, which pass all calls on but one. The file in {@code FAULT_PLAN}
 * holds that call's number, counted over both backends from the start of a swap, and afterwards its name.
 */
public final class FaultyBackends implements BundleActivator {
    private final Map<Object, Object> devices = new ConcurrentHashMap<>();
    private Path plan;
    private volatile Thread swapping;
    private int countdown;

    @Override
    public void start(BundleContext context) {
        Host host = context.getService(context.getServiceReference(Host.class));
        plan = Path.of(host.setting("FAULT_PLAN").orElseThrow());
        for (String name : List.of("cpu", "hip")) {
            context.registerService(
                    DeviceBackend.class,
                    (DeviceBackend) wrap(host.service(DeviceBackend.class, name)),
                    FrameworkUtil.asDictionary(Map.of(Host.NAME, "faulty-" + name)));
        }
    }

    @Override
    public void stop(BundleContext context) {}

    private Object wrap(Object result) {
        return switch (result) {
            case null -> null;
            case Optional<?> optional -> optional.map(this::wrap);
            case List<?> list -> list.stream().map(this::wrap).toList();
            case Device device -> devices.computeIfAbsent(device, this::proxy);
            default -> proxy(result);
        };
    }

    private Object proxy(Object real) {
        for (Class<?> type = real.getClass(); type != null; type = type.getSuperclass()) {
            for (Class<?> face : type.getInterfaces()) {
                if (face.getPackage().equals(Device.class.getPackage())) {
                    return Proxy.newProxyInstance(face.getClassLoader(), new Class<?>[] {face}, new Forwarder(real));
                }
            }
        }
        return real;
    }

    private final class Forwarder implements InvocationHandler {
        private final Object real;

        Forwarder(Object real) {
            this.real = real;
        }

        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            if (method.getDeclaringClass() != Object.class) {
                count(method);
            }
            for (int i = 0; arguments != null && i < arguments.length; i++) {
                if (arguments[i] instanceof Proxy && Proxy.getInvocationHandler(arguments[i]) instanceof Forwarder other) {
                    arguments[i] = other.real;
                }
            }
            try {
                return wrap(method.invoke(real, arguments));
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
    }

    private void count(Method method) throws IOException {
        if (method.getName().equals("devices")) {
            swapping = Thread.currentThread();
            countdown = Integer.parseInt(Files.readString(plan));
        }
        // Questions about a backend are asked many times, always before a call that counts.
        boolean counts = !List.of("virtualMemory", "granularity", "isHostMemory").contains(method.getName());
        if (Thread.currentThread() == swapping && counts && --countdown == 0) {
            String call = method.getDeclaringClass().getSimpleName() + "." + method.getName();
            int number = Integer.parseInt(Files.readString(plan));
            Files.writeString(plan, call);
            String message = "injected into " + call;
            switch (number % 3) {
                case 0 -> throw new HeddleException(Status.OUT_OF_MEMORY, message);
                case 1 -> throw new IllegalStateException(message);
                default -> throw new NoClassDefFoundError(message);
            }
        }
    }
}
