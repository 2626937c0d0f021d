package dev.heddle.dnn.graph;

import dev.heddle.dnn.Checks;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The attributes of a descriptor at one time.
 *
 * @param parts the attributes that are descriptors
 * @param meaning once it is finalized, what was made of the attributes
 */
record Description(
        Kind kind,
        Map<Attribute, List<Long>> numbers,
        Map<Attribute, List<Description>> parts,
        Optional<Object> meaning) {
    static Description blank(Kind kind) {
        return new Description(kind, Map.of(), Map.of(), Optional.empty());
    }

    boolean isFinished() {
        return meaning.isPresent();
    }

    Description with(Attribute attribute, long... values) {
        Map<Attribute, List<Long>> changed = new HashMap<>(numbers);
        changed.put(attribute, Arrays.stream(values).boxed().toList());
        return new Description(kind, changed, parts, meaning);
    }

    Description with(Attribute attribute, List<Description> values) {
        Map<Attribute, List<Description>> changed = new HashMap<>(parts);
        changed.put(attribute, List.copyOf(values));
        return new Description(kind, numbers, changed, meaning);
    }

    Description meaning(Object made) {
        return new Description(kind, numbers, parts, Optional.of(made));
    }

    <T> T as(Class<T> type) {
        return meaning.filter(type::isInstance)
                .map(type::cast)
                .orElseThrow(() -> Checks.badParameter("a descriptor is of the wrong kind"));
    }

    long[] array(Attribute attribute) {
        return numbers.getOrDefault(attribute, List.of()).stream()
                .mapToLong(Long::longValue)
                .toArray();
    }

    long number(Attribute attribute) {
        return single(attribute, numbers);
    }

    long number(Attribute attribute, long otherwise) {
        return numbers.containsKey(attribute) ? number(attribute) : otherwise;
    }

    double real(Attribute attribute, double otherwise) {
        return Double.longBitsToDouble(number(attribute, Double.doubleToRawLongBits(otherwise)));
    }

    Description part(Attribute attribute, Kind wanted) {
        Description part = single(attribute, parts);
        Checks.require(part.kind == wanted, "a descriptor is of the wrong kind");
        return part;
    }

    GraphTensor tensor(Attribute attribute) {
        return part(attribute, Kind.TENSOR).as(GraphTensor.class);
    }

    private static <T> T single(Attribute attribute, Map<Attribute, List<T>> attributes) {
        List<T> values = attributes.getOrDefault(attribute, List.of());
        if (values.size() != 1) {
            throw Checks.badParameter("the attribute " + attribute + " needs exactly one value");
        }
        return values.getFirst();
    }
}
