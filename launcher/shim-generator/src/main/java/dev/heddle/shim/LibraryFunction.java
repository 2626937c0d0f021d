package dev.heddle.shim;

import java.util.List;
import java.util.Optional;

/**
 * A function that a library's bundle implements.
 *
 * @param index its number in the calls from the shim to the bundle
 * @param value how its result is returned, unless that is a status
 * @param method the static method, with its class's whole name
 * @param constants the Java expressions that its family passes before the C arguments
 */
record LibraryFunction(
        int index,
        String symbol,
        Optional<Passing> value,
        String method,
        List<String> constants,
        List<Parameter> parameters) {
    /** @param type as C spells it */
    record Parameter(String type, String name, Passing passing, Optional<Handle> handle) {}

    /** The class that a handle stands for, and the result for one that does not. */
    record Handle(String className, String result) {}
}
