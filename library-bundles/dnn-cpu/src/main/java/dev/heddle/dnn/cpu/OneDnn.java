package dev.heddle.dnn.cpu;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeLibrary;
import dev.heddle.api.os.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** oneDNN's C API, on its CPU engine. */
final class OneDnn {
    private static final int CPU_ENGINE = 1;
    private static final int OUT_OF_MEMORY = 1;

    private final NativeLibrary library;
    private final Map<String, NativeFunction> functions = new ConcurrentHashMap<>();
    private final long engine;

    OneDnn(Host host) {
        library = host.platform()
                .load(host.home().resolve("native").resolve("libdnnl.so.3").toString());
        engine = alone(() -> create("dnnl_engine_create", CPU_ENGINE, 0));
    }

    long engine() {
        return engine;
    }

    /** Calls a function that returns no status. */
    long query(String name, long... arguments) {
        return functions.computeIfAbsent(name, library::function).call(arguments);
    }

    void call(String name, long... arguments) {
        int status = (int) query(name, arguments);
        if (status != 0) {
            throw new HeddleException(
                    status == OUT_OF_MEMORY ? Status.OUT_OF_MEMORY : Status.NOT_SUPPORTED,
                    "cuDNN: " + name + " gave " + NativeMemory.getString(query("dnnl_status2str", status)));
        }
    }

    /** Calls a function whose first parameter receives a new object. */
    long create(String name, long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            long result = arena.allocate(ValueLayout.JAVA_LONG).address();
            long[] all = new long[arguments.length + 1];
            all[0] = result;
            System.arraycopy(arguments, 0, all, 1, arguments.length);
            call(name, all);
            return NativeMemory.getLong(result);
        }
    }

    /**
     * Keeps oneDNN to the calling thread, both when it plans and when it computes. OpenMP's own threads would go on
     * spinning after each convolution, on the processors that the next kernel needs. The program may share the OpenMP
     * runtime, so the thread gets its setting back.
     */
    <T> T alone(Supplier<T> action) {
        long threads = query("omp_get_max_threads");
        query("omp_set_num_threads", 1);
        try {
            return action.get();
        } finally {
            query("omp_set_num_threads", threads);
        }
    }

    /** Objects that are destroyed together. */
    final class Scope implements AutoCloseable {
        private record Owned(String destructor, long handle) {}

        private final Deque<Owned> objects = new ArrayDeque<>();

        long create(String destructor, String constructor, long... arguments) {
            long handle = OneDnn.this.create(constructor, arguments);
            objects.push(new Owned(destructor, handle));
            return handle;
        }

        @Override
        public void close() {
            while (!objects.isEmpty()) {
                Owned object = objects.pop();
                query(object.destructor, object.handle);
            }
        }
    }
}
