package dev.heddle.nccl;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.nccl.Element;
import dev.heddle.api.library.nccl.Operation;
import dev.heddle.api.library.nccl.Operation.Kind;
import dev.heddle.api.library.nccl.Reduction;
import java.util.ArrayList;
import java.util.List;

/** The calls that move data. Each checks its arguments, and adds operations to the thread's group. */
final class Collectives {
    private static final List<Element> ELEMENTS = List.of(Element.values());
    private static final List<Reduction> BUILT_IN = List.of(Reduction.BuiltIn.values());

    /** More than any address space holds. */
    private static final long MOST_ELEMENTS = 1L << 48;

    private Collectives() {}

    static void allReduce(
            LibraryCall call, long from, long to, long count, int type, int op, Communicator comm, long stream) {
        Group.add(call, comm, stream, () -> List.of(reducing(Kind.ALL_REDUCE, from, to, count, type, op, 0, comm)));
    }

    static void reduceScatter(
            LibraryCall call, long from, long to, long count, int type, int op, Communicator comm, long stream) {
        Group.add(call, comm, stream, () -> List.of(reducing(Kind.REDUCE_SCATTER, from, to, count, type, op, 0, comm)));
    }

    static void reduce(
            LibraryCall call,
            long from,
            long to,
            long count,
            int type,
            int op,
            int root,
            Communicator comm,
            long stream) {
        Group.add(call, comm, stream, () -> List.of(reducing(Kind.REDUCE, from, to, count, type, op, root, comm)));
    }

    static void broadcastInPlace(
            LibraryCall call, long buffer, long count, int type, int root, Communicator comm, long stream) {
        broadcast(call, buffer, buffer, count, type, root, comm, stream);
    }

    static void broadcast(
            LibraryCall call, long from, long to, long count, int type, int root, Communicator comm, long stream) {
        Group.add(call, comm, stream, () -> List.of(moving(Kind.BROADCAST, from, to, bytes(count, type), root, comm)));
    }

    static void allGather(LibraryCall call, long from, long to, long count, int type, Communicator comm, long stream) {
        Group.add(call, comm, stream, () -> List.of(moving(Kind.ALL_GATHER, from, to, bytes(count, type), 0, comm)));
    }

    static void send(LibraryCall call, long from, long count, int type, int peer, Communicator comm, long stream) {
        Group.add(call, comm, stream, () -> List.of(transfer(Kind.SEND, from, bytes(count, type), peer, comm)));
    }

    static void receive(LibraryCall call, long to, long count, int type, int peer, Communicator comm, long stream) {
        Group.add(call, comm, stream, () -> List.of(transfer(Kind.RECEIVE, to, bytes(count, type), peer, comm)));
    }

    static void allToAll(LibraryCall call, long from, long to, long count, int type, Communicator comm, long stream) {
        Group.add(call, comm, stream, () -> {
            List<Operation> operations = withEachRank(Kind.SEND, from, bytes(count, type), comm);
            operations.addAll(withEachRank(Kind.RECEIVE, to, bytes(count, type), comm));
            return operations;
        });
    }

    static void gather(
            LibraryCall call, long from, long to, long count, int type, int root, Communicator comm, long stream) {
        Group.add(call, comm, stream, () -> star(Kind.RECEIVE, to, Kind.SEND, from, bytes(count, type), root, comm));
    }

    static void scatter(
            LibraryCall call, long from, long to, long count, int type, int root, Communicator comm, long stream) {
        Group.add(call, comm, stream, () -> star(Kind.SEND, from, Kind.RECEIVE, to, bytes(count, type), root, comm));
    }

    /** The root has a piece of the whole for each rank, itself included. */
    private static List<Operation> star(
            Kind atRoot, long whole, Kind atEach, long piece, long bytes, int root, Communicator comm) {
        List<Operation> operations = comm.rank == root ? withEachRank(atRoot, whole, bytes, comm) : new ArrayList<>();
        operations.add(transfer(atEach, piece, bytes, root, comm));
        return operations;
    }

    private static List<Operation> withEachRank(Kind kind, long whole, long bytes, Communicator comm) {
        List<Operation> operations = new ArrayList<>();
        for (int peer = 0; peer < comm.size; peer++) {
            operations.add(transfer(kind, whole + peer * bytes, bytes, peer, comm));
        }
        return operations;
    }

    private static Operation transfer(Kind kind, long buffer, long bytes, int peer, Communicator comm) {
        return moving(kind, buffer, buffer, bytes, peer, comm);
    }

    private static Operation moving(Kind kind, long from, long to, long bytes, int peer, Communicator comm) {
        return checked(new Operation(kind, from, to, bytes, Element.UINT8, null, peer), comm);
    }

    private static Operation reducing(
            Kind kind, long from, long to, long count, int type, int op, int root, Communicator comm) {
        Element element = element(type);
        Checks.argument(
                element != Element.FLOAT8_E4M3 && element != Element.FLOAT8_E5M2,
                "8-bit floats can be moved, but not reduced");
        return checked(
                new Operation(kind, from, to, checkedCount(count), element, reduction(op, element, comm), root), comm);
    }

    private static Reduction reduction(int code, Element element, Communicator comm) {
        if (code >= 0 && code < BUILT_IN.size()) {
            return BUILT_IN.get(code);
        }
        Reduction.ScaledSum own = comm.reductions.get(code);
        if (own == null || own.element() != element) {
            throw Checks.failure(Result.InvalidArgument, "the communicator has no such reduction for this type");
        }
        return own;
    }

    private static Operation checked(Operation operation, Communicator comm) {
        Checks.argument(operation.peer() >= 0 && operation.peer() < comm.size, "there is no such rank");
        boolean isRoot = operation.peer() == comm.rank;
        if (operation.count() != 0) {
            Checks.argument(
                    operation.from() != 0 || (operation.kind() == Kind.BROADCAST && !isRoot), "the input is null");
            Checks.argument(operation.to() != 0 || (operation.kind() == Kind.REDUCE && !isRoot), "the result is null");
        }
        return operation;
    }

    private static long bytes(long count, int type) {
        return checkedCount(count) * element(type).bytes();
    }

    private static long checkedCount(long count) {
        Checks.argument(count >= 0 && count < MOST_ELEMENTS, "the count is too large");
        return count;
    }

    static Element element(int type) {
        Checks.argument(type >= 0 && type < ELEMENTS.size(), "there is no such data type");
        return ELEMENTS.get(type);
    }
}
