package dev.heddle.ir.analysis;

import dev.heddle.api.ir.Type;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A value that is, in each run of consecutive lanes, one unknown base plus a known offset per lane.
 *
 * <p>Uniform values have one run and equal offsets. The row index of a 16×16 block times a pitch has two runs.
 *
 * <p>A value that <em>drifts</em> is only expected to be so. Its lanes may differ from the expectation by multiples of
 * the deviations of a few source values, such as an extension that may wrap or a join of diverged lanes. Code can
 * check each source once, where it is defined, and stay exact where the check fails.
 */
public final class Affine implements Shape {
    /** With shorter runs, vector code is cheaper than scalar code for each run. */
    private static final int SHORTEST_RUN = 8;

    /** The alignment of a base that is 0. */
    static final int ZERO = 64;

    static final Affine UNIFORM = flat(LANES, 0);

    private final int run;
    private final long[] offsets;
    private final int alignment;
    private final boolean drifts;
    private final int flatRun;

    /**
     * Creates a shape whose bases all have {@code alignment} trailing zeros, with offsets that are sign-extended from
     * the value's width.
     */
    Affine(int run, int alignment, boolean drifts, IntToLongFunction offset) {
        this.alignment = drifts ? 0 : Math.min(alignment, ZERO);
        this.run = this.alignment == ZERO ? LANES : run;
        this.drifts = drifts;
        long[] lanes = new long[LANES];
        Arrays.setAll(lanes, offset);
        offsets = lanes;
        flatRun = drifts ? 0 : longestRun(this.run, lane -> lanes[lane]);
    }

    static Affine flat(int run, int alignment) {
        return new Affine(run, alignment, false, _ -> 0);
    }

    static Affine known(IntToLongFunction lanes) {
        return new Affine(LANES, ZERO, false, lanes);
    }

    /** The longest run, up to a limit, within each of which a function of the lane is constant; or 0. */
    static int longestRun(int limit, IntToLongFunction function) {
        int run = limit;
        long previous = function.applyAsLong(0);
        for (int lane = 1; lane < LANES && run >= SHORTEST_RUN; lane++) {
            long value = function.applyAsLong(lane);
            if (value != previous) {
                run = Math.min(run, Integer.lowestOneBit(lane));
            }
            previous = value;
        }
        return run < SHORTEST_RUN ? 0 : run;
    }

    /** The number of lanes that share a base: 32, 16 or 8. */
    public int run() {
        return run;
    }

    public long offset(int lane) {
        return offsets[lane];
    }

    /** A lane's distance from the first lane of its run, modulo the value's width. */
    public long distance(int lane) {
        return offsets[lane] - offsets[lane & -run];
    }

    public boolean drifts() {
        return drifts;
    }

    /** Whether the whole warp is one base plus a multiple of the lane. */
    public boolean isLinear() {
        return run == LANES
                && !drifts
                && IntStream.range(0, LANES).allMatch(lane -> distance(lane) == lane * distance(1));
    }

    /** Whether the offsets are the values themselves. */
    public boolean isKnown() {
        return alignment == ZERO;
    }

    /** The longest run within which all lanes are equal, or 0. */
    public int flatRun() {
        return flatRun;
    }

    /** The longest run within which a 32-bit value rises by one from lane to lane and cannot wrap around, or 0. */
    public int countingRun() {
        int low = Math.min(alignment, Integer.SIZE - 1);
        int sameHighBits = longestRun(run, lane -> offsets[lane] >> low);
        return drifts ? 0 : longestRun(sameHighBits, lane -> offsets[lane] - lane);
    }

    int alignment() {
        return alignment;
    }

    /** The trailing zeros that every lane has. */
    int trailingZeros() {
        long all = 0;
        for (long offset : offsets) {
            all |= offset;
        }
        return Math.min(alignment, Long.numberOfTrailingZeros(all));
    }

    /** The same as an expectation, which is worth having only where neighbouring lanes differ. */
    Shape expected() {
        return longestRun(run, this::offset) == 0 ? new Affine(run, 0, true, this::offset) : VARYING;
    }

    /** A value that is expected to be the same in most of a run's lanes, such as the quotient of an index. */
    static Affine nearlyFlat(int run) {
        return new Affine(run, 0, true, _ -> 0);
    }

    /** Whether the lanes of each run are equal, but for drift. */
    boolean isNearlyFlat() {
        return longestRun(run, this::offset) == run;
    }

    /** A shape that holds for both, and that keeps this one's offsets. */
    Shape meet(Affine other, Type type, int longest) {
        IntToLongFunction difference = lane -> type.signed(other.offsets[lane] - offsets[lane]);
        int common = longestRun(Math.min(longest, Math.min(run, other.run)), difference);
        if (common == 0) {
            return VARYING;
        }
        int aligned = Math.min(alignment, other.alignment);
        for (int lane = 0; lane < LANES; lane += common) {
            aligned = Math.min(aligned, Long.numberOfTrailingZeros(difference.applyAsLong(lane)));
        }
        return new Affine(common, aligned, drifts || other.drifts, this::offset);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Affine that
                && run == that.run
                && alignment == that.alignment
                && drifts == that.drifts
                && Arrays.equals(offsets, that.offsets);
    }

    @Override
    public int hashCode() {
        return Objects.hash(run, alignment, drifts, Arrays.hashCode(offsets));
    }

    @Override
    public String toString() {
        return "runs of " + run + (drifts ? " drifting from " : " at ") + Arrays.toString(offsets);
    }
}
