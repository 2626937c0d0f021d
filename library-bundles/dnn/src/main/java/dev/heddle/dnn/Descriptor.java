package dev.heddle.dnn;

import dev.heddle.api.library.LibraryCall;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A descriptor of the classic API. It holds an immutable value, which calls hand on to their work. */
abstract class Descriptor<T> {
    private volatile @Nullable T value;

    static void create(LibraryCall call, Supplier<? extends Descriptor<?>> kind, long descriptor) {
        Arguments.putLong(Arguments.pointer(descriptor), call.publish(kind.get()));
    }

    static void destroy(LibraryCall call, long descriptor) {
        if (descriptor != 0) {
            call.withdraw(find(call, descriptor, Descriptor.class));
        }
    }

    /** For a parameter that may be null in some calls. */
    static <D> D find(LibraryCall call, long handle, Class<D> kind) {
        D descriptor = call.find(handle, kind);
        if (descriptor == null) {
            throw Checks.badParameter("a descriptor is null, destroyed or of another kind");
        }
        return descriptor;
    }

    final T value() {
        T current = value;
        if (current == null) {
            throw Checks.badParameter("a descriptor has not been set");
        }
        return current;
    }

    final void set(@Nullable T newValue) {
        value = newValue;
    }

    final boolean isSet() {
        return value != null;
    }
}
