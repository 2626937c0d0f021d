package dev.heddle.kernels;

/** Elementary functions of floats and doubles. */
public final class Functions {
    private static final double LN_2 = 0.6931471805599453;
    /** The leading bits of ln 2, so few that their product with an exponent is exact, and the rest. */
    private static final double LN_2_HIGH = 0.693145751953125;

    private static final double LN_2_LOW = 1.4286068203094173e-6;
    /** Below this size the series converges within the terms that are taken. */
    private static final double SERIES_RANGE = 0.35;
    /** Beyond this, tanh is 1 to the last bit of a double. */
    private static final double TANH_RANGE = 20;

    private Functions() {}

    /** For doubles, results that would be subnormal are 0. */
    public static Register exp(Register x) {
        if (x.type() == RegisterType.F32) {
            return x.times(1 / LN_2).unary("ex2.approx");
        }
        Register exponent =
                x.times(1 / LN_2).plus(0.5).floor().max(x.like(-1023)).min(x.like(1024));
        Register rest = x.minus(exponent.times(LN_2_HIGH)).minus(exponent.times(LN_2_LOW));
        Register power =
                exponent.to(RegisterType.S64).plus(1023).times(1L << 52).reinterpreted(RegisterType.F64);
        Register result = series(rest).plus(1).times(power);
        return x.lessThan(x.like(-1022 * LN_2)).choose(x.like(0), result);
    }

    public static Register expMinusOne(Register x) {
        return x.abs().lessThan(x.like(SERIES_RANGE)).choose(series(x), exp(x).plus(-1));
    }

    /** The Taylor series of {@code exp(x) - 1}. */
    private static Register series(Register x) {
        Register sum = x.like(1);
        for (int term = x.type() == RegisterType.F32 ? 7 : 13; term > 1; term--) {
            sum = sum.times(x).times(1.0 / term).plus(1);
        }
        return sum.times(x);
    }

    /** A double must be positive, and within the range of floats. */
    public static Register log(Register x) {
        Register result = x.to(RegisterType.F32).unary("lg2.approx").times(LN_2).to(x.type());
        for (int newtonSteps = x.type() == RegisterType.F64 ? 2 : 0; newtonSteps > 0; newtonSteps--) {
            result = result.plus(x.times(exp(result.negated())).plus(-1));
        }
        return result;
    }

    public static Register sigmoid(Register x) {
        return x.like(1).over(exp(x.negated()).plus(1));
    }

    public static Register tanh(Register x) {
        Register grown = expMinusOne(x.times(2));
        return x.atLeast(x.like(TANH_RANGE)).choose(x.like(1), grown.over(grown.plus(2)));
    }

    /** The larger one, or NaN if either is. */
    public static Register maxOrNan(Register a, Register b) {
        return a.isNan().or(a.atLeast(b)).choose(a, b);
    }

    /** The smaller one, or NaN if either is. */
    public static Register minOrNan(Register a, Register b) {
        return a.isNan().or(b.atLeast(a)).choose(a, b);
    }
}
