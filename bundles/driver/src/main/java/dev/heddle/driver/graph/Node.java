package dev.heddle.driver.graph;

import static dev.heddle.driver.call.Checks.require;

import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.LentMemory;
import dev.heddle.driver.call.Resource;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.library.LibraryWork;
import dev.heddle.driver.stream.LaunchAttributes;
import dev.heddle.driver.stream.Operation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A node of a graph. */
public final class Node extends Resource {
    private final Graph graph;
    private final NodeType type;

    /** Each with the {@code CUgraphEdgeData} of its edge, in the order in which the edges were made. */
    private final Map<Node, Long> dependencies = new LinkedHashMap<>();

    private final Map<Node, Long> dependents = new LinkedHashMap<>();
    private final LaunchAttributes attributes = new LaunchAttributes();
    private final LentMemory lent = new LentMemory();
    private Operation operation;
    private long scratch;
    private long scratchBytes;

    Node(Graph graph, Operation operation) {
        this.graph = graph;
        this.type = NodeType.of(operation);
        this.operation = operation;
    }

    static Node of(Caller caller, long handle) {
        return caller.handles().get(handle, Node.class, Result.INVALID_VALUE);
    }

    Graph graph() {
        return graph;
    }

    NodeType type() {
        return type;
    }

    Operation operation() {
        return operation;
    }

    /** The operation as the program sees it, which must be of this class. */
    <T extends Operation> T operation(Class<T> kind) {
        Operation shown = operation instanceof LibraryWork work ? work.asKernel() : operation;
        require(kind.isInstance(shown));
        return kind.cast(shown);
    }

    void setOperation(Operation replacement) {
        require(NodeType.of(replacement) == type);
        if (operation instanceof ChildGraph child) {
            child.graph().destroy();
        }
        operation = KernelNodes.keepingLibraryWork(operation, replacement);
    }

    Map<Node, Long> dependencies() {
        return dependencies;
    }

    Map<Node, Long> dependents() {
        return dependents;
    }

    LaunchAttributes attributes() {
        return attributes;
    }

    void dependOn(Node earlier, long edgeData) {
        dependencies.put(earlier, edgeData);
        earlier.dependents.put(this, edgeData);
    }

    void stopDependingOn(Node earlier) {
        dependencies.remove(earlier);
        earlier.dependents.remove(this);
    }

    /** Memory for the parameters that the program reads back. It stays where it is, because programs keep the address. */
    long scratch(long bytes) {
        if (scratch == 0 || bytes > scratchBytes) {
            scratch = lent.allocate(bytes);
            scratchBytes = bytes;
        }
        return scratch;
    }

    void release() {
        List.copyOf(dependencies.keySet()).forEach(this::stopDependingOn);
        List.copyOf(dependents.keySet()).forEach(later -> later.stopDependingOn(this));
        lent.release();
        if (operation instanceof ChildGraph child) {
            child.graph().destroy();
        }
    }
}
