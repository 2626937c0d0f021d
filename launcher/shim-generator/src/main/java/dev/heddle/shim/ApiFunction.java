package dev.heddle.shim;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * One ABI of a function.
 *
 * @param index its number in the calls from the shim to the provider
 * @param since the first version at which a lookup by name finds this ABI
 * @param perThread its twin for which the null stream is the calling thread's own
 */
record ApiFunction(
        int index,
        boolean exported,
        String symbol,
        OptionalInt since,
        Optional<Variant> perThread,
        Implementation implementation,
        List<Parameter> parameters) {
    record Variant(String symbol, int since) {}

    record Parameter(String type, String name, Passing passing) {}

    sealed interface Implementation {}

    record Missing() implements Implementation {}

    /** Written by hand in the shim. */
    record InShim() implements Implementation {}

    /** A static method, whose class is named relative to the API's package. */
    record InJava(String className, String method) implements Implementation {}

    /** The name that programs write, which all ABIs of the function share. */
    String name() {
        return nameOf(symbol);
    }

    static String nameOf(String symbol) {
        return symbol.replaceFirst("_v\\d+$", "");
    }
}
