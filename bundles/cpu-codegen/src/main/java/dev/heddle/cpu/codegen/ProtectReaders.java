package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Space;
import dev.heddle.ir.analysis.ControlFlow;
import dev.heddle.ir.analysis.Loops;
import dev.heddle.ir.analysis.Shapes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Adds the barrier that many kernels leave out between reading a tile of shared memory and fetching the next into it.
 *
 * <p>That is a race, but one that a GPU all but never loses: its warps leave a barrier together, and each is done
 * reading long before any has its answer from global memory. Here one warp runs from barrier to barrier before the next
 * starts, and would always overwrite what that has yet to read. A barrier that all threads reach changes nothing for a
 * kernel that does not need it.
 */
final class ProtectReaders {
    private record Site(Block block, Instruction instruction) {}

    /** The first store of a tile that has come from global memory, and the barrier that publishes the tile. */
    private record Refill(Site store, Site barrier) {}

    private final ControlFlow flow;
    private final Loops loops;
    private final Set<Block> enteredWhileReading = new HashSet<>();

    private ProtectReaders(Routine routine) {
        flow = new ControlFlow(routine);
        loops = new Loops(flow);
    }

    /** The routine must be reducible and loop-closed. */
    static void run(Routine routine) {
        List<Site> barriers = new ArrayList<>();
        for (Block block : routine.blocks()) {
            for (Instruction instruction : block.instructions()) {
                if (instruction.op() == Op.YIELD) {
                    // A warp that polls may be waiting for one that a new barrier would hold up.
                    return;
                }
                if (instruction.op() == Op.BARRIER) {
                    barriers.add(new Site(block, instruction));
                }
            }
        }
        if (!barriers.isEmpty()) {
            new ProtectReaders(routine).protect(routine, barriers);
        }
    }

    private void protect(Routine routine, List<Site> barriers) {
        findReading();
        List<Refill> refills = new ArrayList<>();
        barriers.forEach(barrier -> addRefill(barrier, refills));
        if (refills.isEmpty()) {
            return;
        }
        Shapes threads = Shapes.ofBlock(routine);
        // Where warps meet at different barrier instructions, a new one might pair with the wrong one.
        if (barriers.stream().allMatch(barrier -> allRun(threads, barrier.block()))) {
            refills.forEach(refill -> precede(refill, threads));
        }
    }

    private void findReading() {
        boolean changed = true;
        while (changed) {
            changed = false;
            for (Block block : flow.blocks()) {
                if (isReading(block, block.instructions().size())) {
                    changed |= enteredWhileReading.addAll(
                            block.edges().stream().map(edge -> edge.target()).toList());
                }
            }
        }
    }

    /** Whether shared memory may have been read since the last barrier, before the instruction with this index. */
    private boolean isReading(Block block, int index) {
        for (Instruction earlier : block.instructions().subList(0, index).reversed()) {
            if (endsSearch(earlier)) {
                return earlier.op() == Op.LOAD;
            }
        }
        return enteredWhileReading.contains(block);
    }

    /** Looks at what comes before a barrier, back to the last shared read, barrier or start of the barrier's loop. */
    private void addRefill(Site barrier, List<Refill> refills) {
        Site store = null;
        Site fetchedStore = null;
        Loops.Loop loop = loops.innermost(barrier.block());
        search:
        for (Block block :
                flow.blocks().subList(0, flow.position(barrier.block()) + 1).reversed()) {
            List<Instruction> before = block.instructions();
            if (block.equals(barrier.block())) {
                before = before.subList(0, before.indexOf(barrier.instruction()));
            } else if (loop != null && !loop.contains(block)) {
                continue;
            }
            for (Instruction instruction : before.reversed()) {
                if (endsSearch(instruction)) {
                    break search;
                } else if (is(instruction, Op.STORE, Space.SHARED)) {
                    store = new Site(block, instruction);
                } else if (is(instruction, Op.LOAD, Space.GLOBAL)) {
                    fetchedStore = store;
                }
            }
        }
        if (fetchedStore != null && isReading(fetchedStore.block(), indexOf(fetchedStore))) {
            refills.add(new Refill(fetchedStore, barrier));
        }
    }

    /** Puts the barrier at the last place before the store that all threads pass, outside any loop that copies. */
    private void precede(Refill refill, Shapes threads) {
        Loops.Loop loop = loops.innermost(refill.barrier().block());
        Block block = refill.store().block();
        int index = indexOf(refill.store());
        while (!allRun(threads, block) || !Objects.equals(loops.innermost(block), loop)) {
            if (flow.position(block) == 0) {
                return;
            }
            block = flow.dominator(block);
            index = block.instructions().size();
        }
        if (isReading(block, index)) {
            block.instructions().add(index, refill.barrier().instruction().copy());
        }
    }

    /** Whether every thread of the block that has not ended runs this, and equally often. */
    private static boolean allRun(Shapes threads, Block block) {
        return threads.waitingAt(block).stream()
                .allMatch(parked ->
                        parked.edges().isEmpty() && parked.instructions().isEmpty());
    }

    private static int indexOf(Site site) {
        return site.block().instructions().indexOf(site.instruction());
    }

    private static boolean endsSearch(Instruction instruction) {
        return instruction.op() == Op.BARRIER || is(instruction, Op.LOAD, Space.SHARED);
    }

    private static boolean is(Instruction instruction, Op op, Space space) {
        return instruction.op() == op && instruction.attribute(Access.class).space() == space;
    }
}
