package dev.heddle.nccl.rocm;

import dev.heddle.api.Host;
import dev.heddle.api.library.LibraryException;
import dev.heddle.api.library.nccl.CollectiveProvider;
import dev.heddle.api.library.nccl.Element;
import dev.heddle.api.library.nccl.Operation;
import dev.heddle.api.library.nccl.Reduction.BuiltIn;
import dev.heddle.api.library.nccl.Reduction.ScaledSum;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.rocm.RocmBinding;
import dev.heddle.rocm.RocmLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Locale;
import java.util.function.Supplier;

/** RCCL has NCCL's functions, so each call has its counterpart. */
final class RcclProvider implements CollectiveProvider {
    private final Host host;
    private final Supplier<RocmBinding> binding;

    RcclProvider(Host host) {
        this.host = host;
        binding = RocmBinding.onDemand(host, RocmLibrary.RCCL, RcclProvider.class, "rccl.binding");
    }

    @Override
    public byte[] newId() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment id = arena.allocate(ID_BYTES);
            call("ncclGetUniqueId", id.address());
            return id.toArray(ValueLayout.JAVA_BYTE);
        }
    }

    @Override
    public void startGroup() {
        call("ncclGroupStart");
    }

    @Override
    public void endGroup() {
        call("ncclGroupEnd");
    }

    @Override
    public void join(MemorySegment result, int size, byte[] id, int rank) {
        MemoryLayout byValue = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(ID_BYTES, ValueLayout.JAVA_BYTE));
        MethodHandle initRank = Linker.nativeLinker()
                .downcallHandle(
                        MemorySegment.ofAddress(rccl().address("ncclCommInitRank")),
                        FunctionDescriptor.of(
                                ValueLayout.JAVA_INT,
                                ValueLayout.ADDRESS,
                                ValueLayout.JAVA_INT,
                                byValue,
                                ValueLayout.JAVA_INT));
        int status;
        try {
            status = (int) initRank.invokeExact(result, size, MemorySegment.ofArray(id), rank);
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
        check("ncclCommInitRank", status);
    }

    @Override
    public void split(MemorySegment result, long parent, int colour, int key) {
        call("ncclCommSplit", parent, colour, key, result.address(), 0);
    }

    @Override
    public int size(long communicator) {
        return query("ncclCommCount", communicator);
    }

    @Override
    public int rank(long communicator) {
        return query("ncclCommUserRank", communicator);
    }

    @Override
    public int asyncError(long communicator) {
        return query("ncclCommGetAsyncError", communicator);
    }

    @Override
    public void finish(long communicator) {
        call("ncclCommFinalize", communicator);
    }

    @Override
    public void destroy(long communicator) {
        call("ncclCommDestroy", communicator);
    }

    @Override
    public void abort(long communicator) {
        call("ncclCommAbort", communicator);
    }

    @Override
    public void enqueue(long communicator, Operation operation, long stream) {
        switch (operation.reduction()) {
            case null -> enqueue(communicator, operation, 0, stream);
            case BuiltIn builtIn -> enqueue(communicator, operation, code(builtIn), stream);
            case ScaledSum sum -> {
                int made = create(sum, communicator);
                try {
                    enqueue(communicator, operation, made, stream);
                } finally {
                    call("ncclRedOpDestroy", made, communicator);
                }
            }
        }
    }

    private void enqueue(long comm, Operation operation, long reduction, long stream) {
        long from = operation.from();
        long to = operation.to();
        long count = operation.count();
        long type = code(operation.element());
        int peer = operation.peer();
        switch (operation.kind()) {
            case ALL_REDUCE -> call("ncclAllReduce", from, to, count, type, reduction, comm, stream);
            case REDUCE -> call("ncclReduce", from, to, count, type, reduction, peer, comm, stream);
            case REDUCE_SCATTER -> call("ncclReduceScatter", from, to, count, type, reduction, comm, stream);
            case BROADCAST -> call("ncclBroadcast", from, to, count, type, peer, comm, stream);
            case ALL_GATHER -> call("ncclAllGather", from, to, count, type, comm, stream);
            case SEND -> call("ncclSend", from, count, type, peer, comm, stream);
            case RECEIVE -> call("ncclRecv", to, count, type, peer, comm, stream);
        }
    }

    private int create(ScaledSum sum, long communicator) {
        try (Arena arena = Arena.ofConfined()) {
            long made = arena.allocate(ValueLayout.JAVA_INT).address();
            long factor = sum.onDevice()
                    ? sum.factor()
                    : arena.allocateFrom(ValueLayout.JAVA_LONG, sum.factor()).address();
            long residence = rccl().constant(sum.onDevice() ? "ncclScalarDevice" : "ncclScalarHostImmediate");
            call("ncclRedOpCreatePreMulSum", made, factor, code(sum.element()), residence, communicator);
            return NativeMemory.getInt(made);
        }
    }

    private long code(BuiltIn reduction) {
        return rccl().constant(
                        switch (reduction) {
                            case SUM -> "ncclSum";
                            case PRODUCT -> "ncclProd";
                            case MAXIMUM -> "ncclMax";
                            case MINIMUM -> "ncclMin";
                            case AVERAGE -> "ncclAvg";
                        });
    }

    /** {@code UINT8} is {@code ncclUint8}. */
    private long code(Element element) {
        String name = element.name();
        return rccl().constant("nccl" + name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT));
    }

    private int query(String function, long communicator) {
        try (Arena arena = Arena.ofConfined()) {
            long answer = arena.allocate(ValueLayout.JAVA_INT).address();
            call(function, communicator, answer);
            return NativeMemory.getInt(answer);
        }
    }

    private void call(String function, long... arguments) {
        check(function, rccl().function(function).call(arguments));
    }

    private void check(String function, int status) {
        if (status != rccl().constant("ncclSuccess")) {
            String reason = NativeMemory.getString(new NativeFunction(rccl().address("ncclGetLastError")).call(0));
            host.report("RCCL's " + function + " gave status " + status + ": " + reason);
            throw new LibraryException(function, status);
        }
    }

    private RocmBinding rccl() {
        return binding.get();
    }
}
