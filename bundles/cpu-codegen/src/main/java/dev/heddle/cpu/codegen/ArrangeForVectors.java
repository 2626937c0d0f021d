package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Routine;
import dev.heddle.ir.analysis.Shapes;
import dev.heddle.ir.pass.CloseLoops;
import dev.heddle.ir.pass.Simplify;
import java.util.List;

/** The passes that go by shapes, which are found again only after a change. */
final class ArrangeForVectors {
    private ArrangeForVectors() {}

    /** Gives the shapes of the finished routine. */
    static Shapes run(Routine routine, BlockShape block) {
        Shapes shapes = tidy(routine, block);
        if (CombineAccesses.run(routine, shapes)) {
            shapes = tidy(routine, block);
        }
        List<ScalarRegions.Region> regions = ScalarRegions.find(shapes);
        if (regions.isEmpty()) {
            return shapes;
        }
        List<Block> scalar = regions.stream()
                .filter(region -> region.gain() > 0)
                .flatMap(region -> region.blocks().stream())
                .toList();

        if (Predication.run(routine, scalar, shapes)) {
            shapes = tidy(routine, block);
        }
        return ScalariseRegions.run(routine, shapes) ? Shapes.of(routine, block) : shapes;
    }

    private static Shapes tidy(Routine routine, BlockShape block) {
        Simplify.run(routine);
        CloseLoops.run(routine);
        Entries.detach(routine);
        return Shapes.of(routine, block);
    }
}
