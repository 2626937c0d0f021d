package dev.heddle.comgr;

import dev.heddle.api.ir.Attribute;
import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Keeps MFMA to waves whose two warps are both there, since it uses and overwrites all 64 lanes. Each block with
 * matrix products gets a twin that does without the matrix unit, for a warp that is alone.
 */
final class FullWaves {
    private FullWaves() {}

    /**
     * Returns the products of the twins. Afterwards an {@link Op#ACTIVE_LANES} of 64 bits stands for the active lanes of
     * the whole wave.
     */
    static Set<Instruction> guard(Routine routine) {
        Predicate<Instruction> isProduct = instruction -> instruction.op() == Op.MATRIX_PRODUCT;
        Set<Instruction> lone = new HashSet<>();
        for (Block block : routine.blocks()) {
            if (block.instructions().stream().anyMatch(isProduct)) {
                duplicate(block, routine).stream().filter(isProduct).forEach(lone::add);
            }
        }
        return lone;
    }

    /** Gives the twin's instructions. */
    private static List<Instruction> duplicate(Block block, Routine routine) {
        Block full = new Block();
        Block twin = new Block();
        Block after = new Block();
        Map<Value, Value> copies = new HashMap<>();
        for (Instruction instruction : block.instructions()) {
            Instruction copy = instruction.copy();
            copy.mapOperands(operand -> copies.getOrDefault(operand, operand));
            copies.put(instruction, copy);
            full.instructions().add(instruction);
            twin.instructions().add(copy);
        }
        block.instructions().clear();
        after.terminate(block.terminator());

        // While the versions are out of the graph, every use that it has of their values is a later one.
        Builder code = new Builder(block);
        code.jump(after);
        Map<Value, Value> merged = new LinkedHashMap<>();
        for (Block user : routine.blocks()) {
            user.mapUses(value -> copies.containsKey(value)
                    ? merged.computeIfAbsent(value, _ -> after.addParameter(value.type()))
                    : value);
        }
        new Builder(full).jump(after, merged.keySet().toArray(Value[]::new));
        new Builder(twin).jump(after, merged.keySet().stream().map(copies::get).toArray(Value[]::new));
        code.branch(code.compare(Op.EQ, code.emit(Op.ACTIVE_LANES, Type.B64, Attribute.NONE), -1), full, twin);
        return twin.instructions();
    }
}
