package dev.heddle.ir.pass;

import dev.heddle.api.ir.Program;
import dev.heddle.api.ir.Routine;
import dev.heddle.ir.expand.Expansions;

/** The way from a frontend's program to what a target translates. */
public final class Lowering {
    /** A pointer that was kept in a slot is known only once that slot is gone; calls nest such slots. */
    private static final int MEMORY_ROUNDS = 6;

    /** Lanes that part behind a merged barrier may divide among the next ones. */
    private static final int MERGING_ROUNDS = 4;

    private Lowering() {}

    /** Uses up the program's graph. */
    public static Lowered run(Program program, Machine machine) {
        Routine routine = program.kernel();
        FlattenCalls.run(routine, machine.stackBytes());
        UnifyExits.run(routine);
        SpecialiseBlock.run(routine, machine.block());
        tidy(routine);
        resolveMemory(routine);
        if (machine.lanes() != Lanes.INDEPENDENT) {
            arrangeWaiting(routine, machine);
        }
        Expansions.run(routine, machine.isNative());
        tidy(routine);
        if (machine.lanes() != Lanes.INDEPENDENT) {
            structure(routine);
        }
        return new Lowered(routine, program.signature(), SlotLayout.of(routine));
    }

    private static void resolveMemory(Routine routine) {
        for (int round = 0; round < MEMORY_ROUNDS; round++) {
            if (InferSpaces.run(routine)) {
                Simplify.run(routine);
            }
            if (!PromoteSlots.run(routine)) {
                return;
            }
            tidy(routine);
        }
    }

    private static void arrangeWaiting(Routine routine, Machine machine) {
        if (ExpandBarriers.run(routine, machine.block())) {
            SpecialiseBlock.run(routine, machine.block());
            tidy(routine);
        }
        structure(routine);
        YieldAtPolls.run(routine);
        for (int round = 0; !LockstepHazards.endangered(routine, machine).isEmpty(); round++) {
            if (round == MERGING_ROUNDS || !MergeBarriers.run(routine, machine)) {
                ScheduleLanes.run(routine, machine);
                tidy(routine);
                return;
            }
            tidy(routine);
            structure(routine);
        }
    }

    private static void tidy(Routine routine) {
        PromoteVariables.run(routine);
        Simplify.run(routine);
    }

    private static void structure(Routine routine) {
        if (MakeReducible.run(routine)) {
            tidy(routine);
        }
        CloseLoops.run(routine);
    }
}
