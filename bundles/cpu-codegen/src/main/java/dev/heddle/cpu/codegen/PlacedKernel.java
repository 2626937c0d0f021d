package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.ir.Routine;
import dev.heddle.ir.analysis.Shapes;

/**
 * A lowered kernel whose slots have addresses. A local address is an offset into the local memory of the whole warp.
 *
 * @param block the shape in which threads form warps, which may be wider than the launch's
 * @param localBytes that memory's size
 * @param sharedBytes where dynamic shared memory starts
 * @param flushes whether it runs in {@link FlushMode}
 */
record PlacedKernel(
        Routine routine, BlockShape block, Shapes shapes, int localBytes, int sharedBytes, boolean flushes) {}
