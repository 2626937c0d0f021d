package dev.heddle.driver.library;

import dev.heddle.api.Dim3;
import dev.heddle.api.library.PtxKernel;
import dev.heddle.api.library.Work;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.launch.KernelLaunch;
import dev.heddle.driver.stream.Operation;
import dev.heddle.driver.stream.Stream;
import dev.heddle.driver.trace.Trace;

/**
 * A library's work in a stream or a graph. To a program that looks into the graph it is one kernel.
 *
 * @param library the name of the table in which {@code function} is the index of the call that made it
 */
public record LibraryWork(Context context, String library, int function, Work work) implements Operation {
    /** It traps, so that a copy of the node that is made from its parameters cannot pass for the work. */
    private static final PtxKernel STAND_IN = new PtxKernel("""
            .version 7.0
            .target sm_75
            .address_size 64
            .visible .entry heddle_library_call() { trap; }
            """, "heddle_library_call");

    @Override
    public void enqueue(Stream stream) {
        if (!stream.context().equals(context)) {
            context.streams().runFor(stream, this);
            return;
        }
        Workbench workbench = stream.channel().workbench(context);
        Trace trace = context.driver().trace();
        if (trace == null) {
            workbench.enqueue(stream, work);
        } else {
            trace.library(stream, library, function, () -> workbench.enqueue(stream, work));
        }
    }

    /** What the program sees of it. */
    public KernelLaunch asKernel() {
        Dim3 one = new Dim3(1, 1, 1);
        return Steps.launchOf(context, STAND_IN, one, one, 0);
    }
}
