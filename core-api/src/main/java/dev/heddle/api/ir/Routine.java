package dev.heddle.api.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * A kernel or a device function: the blocks that its entry reaches. No edge leads to the entry, whose parameters are
 * the operands of {@link Op#CALL}. Equal by identity.
 */
public final class Routine implements Attribute {
    private final String name;
    private final Block entry = new Block();

    public Routine(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    public Block entry() {
        return entry;
    }

    /** The blocks in reverse postorder, found anew at each call. */
    public List<Block> blocks() {
        record Visit(Block block, Iterator<Edge> rest) {
            Visit(Block block) {
                this(block, block.edges().reversed().iterator());
            }
        }
        List<Block> postorder = new ArrayList<>();
        Set<Block> seen = new HashSet<>(List.of(entry));
        Deque<Visit> path = new ArrayDeque<>(List.of(new Visit(entry)));
        while (!path.isEmpty()) {
            Visit visit = path.getFirst();
            if (!visit.rest().hasNext()) {
                postorder.add(path.pop().block());
            } else {
                Block next = visit.rest().next().target();
                if (seen.add(next)) {
                    path.push(new Visit(next));
                }
            }
        }
        Collections.reverse(postorder);
        return postorder;
    }

    /** How many values the edges pass to blocks' parameters, each of which may be a copy. */
    public int countArguments() {
        return blocks().stream()
                .flatMap(block -> block.edges().stream())
                .mapToInt(edge -> edge.arguments().size())
                .sum();
    }

    /** The instructions of {@link #blocks}, in a new list. */
    public List<Instruction> instructions() {
        List<Instruction> all = new ArrayList<>();
        for (Block block : blocks()) {
            all.addAll(block.instructions());
        }
        return all;
    }
}
