package dev.heddle.launcher;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import dev.heddle.api.dispatch.ApiProvider;
import dev.heddle.launcher.control.ControlServer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one upcall through which libheddle.so reaches every {@link ApiProvider}. */
final class Dispatcher {
    /** The providers' names, in the order of {@code enum heddle_api}. */
    private static final List<String> APIS = List.of("cuda");

    /** Stands in for an API when the program exits. */
    private static final int FLUSH = -1;

    /** Likewise, before any exit handler runs. */
    private static final int EXIT_CALLED = -2;

    private final AtomicReferenceArray<@Nullable ApiProvider> providers = new AtomicReferenceArray<>(APIS.size());

    /** Set before the upcall's address is given out. */
    private @Nullable FelixHost host;

    private Dispatcher() {}

    /** Called by libheddle.so. Returns the upcall's address, or 0 after reporting why there is none. */
    static long start(String home) {
        return new Dispatcher().open(home);
    }

    /** The same in a Java program's JVM, which Heddle must not keep alive and which ends before the process does. */
    static long join(String home) {
        Dispatcher dispatcher = new Dispatcher();
        long address = Background.onDaemon(() -> dispatcher.open(home));
        if (address != 0) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> dispatcher.call(FLUSH, 0, 0)));
        }
        return address;
    }

    private long open(String home) {
        Background.run(Container::prepare);
        Supplier<Long> upcall = Background.compute(this::link);
        try {
            host = FelixHost.start(Path.of(home), System.getenv());
            if (host.setting("HEDDLE_CONTROL").isPresent()
                    || host.setting("HEDDLE_WATCH").isPresent()) {
                acceptChanges(host);
            }
            HeadStart.forCuda(host);
            return upcall.get();
        } catch (HeddleException e) {
            FelixHost.printReport(e.getMessage());
            return 0;
        }
    }

    private static void acceptChanges(FelixHost host) {
        host.setting("HEDDLE_WATCH").ifPresent(folders -> Watcher.start(host.changes(), folders));
        ControlServer.start(host, System.getenv());
    }

    private long link() {
        FunctionDescriptor descriptor = FunctionDescriptor.of(
                ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_LONG);
        try {
            MethodHandle call = MethodHandles.lookup().bind(this, "call", descriptor.toMethodType());
            return Linker.nativeLinker()
                    .upcallStub(call, descriptor, Arena.global())
                    .address();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the dispatcher cannot find its own method", e);
        }
    }

    /** Throws nothing, because an exception that leaves an upcall ends the process. */
    int call(int api, int function, long frame) {
        try {
            switch (api) {
                case FLUSH -> flush();
                case EXIT_CALLED -> {
                    for (ApiProvider provider : startedProviders()) {
                        provider.noteExitCalled();
                    }
                }
                default -> {
                    return provider(api).call(function, frame);
                }
            }
            return 0;
        } catch (Throwable failure) {
            return explain(failure).code();
        }
    }

    private ApiProvider provider(int api) {
        ApiProvider provider = providers.get(api);
        if (provider == null) {
            provider = Objects.requireNonNull(host).service(ApiProvider.class, APIS.get(api));
            providers.set(api, provider);
        }
        return provider;
    }

    private List<ApiProvider> startedProviders() {
        List<ApiProvider> started = new ArrayList<>();
        for (int api = 0; api < providers.length(); api++) {
            ApiProvider provider = providers.get(api);
            if (provider != null) {
                started.add(provider);
            }
        }
        return started;
    }

    private void flush() throws IOException {
        for (ApiProvider provider : startedProviders()) {
            provider.flush();
        }
        Objects.requireNonNull(host).noteExit();
        Training.endIfRunning(host);
    }

    private Status explain(Throwable failure) {
        try {
            if (failure instanceof HeddleException expected) {
                FelixHost.printReport(expected.getMessage());
                return expected.status();
            }
            if (failure instanceof OutOfMemoryError) {
                FelixHost.printReport(failure + "; a larger heap may help, as in HEDDLE_JAVA_OPTIONS=-Xmx16g");
                return Status.OUT_OF_MEMORY;
            }
            FelixHost.printReport("internal error");
            failure.printStackTrace();
            return Status.UNKNOWN;
        } catch (VirtualMachineError noRoomToReport) {
            return Status.OUT_OF_MEMORY;
        }
    }
}
