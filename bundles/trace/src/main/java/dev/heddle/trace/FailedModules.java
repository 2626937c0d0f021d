package dev.heddle.trace;

import dev.heddle.api.HeddleException;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.frontend.Frontend;
import dev.heddle.api.frontend.Kernel;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Saves the PTX of the modules on which something fails, by standing between the driver and the frontend. Thread-safe. */
final class FailedModules {
    /** Passes calls on to a frontend, to one of its modules or to one of their kernels. */
    private final class Watcher implements InvocationHandler {
        private final Frontend frontend;
        private final Object target;

        /** What the module or kernel was loaded from. Empty for the frontend. */
        private final List<MemorySegment> images;

        /** The same kernel must come back as the same object. */
        private final Map<Kernel, Kernel> kernels = new ConcurrentHashMap<>();

        Watcher(Frontend frontend, Object target, List<MemorySegment> images) {
            this.frontend = frontend;
            this.target = target;
            this.images = images;
        }

        <T> T as(Class<T> type) {
            return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this));
        }

        @Override
        @SuppressWarnings("ReferenceEquality") // As Object.equals.
        public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given) throws Throwable {
            List<?> arguments = given == null ? List.of() : Arrays.asList(given);
            if (method.getName().equals("equals")) {
                return proxy == arguments.getFirst();
            }
            try {
                return watched(method.invoke(target, given), arguments);
            } catch (InvocationTargetException e) {
                save(frontend, images.isEmpty() ? imagesAmong(arguments) : images);
                throw Objects.requireNonNull(e.getCause());
            }
        }

        private @Nullable Object watched(@Nullable Object result, List<?> arguments) {
            if (result instanceof CodeModule module) {
                // The program may free an image that it has not promised to preserve.
                List<MemorySegment> kept = imagesAmong(arguments).stream()
                        .map(image -> arguments.contains(true) ? image : copy(image))
                        .toList();
                return new Watcher(frontend, module, kept).as(CodeModule.class);
            }
            if (result instanceof Optional<?> found && found.orElse(null) instanceof Kernel kernel) {
                return Optional.of(
                        kernels.computeIfAbsent(kernel, _ -> new Watcher(frontend, kernel, images).as(Kernel.class)));
            }
            return result;
        }
    }

    private final Path folder;
    private final Consumer<String> remarks;
    private final Set<Path> saved = ConcurrentHashMap.newKeySet();

    FailedModules(Path folder, Consumer<String> remarks) {
        this.folder = folder;
        this.remarks = remarks;
    }

    Frontend watched(Frontend frontend) {
        return new Watcher(frontend, frontend, List.of()).as(Frontend.class);
    }

    void save(Kernel kernel) {
        if (Proxy.isProxyClass(kernel.getClass()) && Proxy.getInvocationHandler(kernel) instanceof Watcher watcher) {
            save(watcher.frontend, watcher.images);
        }
    }

    private void save(Frontend frontend, List<MemorySegment> images) {
        for (MemorySegment image : images) {
            try {
                frontend.texts(image).forEach(text -> write(text, ".ptx"));
            } catch (HeddleException noPtx) {
                write(image.toArray(ValueLayout.JAVA_BYTE), ".bin");
            }
        }
    }

    /** A file is named for its contents, so a module that fails many times is saved once. */
    private void write(byte[] bytes, String suffix) {
        Path file = folder.resolve(UUID.nameUUIDFromBytes(bytes) + suffix);
        if (!saved.add(file)) {
            return;
        }
        try {
            Files.createDirectories(folder);
            Files.write(file, bytes);
            remarks.accept("the module is saved as " + file);
        } catch (IOException e) {
            remarks.accept("cannot save the module: " + e);
        }
    }

    private static List<MemorySegment> imagesAmong(List<?> arguments) {
        return arguments.stream()
                .flatMap(argument -> argument instanceof List<?> list ? list.stream() : Stream.of(argument))
                .filter(MemorySegment.class::isInstance)
                .map(MemorySegment.class::cast)
                .toList();
    }

    private static MemorySegment copy(MemorySegment image) {
        return Arena.ofAuto().allocate(image.byteSize(), Long.BYTES).copyFrom(image);
    }
}
