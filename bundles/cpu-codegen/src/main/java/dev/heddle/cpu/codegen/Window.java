package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Type;
import dev.heddle.ir.analysis.Affine;
import dev.heddle.ir.analysis.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Consecutive lanes whose addresses lie close together at known distances, so that one vector access serves them all.
 *
 * @param lowest the lane with the lowest address, at which the window starts
 * @param places where each lane's first element lies in the window, counted in elements
 * @param elements how many elements each lane accesses
 */
record Window(int first, int lowest, List<Integer> places, int elements) {
    /** A window may be this many times as large as what its lanes access. */
    private static final int MOST_SPARSE = 4;

    /** With so many bytes for each lane, even the sparsest window fits {@link LaneLoop#harmless}. */
    static final int MOST_SPARE_BYTES = LaneLoop.ARRAY_BYTES / (MOST_SPARSE * Shape.LANES);

    private static final int FEWEST_LANES = 4;
    private static final int MOST_SHARING = 8;

    /** Covers the warp with few windows of equal size, or with none if its addresses are too scattered. */
    static List<Window> cover(Instruction access, Affine shape) {
        Type addressType = access.operand(0).type();
        int elementBytes = elementType(access).bytes();
        int elements = access.attribute(Access.class).elements();
        for (int sharing : new int[] {1, MOST_SHARING}) {
            for (int lanes = shape.run(); lanes >= FEWEST_LANES; lanes /= 2) {
                List<Window> windows = new ArrayList<>();
                for (int first = 0; first < Shape.LANES; first += lanes) {
                    of(shape, addressType, first, lanes, elementBytes, elements)
                            .filter(window ->
                                    window.isOnePlace() || window.layers().size() <= sharing)
                            .ifPresent(windows::add);
                }
                if (windows.size() * lanes == Shape.LANES) {
                    return windows;
                }
            }
        }
        return List.of();
    }

    /** The window of a whole warp whose lanes are so many elements apart. */
    static Window evenlySpaced(int step, int elements) {
        return new Window(
                0,
                0,
                IntStream.range(0, Shape.LANES).mapToObj(lane -> lane * step).toList(),
                elements);
    }

    static Type elementType(Instruction access) {
        return access.op() == Op.LOAD ? access.type() : access.operand(1).type();
    }

    private static Optional<Window> of(
            Affine shape, Type addressType, int first, int lanes, int elementBytes, int elements) {
        IntToLongFunction distance = lane -> addressType.signed(shape.offset(lane) - shape.offset(first));
        int lowest = IntStream.range(first, first + lanes)
                .boxed()
                .min(Comparator.comparingLong(distance::applyAsLong))
                .orElseThrow();
        List<Integer> places = new ArrayList<>();
        for (int lane = first; lane < first + lanes; lane++) {
            long bytes = distance.applyAsLong(lane) - distance.applyAsLong(lowest);
            if (bytes < 0
                    || bytes % elementBytes != 0
                    || bytes / elementBytes >= (long) MOST_SPARSE * lanes * elements) {
                return Optional.empty();
            }
            places.add((int) (bytes / elementBytes));
        }
        return Optional.of(new Window(first, lowest, places, elements));
    }

    int lanes() {
        return places.size();
    }

    /** Whether all its lanes have one address. */
    boolean isOnePlace() {
        return Collections.max(places) == 0;
    }

    boolean hasOneElementForEachLane() {
        return length() == lanes() && elements == 1 && isDense();
    }

    /** The length of the vector that holds the window: a power of two, or a multiple of 16. */
    int length() {
        int span = Collections.max(places) + elements;
        return span > 16 ? Math.ceilDiv(span, 16) * 16 : Integer.highestOneBit(2 * span - 1);
    }

    /** Whether every element of that vector is some lane's. */
    boolean isDense() {
        return Arrays.stream(layers().getFirst()).allMatch(user -> user >= 0);
    }

    /**
     * Who accesses each element of the window, as {@code lane * elements + element} with lanes counted from the first,
     * or -1 for nobody. Where several do, each further one is in a further layer.
     */
    List<int[]> layers() {
        List<int[]> layers = new ArrayList<>();
        int[] depth = new int[length()];
        for (int user = 0; user < lanes() * elements; user++) {
            int place = places.get(user / elements) + user % elements;
            if (depth[place] == layers.size()) {
                layers.add(IntStream.range(0, depth.length).map(_ -> -1).toArray());
            }
            layers.get(depth[place]++)[place] = user;
        }
        return layers;
    }
}
