package dev.heddle.api.os;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Objects;

/**
 * A C function whose parameters and result are all integers or pointers. Cast the result to {@code int} where the
 * function returns one.
 *
 * <p>Linking a downcall handle takes milliseconds, so all such functions share three. The C calling convention lets a
 * caller pass more arguments than the callee reads.
 */
public final class NativeFunction {
    private static final int IN_REGISTERS = 6;
    private static final int WIDE = 16;
    private static final int MOST = 32;
    private static final MethodHandle SHORT = link(IN_REGISTERS);

    private static final class Wide {
        static final MethodHandle HANDLE = link(WIDE);
    }

    /** For libraries alone, so its cost is no part of a start. */
    private static final class Widest {
        static final MethodHandle HANDLE = link(MOST).asSpreader(long[].class, MOST);
    }

    private final MemorySegment address;

    public NativeFunction(long address) {
        this.address = MemorySegment.ofAddress(address);
    }

    /** Needs no arrays, which would cost a short {@code memcpy} several times its own time. */
    public long call(long first, long second, long third) {
        try {
            return (long) SHORT.invokeExact(address, first, second, third, 0L, 0L, 0L);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
    }

    public long call(long... arguments) {
        try {
            if (arguments.length > WIDE) {
                Objects.checkIndex(arguments.length - 1, MOST);
                return (long) Widest.HANDLE.invokeExact(address, Arrays.copyOf(arguments, MOST));
            }
            if (arguments.length > IN_REGISTERS) {
                return callWide(Arrays.copyOf(arguments, WIDE));
            }
            long[] a = Arrays.copyOf(arguments, IN_REGISTERS);
            return (long) SHORT.invokeExact(address, a[0], a[1], a[2], a[3], a[4], a[5]);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
    }

    private long callWide(long[] a) throws Throwable {
        return (long) Wide.HANDLE.invokeExact(
                address, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13], a[14],
                a[15]);
    }

    private static MethodHandle link(int parameters) {
        ValueLayout[] layouts = new ValueLayout[parameters];
        Arrays.fill(layouts, ValueLayout.JAVA_LONG);
        return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(ValueLayout.JAVA_LONG, layouts));
    }
}
