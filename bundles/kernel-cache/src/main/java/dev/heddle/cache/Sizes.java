package dev.heddle.cache;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Status;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as users write them. */
final class Sizes {
    private static final String UNITS = "KMGT";
    private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(?:([KMGT])I?)?B?");

    private Sizes() {}

    /** Bytes, or with one of the units, which are powers of 1024. */
    static long parse(String text) {
        Matcher parts = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new HeddleException(Status.INVALID_VALUE, "'" + text + "' is not a size such as 500M or 20G");
        }
        int power = parts.group(2) == null ? 0 : 1 + UNITS.indexOf(parts.group(2));
        return new BigDecimal(parts.group(1))
                .multiply(BigDecimal.valueOf(1L << (10 * power)))
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
    }
}
