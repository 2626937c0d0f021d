package dev.heddle.blas.lt;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.blas.Handle;
import dev.heddle.blas.Result;
import dev.heddle.blas.Types;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;

/** The search for an algorithm. One is on offer, which stands for whatever the provider finds best. */
public final class Algorithms {
    /** Of a {@code cublasLtMatmulHeuristicResult_t}, which starts with the algorithm. */
    private static final int RESULT_BYTES = 96;

    private static final int STATE = 72;
    private static final int WAVES = 76;
    private static final AtomicLong CACHE_CAPACITY = new AtomicLong(8192);

    private Algorithms() {}

    public static void suggest(
            LibraryCall call,
            Handle handle,
            long product,
            long a,
            long b,
            long c,
            long d,
            long preference,
            int wanted,
            long results,
            long count) {
        Result.INVALID_VALUE.unless(preference != 0 && wanted > 0 && results != 0 && count != 0);
        NativeMemory.putInt(count, 0);
        check(call, handle, product, a, b, c, d, results, results);
        Descriptor.initialise(call, Descriptor.ALGORITHM, results, Descriptor.ALGORITHM.bytes());
        for (long i = 1; i < wanted; i++) {
            NativeMemory.putInt(results + i * RESULT_BYTES + STATE, Result.NOT_INITIALIZED.code());
        }
        NativeMemory.putInt(count, 1);
    }

    public static void check(
            LibraryCall call,
            Handle handle,
            long product,
            long a,
            long b,
            long c,
            long d,
            long algorithm,
            long result) {
        Result.INVALID_VALUE.unless(algorithm != 0 && result != 0);
        var _ = new Product(product, a, b, c, d);
        int algorithmBytes = Descriptor.ALGORITHM.bytes();
        NativeMemory.at(result + algorithmBytes, RESULT_BYTES - algorithmBytes).fill((byte) 0);
        NativeMemory.putFloat(result + WAVES, 1);
    }

    public static void list(
            LibraryCall call,
            Handle handle,
            int compute,
            int scale,
            int a,
            int b,
            int c,
            int d,
            int wanted,
            long ids,
            long count) {
        Result.INVALID_VALUE.unless(wanted > 0 && ids != 0 && count != 0);
        checkTypes(compute, scale, a, b, c, d);
        NativeMemory.putInt(ids, 0);
        NativeMemory.putInt(count, 1);
    }

    public static void initialise(
            LibraryCall call,
            Handle handle,
            int compute,
            int scale,
            int a,
            int b,
            int c,
            int d,
            int id,
            long algorithm) {
        checkTypes(compute, scale, a, b, c, d);
        Result.NOT_SUPPORTED.unless(id == 0);
        Descriptor.initialise(call, Descriptor.ALGORITHM, algorithm, Descriptor.ALGORITHM.bytes());
    }

    private static void checkTypes(int compute, int scale, int a, int b, int c, int d) {
        DataType computed = Types.ofProduct(compute, Types.of(a), Types.of(b), Types.of(d));
        Result.NOT_SUPPORTED.unless(c == d && scale == computed.code());
    }

    public static void capability(LibraryCall call, long algorithm, int attribute, long out, long bytes, long written) {
        Result.INVALID_VALUE.unless(algorithm != 0);
        int[] value = switch (attribute) {
            // Splitting, reduction schemes, swizzling, triangles, options, tiled orders, negative steps, emulation.
            case 0, 1, 2, 5, 7, 10, 14, 22 -> new int[] {0};
            // Strided batches, a D apart from C, the operands' least alignments, batches by pointer.
            case 3, 4, 16, 17, 18, 19, 21 -> new int[] {1};
            // The lists of tiles and of stages.
            case 6, 13 -> new int[0];
            // The pointer modes: host and device.
            case 11 -> new int[] {3};
            case 12 -> new int[] {1 | Product.RELU | Product.BIAS | Product.GELU};
            // The kind of arithmetic, in 64 bits: fused multiply-adds.
            case 15 -> new int[] {1, 0};
            default -> throw Result.INVALID_VALUE.failure();
        };
        Descriptor.give(MemorySegment.ofArray(value), out, value.length == 0 ? 0 : bytes, written);
    }

    public static void setCacheCapacity(LibraryCall call, long capacity) {
        CACHE_CAPACITY.set(capacity);
    }

    public static void getCacheCapacity(LibraryCall call, long out) {
        Result.INVALID_VALUE.unless(out != 0);
        NativeMemory.putLong(out, CACHE_CAPACITY.get());
    }
}
