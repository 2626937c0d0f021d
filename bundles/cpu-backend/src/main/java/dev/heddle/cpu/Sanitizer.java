package dev.heddle.cpu;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.backend.LiveMemory;
import dev.heddle.api.backend.LiveMemory.Range;
import dev.heddle.api.codegen.CpuChecks;
import dev.heddle.api.codegen.CpuChecks.Fact;
import dev.heddle.api.codegen.CpuSeat;
import dev.heddle.api.frontend.Kernel;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Space;
import dev.heddle.api.os.NativeFunction;
import dev.heddle.api.os.NativeMemory;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Judges the accesses that checked code cannot vouch for, and reports the bad ones. Thread-safe. */
@SuppressWarnings("EnumOrdinal") // Cached code is keyed by Heddle's build.
final class Sanitizer {
    private static final int EXIT_STATUS = 1;

    /** An allocation further away than this is not named as the likely target. */
    private static final long NEAR_BYTES = 1 << 16;

    private final Host host;
    private final LiveMemory program;

    /** The blocks in which the program holds nothing are the driver's own. */
    private final WatchedHeap heap;

    private final Set<String> reportedKernels = ConcurrentHashMap.newKeySet();

    Sanitizer(Host host, LiveMemory program, WatchedHeap heap) {
        this.heap = heap;
        this.host = host;
        this.program = program;
    }

    WatchedHeap heap() {
        return heap;
    }

    /** Returns if the access that a seat describes is good, having told the kernel its range. */
    void judge(long seat, Kernel kernel) {
        long address = NativeMemory.getLong(seat + CpuChecks.ADDRESS);
        int bytes = fact(seat, Fact.BYTES);
        Space space = Space.values()[fact(seat, Fact.SPACE)];
        if ((address & (bytes - 1)) != 0) {
            throw report(seat, kernel, Status.MISALIGNED_ADDRESS, "is not a multiple of " + bytes);
        }
        if (space != Space.GLOBAL) {
            String owner = space == Space.SHARED ? "block's" : "thread's";
            throw report(
                    seat,
                    kernel,
                    Status.ILLEGAL_ADDRESS,
                    "is outside the %s %d bytes".formatted(owner, fact(seat, Fact.BOUND)));
        }
        Range range = around(address)
                .filter(found -> address + bytes <= found.end())
                .orElseThrow(() -> report(seat, kernel, Status.ILLEGAL_ADDRESS, whereabouts(address)));
        long record = seat + CpuChecks.RANGES + (long) fact(seat, Fact.BOUND) * CpuChecks.RANGE_BYTES;
        NativeMemory.putLong(record, range.start());
        NativeMemory.putLong(record + Long.BYTES, range.end() - range.start());
    }

    private Optional<Range> around(long address) {
        return program.atOrBelow(address)
                .filter(range -> address < range.end())
                .or(() -> heap.around(address)
                        .filter(block -> !block.freed())
                        .map(block -> new Range(block.start(), block.end()))
                        .filter(this::isDriversOwn));
    }

    private boolean isDriversOwn(Range block) {
        return program.atOrBelow(block.end() - 1)
                .filter(range -> range.end() > block.start())
                .isEmpty();
    }

    private String whereabouts(long address) {
        if (heap.around(address).filter(WatchedHeap.Block::freed).isPresent()) {
            return "is in memory that has been freed";
        }
        Optional<Range> below = program.atOrBelow(address).filter(range -> address - range.end() < NEAR_BYTES);
        Optional<Range> above = program.above(address).filter(range -> range.start() - address < NEAR_BYTES);
        if (above.isPresent()
                && (below.isEmpty()
                        || above.get().start() - address < address - below.get().end())) {
            return "is %d bytes before %s".formatted(above.get().start() - address, name(above.get()));
        }
        return below.map(range -> address < range.end()
                        ? "runs over the end of " + name(range)
                        : "is %d bytes after %s".formatted(address - range.end(), name(range)))
                .orElse("is in no live allocation");
    }

    private static String name(Range range) {
        return "the allocation of %d bytes at %#x".formatted(range.end() - range.start(), range.start());
    }

    /** Other workers may meet the same mistake before they learn that the launch has failed. */
    private HeddleException report(long seat, Kernel kernel, Status status, String complaint) {
        String operation = switch (Op.values()[fact(seat, Fact.OPERATION)]) {
            case LOAD -> "read";
            case STORE -> "write";
            default -> "atomic update";
        };
        String space = Space.values()[fact(seat, Fact.SPACE)].name().toLowerCase(Locale.ROOT);
        String message = "invalid %s %s of %d bytes: address %#x %s"
                .formatted(
                        space,
                        operation,
                        fact(seat, Fact.BYTES),
                        NativeMemory.getLong(seat + CpuChecks.ADDRESS),
                        complaint);
        int thread = fact(seat, Fact.THREAD);
        int width = NativeMemory.getInt(seat + CpuSeat.BLOCK_EXTENT);
        int height = NativeMemory.getInt(seat + CpuSeat.BLOCK_EXTENT + Integer.BYTES);
        synchronized (this) {
            if (reportedKernels.add(kernel.name())) {
                host.report(message);
                host.report("  in kernel %s, block (%d,%d,%d), thread (%d,%d,%d)"
                        .formatted(
                                kernel.name(),
                                fact(seat, Fact.BLOCK_X),
                                fact(seat, Fact.BLOCK_Y),
                                fact(seat, Fact.BLOCK_Z),
                                thread % width,
                                thread / width % height,
                                thread / width / height));
                kernel.describeAccess(fact(seat, Fact.LINE)).forEach(place -> host.report("  at " + place));
                host.beforeExit(this::failProcess);
            }
        }
        return new HeddleException(status, message);
    }

    /** A program that ignores its errors must fail too. */
    private void failProcess() {
        new NativeFunction(host.platform().cFunction("fflush")).call(0);
        new NativeFunction(host.platform().cFunction("_Exit")).call(EXIT_STATUS);
    }

    private static int fact(long seat, Fact fact) {
        return NativeMemory.getInt(seat + fact.offset());
    }
}
