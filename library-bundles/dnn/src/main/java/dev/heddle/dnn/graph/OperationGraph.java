package dev.heddle.dnn.graph;

import dev.heddle.api.library.Work;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.dnn.Checks;
import dev.heddle.kernels.Tensor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A checked graph.
 *
 * @param operations each after those that make its inputs
 */
record OperationGraph(List<Operation> operations) {
    static OperationGraph of(Description description) {
        List<Operation> waiting = new ArrayList<>();
        description
                .parts()
                .getOrDefault(Attribute.OPERATIONS, List.of())
                .forEach(part -> waiting.add(part.as(Operation.class)));
        Checks.require(!waiting.isEmpty(), "a graph has no operations");
        List<Operation> ordered = new ArrayList<>();
        while (!waiting.isEmpty()) {
            Operation next = waiting.stream()
                    .filter(candidate -> waiting.stream().noneMatch(other -> feeds(other, candidate)))
                    .findFirst()
                    .orElseThrow(() -> Checks.badParameter("a graph has a cycle"));
            for (GraphTensor input : next.inputs()) {
                Checks.require(
                        !input.virtual()
                                || ordered.stream()
                                        .anyMatch(earlier -> earlier.output().equals(input)),
                        "no operation makes a virtual tensor");
            }
            waiting.remove(next);
            ordered.add(next);
        }
        return new OperationGraph(List.copyOf(ordered));
    }

    private static boolean feeds(Operation source, Operation target) {
        return !source.equals(target)
                && target.inputs().stream()
                        .anyMatch(input -> input.identifier() == source.output().identifier());
    }

    /** Reads the tensors that are passed by value now. */
    Work bind(VariantPack pack, boolean repeatable) {
        Map<Long, Long> addresses = new HashMap<>();
        Map<Long, MemorySegment> values = new HashMap<>();
        for (Operation operation : operations) {
            for (GraphTensor tensor : Stream.concat(operation.inputs().stream(), Stream.of(operation.output()))
                    .toList()) {
                if (tensor.byValue()) {
                    values.put(
                            tensor.identifier(),
                            MemorySegment.ofArray(NativeMemory.at(
                                            pack.address(tensor),
                                            tensor.layout().bytes())
                                    .toArray(ValueLayout.JAVA_BYTE)));
                } else if (!tensor.virtual()) {
                    addresses.put(tensor.identifier(), pack.address(tensor));
                }
            }
        }
        return queue -> {
            Map<Long, Long> placed = new HashMap<>(addresses);
            values.forEach((identifier, value) -> placed.put(identifier, queue.upload(value)));
            Function<GraphTensor, Tensor> memory = tensor -> new Tensor(
                    tensor.layout(),
                    placed.computeIfAbsent(
                            tensor.identifier(),
                            _ -> queue.scratch(tensor.layout().bytes())));
            operations.forEach(operation -> operation.run(queue, memory, repeatable));
        };
    }
}
