package dev.heddle.driver.module;

import dev.heddle.api.library.PtxKernel;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.context.Context;
import java.lang.foreign.Arena;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The kernels that Heddle's libraries bring. Their modules are loaded as a program's are, and stay. Thread-safe. */
public final class OwnKernels {
    private final Driver driver;
    private final Map<String, Library> byText = new ConcurrentHashMap<>();

    public OwnKernels(Driver driver) {
        this.driver = driver;
    }

    public DeviceFunction function(Context context, PtxKernel kernel) {
        return byText.computeIfAbsent(kernel.module(), this::load)
                .kernel(kernel.name())
                .in(context);
    }

    private Library load(String text) {
        try (Arena arena = Arena.ofConfined()) {
            Library library = new Library(
                    driver,
                    ImageSource.inMemory(driver, arena.allocateFrom(text).address(), false));
            // One without a handle would end with its first context.
            driver.handles().add(library);
            return library;
        }
    }
}
