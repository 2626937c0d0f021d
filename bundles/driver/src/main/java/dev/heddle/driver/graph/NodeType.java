package dev.heddle.driver.graph;

import static dev.heddle.driver.call.Checks.require;

import dev.heddle.driver.call.Checks;
import dev.heddle.driver.launch.KernelLaunch;
import dev.heddle.driver.library.LibraryWork;
import dev.heddle.driver.memory.Copy;
import dev.heddle.driver.memory.Fill;
import dev.heddle.driver.stream.CudaEvent;
import dev.heddle.driver.stream.HostCall;
import dev.heddle.driver.stream.MemoryOperations;
import dev.heddle.driver.stream.Operation;
import dev.heddle.driver.stream.Stream;
import java.util.Arrays;

/** {@code CUgraphNodeType}, as far as Heddle has such nodes. */
enum NodeType {
    KERNEL(0, KernelLaunch.class),
    COPY(1, Copy.class),
    FILL(2, Fill.class),
    HOST(3, HostCall.class),
    CHILD(4, ChildGraph.class),
    EMPTY(5, Nothing.class),
    EVENT_WAIT(6, CudaEvent.Wait.class),
    EVENT_RECORD(7, CudaEvent.Recording.class),
    ALLOCATE(10, GraphMemory.Allocate.class),
    FREE(11, GraphMemory.Free.class),
    MEMORY_OPERATIONS(12, MemoryOperations.class);

    private static final int CONDITIONAL = 13;

    /** The work of an empty node. */
    record Nothing() implements Operation {
        @Override
        public void enqueue(Stream stream) {}
    }

    private final int number;
    private final Class<? extends Operation> operation;

    NodeType(int number, Class<? extends Operation> operation) {
        this.number = number;
        this.operation = operation;
    }

    int number() {
        return number;
    }

    static NodeType numbered(int number) {
        require(number >= 0 && number <= CONDITIONAL);
        return Arrays.stream(values())
                .filter(type -> type.number == number)
                .findFirst()
                .orElseThrow(() -> Checks.unsupported("a conditional node or a node for an external semaphore"));
    }

    static NodeType of(Operation operation) {
        if (operation instanceof LibraryWork) {
            return KERNEL;
        }
        for (NodeType type : values()) {
            if (type.operation.isInstance(operation)) {
                return type;
            }
        }
        throw new IllegalArgumentException("a graph cannot hold " + operation);
    }
}
