package dev.heddle.comgr;

import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.MatrixProduct;
import dev.heddle.gpucodegen.InlineAssembly;
import dev.heddle.gpucodegen.Values;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A warp's product of halves on RDNA 3, as one piece of assembly. It is the portable expansion's loop over the four lanes
 * that share a line, with the same order of sums. Attention kernels hold hundreds of products, and LLVM would spend most
 * of its time on finding this same code for each.
 */
final class HalfProductLoop {
    private static final int GROUP = 4;

    /** The instruction that fetches from another lane names it by an offset in bytes. */
    private static final int BYTES_PER_LANE = 4;

    private final Instruction instruction;
    private final MatrixProduct product;

    // The assembly's operands are numbered in this order, behind the sums.
    private final int rowHolder;
    private final int columnHolder;
    private final int fetchedRows;
    private final int fetchedColumns;
    private final int turns;
    private final int wordsOfA;
    private final int wordsOfB;

    HalfProductLoop(Instruction instruction) {
        this.instruction = instruction;
        product = instruction.attribute(MatrixProduct.class);
        rowHolder = sumCount();
        columnHolder = rowHolder + 1;
        fetchedRows = columnHolder + 1;
        fetchedColumns = fetchedRows + product.bands() * product.steps();
        turns = fetchedColumns + 2 * product.steps();
        wordsOfA = turns + 1;
        wordsOfB = wordsOfA + product.bands() * product.steps();
    }

    static boolean claims(MatrixProduct product, Processor processor) {
        return product.a() == MatrixProduct.Element.F16 && processor.generation() == Processor.Generation.RDNA3;
    }

    /** The elements of {@code A * B + C}. */
    List<Operand> write(LlvmFunction code, Values values, AmdFloats floats, Operand lane) {
        List<Operand> inputs = new ArrayList<>();
        product.wordsOfA(instruction).forEach(word -> inputs.add(values.integer(word)));
        product.wordsOfB(instruction).forEach(word -> inputs.add(values.integer(word)));
        product.elementsOfC(instruction).forEach(addend -> inputs.add(values.floating(addend)));
        inputs.add(code.binary("mul", code.binary("and", lane, -GROUP), BYTES_PER_LANE));
        inputs.add(code.binary("mul", code.binary("and", lane, GROUP - 1), 2 * GROUP * BYTES_PER_LANE));

        Operand outputs = InlineAssembly.collective(
                code, outputTypes(), floats.keepingSubnormals(text()), constraints(), inputs.toArray(Operand[]::new));
        return IntStream.range(0, sumCount())
                .mapToObj(sum -> code.emit(LlvmType.I32.asFloat(), "extractvalue " + outputs + ", " + sum))
                .toList();
    }

    private int sumCount() {
        return 2 * product.bands();
    }

    private LlvmType outputTypes() {
        return LlvmType.named("{" + "float, ".repeat(sumCount()) + "i32, ".repeat(turns - sumCount()) + "i32}");
    }

    /** The sums and the two holders are inputs too, which start out in their outputs' registers. */
    private String constraints() {
        return Stream.of(
                        Collections.nCopies(turns, "=&v"),
                        List.of("=&s"),
                        Collections.nCopies(wordsOfB + product.steps() - wordsOfA, "v"),
                        IntStream.range(0, fetchedRows)
                                .mapToObj(Integer::toString)
                                .toList(),
                        List.of("~{scc}"))
                .flatMap(List::stream)
                .collect(Collectors.joining(","));
    }

    private String text() {
        List<String> lines = new ArrayList<>();
        // A single bit counts the turns, since the shift that drops it also clears the condition.
        lines.add("s_mov_b32 $" + turns + ", " + (1 << (GROUP - 1)));
        lines.add(".Lproduct${:uid}:");
        for (int word = 0; word < product.bands() * product.steps(); word++) {
            lines.add(fetch(fetchedRows + word, rowHolder, wordsOfA + word, 0));
        }
        for (int step = 0; step < product.steps(); step++) {
            for (int column = 0; column < 2; column++) {
                lines.add(fetch(fetchedColumn(step, column), columnHolder, wordsOfB + step, column * GROUP));
            }
        }
        for (int holder : List.of(rowHolder, columnHolder)) {
            lines.add("v_add_nc_u32 $" + holder + ", " + BYTES_PER_LANE + ", $" + holder);
        }
        lines.add("s_lshr_b32 $" + turns + ", $" + turns + ", 1");
        lines.add("s_waitcnt lgkmcnt(0)");
        for (int step = 0; step < product.steps(); step++) {
            for (int half = 0; half < 2; half++) {
                for (int sum = 0; sum < sumCount(); sum++) {
                    lines.add(accumulate(sum, step, half));
                }
            }
        }
        lines.add("s_cbranch_scc1 .Lproduct${:uid}");
        return String.join("\n\t", lines);
    }

    private int fetchedColumn(int step, int column) {
        return fetchedColumns + 2 * step + column;
    }

    private static String fetch(int result, int holder, int word, int lanesOn) {
        return "ds_bpermute_b32 $" + result + ", $" + holder + ", $" + word + " offset:" + lanesOn * BYTES_PER_LANE;
    }

    private String accumulate(int sum, int step, int half) {
        int row = fetchedRows + step * product.bands() + sum / 2;
        return "v_fma_mix_f32 $" + sum + ", $" + row + ", $" + fetchedColumn(step, sum % 2) + ", $" + sum
                + (half == 1 ? " op_sel:[1,1,0]" : "") + " op_sel_hi:[1,1,0]";
    }
}
