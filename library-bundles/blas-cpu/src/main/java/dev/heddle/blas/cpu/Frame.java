package dev.heddle.blas.cpu;

import dev.heddle.api.library.blas.Immediate;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** The arguments of a Fortran routine, which takes all of them by address. A thread has one frame in use at a time. */
final class Frame {
    private static final int MOST_ARGUMENTS = 16;
    private static final int SLOT_BYTES = 48;
    private static final ThreadLocal<MemorySegment> SLOTS =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(MOST_ARGUMENTS * SLOT_BYTES, 16));

    /** Linked at the first use, since that takes milliseconds. */
    private static final class RealResult {
        static final MethodHandle HANDLE = Linker.nativeLinker()
                .downcallHandle(FunctionDescriptor.of(
                        ValueLayout.JAVA_DOUBLE,
                        ValueLayout.JAVA_LONG,
                        ValueLayout.JAVA_LONG,
                        ValueLayout.JAVA_LONG,
                        ValueLayout.JAVA_LONG,
                        ValueLayout.JAVA_LONG));
    }

    private final long slots = SLOTS.get().address();
    private final long[] words = new long[MOST_ARGUMENTS];
    private int count;

    /** Fortran also expects each letter's length behind the other arguments, and reads none. */
    Frame letter(char value) {
        return integer(value);
    }

    Frame integer(long value) {
        NativeMemory.putInt(slot(), (int) value);
        return address(slot());
    }

    Frame scalar(Immediate value) {
        value.write(slot());
        return address(slot());
    }

    Frame address(long value) {
        words[count++] = value;
        return this;
    }

    int size() {
        return count;
    }

    long get(int index) {
        return words[index];
    }

    void replace(int index, long address) {
        words[index] = address;
    }

    long call(long function) {
        return new NativeFunction(function).call(words);
    }

    /** Calls a function of up to five arguments, and gives the bits of the register that a float or double returns in. */
    long callForReal(long function) {
        try {
            return Double.doubleToRawLongBits((double) RealResult.HANDLE.invokeExact(
                    MemorySegment.ofAddress(function), words[0], words[1], words[2], words[3], words[4]));
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
    }

    private long slot() {
        return slots + (long) count * SLOT_BYTES;
    }
}
