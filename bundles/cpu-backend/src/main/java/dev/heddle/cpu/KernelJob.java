package dev.heddle.cpu;

import dev.heddle.api.HeddleException;
import dev.heddle.api.backend.Launch;
import java.util.concurrent.atomic.AtomicLong;

/** A launch, whose units are blocks. */
final class KernelJob extends Job {
    private static final AtomicLong LAUNCHES = new AtomicLong();

    private final long number = LAUNCHES.getAndIncrement();
    private final CpuKernel kernel;
    private final Variant initial;
    private final Launch launch;

    KernelJob(CpuQueue queue, CpuKernel kernel, Launch launch) {
        super(queue, launch.grid().count());
        this.kernel = kernel;
        initial = kernel.variant(launch.grid(), launch.block());
        this.launch = launch;
    }

    @Override
    long nanosPerUnit() {
        return variant().nanosPerBlock();
    }

    @Override
    boolean mayWait() {
        return initial.code.mayWait();
    }

    @Override
    boolean run(Runner runner, long first, long count) {
        Variant variant = variant();
        Seat seat = runner.seat();
        seat.prepare(number, launch, variant.code);
        long start = System.nanoTime();
        boolean done = seat.start(variant.code, first, count);
        variant.observe(count, System.nanoTime() - start);
        if (!done) {
            runner.suspend(
                    new WaitingBlock(variant, runner.vacate(), queue().pool().seats()));
        } else if (variant.isHot()) {
            kernel.improve(variant);
        }
        return done;
    }

    /** Blocks are independent, so better code can take over in the middle of a launch, unless it is dealt differently. */
    private Variant variant() {
        Variant best = initial.best();
        return best.code.mayWait() == initial.code.mayWait() ? best : initial;
    }

    private final class WaitingBlock implements Runner.Suspended {
        private final Variant variant;
        private final Seat seat;
        private final Seats seats;

        WaitingBlock(Variant variant, Seat seat, Seats seats) {
            this.variant = variant;
            this.seat = seat;
            this.seats = seats;
        }

        @Override
        public boolean resume() {
            try {
                long start = System.nanoTime();
                if (!queue().hasFailed() && !seat.resume(variant.code)) {
                    return false;
                }
                variant.spend(System.nanoTime() - start);
                if (variant.isHot()) {
                    kernel.improve(variant);
                }
            } catch (HeddleException e) {
                queue().fail(e);
            }
            seats.give(seat);
            finish(1);
            return true;
        }
    }
}
