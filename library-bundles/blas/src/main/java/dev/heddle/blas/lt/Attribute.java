package dev.heddle.blas.lt;

import static dev.heddle.blas.lt.Descriptor.ALGORITHM;
import static dev.heddle.blas.lt.Descriptor.LAYOUT;
import static dev.heddle.blas.lt.Descriptor.PREFERENCE;
import static dev.heddle.blas.lt.Descriptor.PRODUCT;
import static dev.heddle.blas.lt.Descriptor.TRANSFORM;

import dev.heddle.api.os.NativeMemory;
import dev.heddle.blas.Result;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Each descriptor's attributes, with their numbers, sizes and initial values. They lie in the structure in this order,
 * which starts with the arguments of its creation. A product's newest come last, since older headers make it too small
 * for them.
 */
@SuppressWarnings("EnumOrdinal") // The order of the constants is the layout.
enum Attribute {
    TYPE(LAYOUT, 0, 4, 0),
    ROWS(LAYOUT, 2, 8, 0),
    COLUMNS(LAYOUT, 3, 8, 0),
    LEADING_DIMENSION(LAYOUT, 4, 8, 0),
    ORDER(LAYOUT, 1, 4, 0),
    BATCH_COUNT(LAYOUT, 5, 4, 1),
    BATCH_STRIDE(LAYOUT, 6, 8, 0),
    PLANE_OFFSET(LAYOUT, 7, 8, 0),
    BATCH_MODE(LAYOUT, 8, 4, 0),

    COMPUTE_TYPE(PRODUCT, 0, 4, 0),
    SCALE_TYPE(PRODUCT, 1, 4, 0),
    POINTER_MODE(PRODUCT, 2, 4, 0),
    OPERATION_ON_A(PRODUCT, 3, 4, 0),
    OPERATION_ON_B(PRODUCT, 4, 4, 0),
    OPERATION_ON_C(PRODUCT, 5, 4, 0),
    FILL_MODE(PRODUCT, 6, 4, 2),
    EPILOGUE(PRODUCT, 7, 4, 1),
    BIAS(PRODUCT, 8, 8, 0),
    BIAS_STRIDE(PRODUCT, 10, 8, 0),
    AUXILIARY(PRODUCT, 11, 8, 0),
    AUXILIARY_LEADING_DIMENSION(PRODUCT, 12, 8, 0),
    AUXILIARY_STRIDE(PRODUCT, 13, 8, 0),
    ALPHA_STRIDE(PRODUCT, 14, 8, 0),
    SM_COUNT_TARGET(PRODUCT, 15, 4, 0),
    A_SCALE(PRODUCT, 17, 8, 0),
    B_SCALE(PRODUCT, 18, 8, 0),
    C_SCALE(PRODUCT, 19, 8, 0),
    D_SCALE(PRODUCT, 20, 8, 0),
    D_MAXIMUM(PRODUCT, 21, 8, 0),
    AUXILIARY_TYPE(PRODUCT, 22, 4, -1),
    AUXILIARY_SCALE(PRODUCT, 23, 8, 0),
    AUXILIARY_MAXIMUM(PRODUCT, 24, 8, 0),
    FAST_ACCUMULATION(PRODUCT, 25, 1, 0),
    BIAS_TYPE(PRODUCT, 26, 4, -1),
    A_SCALE_MODE(PRODUCT, 31, 4, 0),
    B_SCALE_MODE(PRODUCT, 32, 4, 0),
    C_SCALE_MODE(PRODUCT, 33, 4, 0),
    D_SCALE_MODE(PRODUCT, 34, 4, 0),
    AUXILIARY_SCALE_MODE(PRODUCT, 35, 4, 0),
    D_OUT_SCALE(PRODUCT, 36, 8, 0),
    D_OUT_SCALE_MODE(PRODUCT, 37, 4, 0),
    EMULATION(PRODUCT, 38, 8, 0),

    SEARCH_MODE(PREFERENCE, 0, 4, 0),
    MOST_WORKSPACE(PREFERENCE, 1, 8, 0),
    REDUCTION_SCHEMES(PREFERENCE, 3, 4, 7),
    A_ALIGNMENT(PREFERENCE, 5, 4, 256),
    B_ALIGNMENT(PREFERENCE, 6, 4, 256),
    C_ALIGNMENT(PREFERENCE, 7, 4, 256),
    D_ALIGNMENT(PREFERENCE, 8, 4, 256),
    MOST_WAVES(PREFERENCE, 9, 4, 0),
    IMPLEMENTATIONS(PREFERENCE, 12, 8, -1),

    TRANSFORM_SCALE_TYPE(TRANSFORM, 0, 4, 0),
    TRANSFORM_POINTER_MODE(TRANSFORM, 1, 4, 0),
    TRANSFORM_A(TRANSFORM, 2, 4, 0),
    TRANSFORM_B(TRANSFORM, 3, 4, 0),

    ALGORITHM_ID(ALGORITHM, 0, 4, 0),
    TILE(ALGORITHM, 1, 4, 0),
    SPLIT_K(ALGORITHM, 2, 4, 1),
    REDUCTION_SCHEME(ALGORITHM, 3, 4, 0),
    SWIZZLING(ALGORITHM, 4, 4, 0),
    CUSTOM_OPTION(ALGORITHM, 5, 4, 0),
    STAGES(ALGORITHM, 6, 4, 0),
    INNER_SHAPE(ALGORITHM, 7, 2, 0),
    CLUSTER_SHAPE(ALGORITHM, 8, 2, 0);

    private static final Map<Descriptor, List<Attribute>> BY_KIND = new EnumMap<>(Descriptor.class);
    private static final int[] OFFSETS = new int[values().length];

    static {
        for (Attribute attribute : values()) {
            List<Attribute> earlier = BY_KIND.computeIfAbsent(attribute.kind, _ -> new ArrayList<>());
            OFFSETS[attribute.ordinal()] =
                    earlier.isEmpty() ? Integer.BYTES : earlier.getLast().end();
            earlier.add(attribute);
        }
    }

    private final Descriptor kind;
    private final int code;
    private final int bytes;
    private final long initial;

    Attribute(Descriptor kind, int code, int bytes, long initial) {
        this.kind = kind;
        this.code = code;
        this.bytes = bytes;
        this.initial = initial;
    }

    static List<Attribute> of(Descriptor kind) {
        return Objects.requireNonNull(BY_KIND.get(kind));
    }

    static Attribute find(Descriptor kind, long descriptor, int code) {
        for (Attribute attribute : of(kind)) {
            if (attribute.code == code && attribute.isIn(descriptor)) {
                return attribute;
            }
        }
        throw Result.INVALID_VALUE.failure();
    }

    int bytes() {
        return bytes;
    }

    long initial() {
        return initial;
    }

    boolean isIn(long descriptor) {
        Result.INVALID_VALUE.unless(descriptor != 0);
        return end() <= NativeMemory.getInt(descriptor);
    }

    MemorySegment in(long descriptor) {
        return NativeMemory.at(descriptor + OFFSETS[ordinal()], bytes);
    }

    /** For those of four or eight bytes. */
    long get(long descriptor) {
        long address = descriptor + OFFSETS[ordinal()];
        return !isIn(descriptor)
                ? initial
                : bytes == Long.BYTES ? NativeMemory.getLong(address) : NativeMemory.getInt(address);
    }

    void put(long descriptor, long value) {
        switch (bytes) {
            case Long.BYTES -> NativeMemory.putLong(descriptor + OFFSETS[ordinal()], value);
            case Integer.BYTES -> NativeMemory.putInt(descriptor + OFFSETS[ordinal()], (int) value);
            // All that are smaller start as 0.
            default -> in(descriptor).fill((byte) 0);
        }
    }

    private int end() {
        return OFFSETS[ordinal()] + bytes;
    }
}
