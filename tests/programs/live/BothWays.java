import dev.heddle.embed.Buffer;
import dev.heddle.embed.Heddle;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** Embeds Heddle, and also calls libcuda.so.1, as a native library of the program's would. */
public final class BothWays {
    private static final SymbolLookup CUDA = SymbolLookup.libraryLookup("libcuda.so.1", Arena.global());

    public static void main(String[] arguments) throws Throwable {
        try (Heddle heddle = Heddle.builder().start()) {
            Buffer buffer = heddle.allocate(4);
            buffer.write(new int[] {5});
            System.out.println("embedded: " + buffer.readInts()[0]);
            useNatively();
            System.out.println("embedded: " + buffer.readInts()[0]);
        }
        useNatively();
    }

    private static void useNatively() throws Throwable {
        MemorySegment out = Arena.global().allocate(ValueLayout.JAVA_LONG);
        int result = call("cuInit", 0)
                | call("cuDevicePrimaryCtxRetain", out.address(), 0)
                | call("cuCtxSetCurrent", out.get(ValueLayout.JAVA_LONG, 0))
                | call("cuMemAlloc_v2", out.address(), 4);
        long memory = out.get(ValueLayout.JAVA_LONG, 0);
        result |= call("cuMemsetD32_v2", memory, 7, 1) | call("cuMemcpyDtoH_v2", out.address(), memory, 4);
        System.out.println("native: " + result + " " + out.get(ValueLayout.JAVA_INT, 0));
    }

    private static int call(String function, long... arguments) throws Throwable {
        long[] three = Arrays.copyOf(arguments, 3);
        ValueLayout word = ValueLayout.JAVA_LONG;
        return (int) Linker.nativeLinker()
                .downcallHandle(CUDA.findOrThrow(function), FunctionDescriptor.of(ValueLayout.JAVA_INT, word, word, word))
                .invokeExact(three[0], three[1], three[2]);
    }
}
