package dev.heddle.dnn.graph;

import dev.heddle.dnn.Arguments;
import dev.heddle.dnn.Checks;
import java.util.HashMap;
import java.util.Map;

/** The addresses of a graph's tensors, by their identifiers. */
record VariantPack(Map<Long, Long> addresses) {
    static VariantPack of(Description description) {
        long[] identifiers = description.array(Attribute.IDENTIFIERS);
        long[] pointers = description.array(Attribute.ADDRESSES);
        Checks.require(identifiers.length == pointers.length, "a variant pack needs as many pointers as identifiers");
        Map<Long, Long> addresses = new HashMap<>();
        for (int i = 0; i < identifiers.length; i++) {
            addresses.put(identifiers[i], pointers[i]);
        }
        return new VariantPack(addresses);
    }

    long address(GraphTensor tensor) {
        Checks.require(addresses.containsKey(tensor.identifier()), "the variant pack lacks a tensor");
        return Arguments.pointer(addresses.getOrDefault(tensor.identifier(), 0L));
    }
}
