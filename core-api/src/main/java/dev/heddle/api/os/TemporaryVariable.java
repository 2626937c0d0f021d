package dev.heddle.api.os;

import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** A change to the process's environment that lasts until {@link #close}, for a runtime that reads it as it starts. */
public final class TemporaryVariable implements AutoCloseable {
    private final Platform platform;
    private final String name;
    private final @Nullable String original;
    private boolean changed;

    private TemporaryVariable(Platform platform, String name) {
        this.platform = platform;
        this.name = name;
        try (Arena arena = Arena.ofConfined()) {
            long text = call("getenv", arena.allocateFrom(name).address());
            original = text == 0 ? null : NativeMemory.getString(text);
        }
    }

    /**
     * Both vendors' runtimes obey {@code CUDA_VISIBLE_DEVICES}. Heddle's driver does too, by its own numbering, so the
     * runtime must not see the variable, or it would be applied twice.
     */
    public static TemporaryVariable allDevicesVisible(Platform platform) {
        TemporaryVariable variable = new TemporaryVariable(platform, "CUDA_VISIBLE_DEVICES");
        if (variable.original != null) {
            variable.set(null);
        }
        return variable;
    }

    /** Gives a variable a value, unless the user has. */
    public static TemporaryVariable byDefault(Platform platform, String name, String value) {
        TemporaryVariable variable = new TemporaryVariable(platform, name);
        if (variable.original == null) {
            variable.set(value);
        }
        return variable;
    }

    /** Gives a variable a value, whatever the user has. */
    public static TemporaryVariable forced(Platform platform, String name, String value) {
        TemporaryVariable variable = new TemporaryVariable(platform, name);
        variable.set(value);
        return variable;
    }

    @Override
    public void close() {
        if (changed) {
            set(original);
        }
    }

    private void set(@Nullable String value) {
        changed = true;
        try (Arena arena = Arena.ofConfined()) {
            long key = arena.allocateFrom(name).address();
            if (value == null) {
                call("unsetenv", key);
            } else {
                call("setenv", key, arena.allocateFrom(value).address(), 1);
            }
        }
    }

    private long call(String function, long... arguments) {
        return new NativeFunction(platform.cFunction(function)).call(arguments);
    }
}
