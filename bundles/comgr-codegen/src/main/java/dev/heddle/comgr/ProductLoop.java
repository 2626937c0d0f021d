package dev.heddle.comgr;

import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.MatrixProduct;
import dev.heddle.api.ir.MatrixProduct.Element;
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
 * A warp's matrix product without the matrix unit, as one piece of assembly. It is the portable expansion's loop over the
 * four lanes that share a line, with the same order of sums. Attention kernels hold hundreds of products, and LLVM would
 * spend most of its time on finding this same code for each.
 */
final class ProductLoop {
    private static final int GROUP = 4;

    /** The instruction that fetches from another lane names it by an offset in bytes. */
    private static final int BYTES_PER_LANE = 4;

    /** CDNA does not wait for a dot product by itself, and LLVM does not look into assembly. */
    private static final String AWAIT_DOT_PRODUCTS = "s_nop 2";

    private final Instruction instruction;
    private final MatrixProduct product;
    private final Processor processor;

    // The assembly's operands are numbered in this order, behind the sums.
    private final int rowHolder;
    private final int columnHolder;
    private final int fetchedRows;
    private final int fetchedColumns;
    private final int widened;
    private final int turns;
    private final int wordsOfA;
    private final int wordsOfB;

    private final List<String> lines = new ArrayList<>();

    ProductLoop(Instruction instruction, Processor processor) {
        this.instruction = instruction;
        this.processor = processor;
        product = instruction.attribute(MatrixProduct.class);
        rowHolder = sumCount();
        columnHolder = rowHolder + 1;
        fetchedRows = columnHolder + 1;
        fetchedColumns = fetchedRows + product.bands() * product.steps();
        widened = fetchedColumns + 2 * product.steps();
        turns = widened + (product.a() == Element.BF16 ? product.bands() + 2 : 0);
        wordsOfA = turns + 1;
        wordsOfB = wordsOfA + product.bands() * product.steps();
    }

    /** RDNA 1 has hazards between fetches and branches, and RDNA 4 has other instructions for waiting. */
    static boolean claims(MatrixProduct product, Processor processor) {
        return switch (processor.generation()) {
            case RDNA1, RDNA4 -> false;
            case RDNA2, RDNA3, CDNA2, CDNA3 ->
                switch (product.a()) {
                    case F16, BF16, TF32 -> true;
                    case S8 -> product.b() == Element.S8 && !processor.isRdna3OrLater();
                    case U8, F64, BIT -> false;
                };
        };
    }

    /** The elements of {@code A * B + C}, as integers. */
    List<Operand> write(LlvmFunction code, Values values, AmdFloats floats, AmdWarp warp) {
        Operand lane = warp.laneInWave();
        Operand evenColumn = code.binary("mul", code.binary("and", lane, GROUP - 1), 2 * GROUP);
        List<Operand> inputs = new ArrayList<>();
        Stream.of(product.wordsOfA(instruction), product.wordsOfB(instruction), product.elementsOfC(instruction))
                .flatMap(List::stream)
                .forEach(word -> inputs.add(values.integer(word)));
        inputs.add(code.binary("mul", code.binary("and", lane, -GROUP), BYTES_PER_LANE));
        inputs.add(code.binary("mul", code.binary("or", evenColumn, warp.startOfWarp()), BYTES_PER_LANE));

        String text = product.a() == Element.S8 ? text() : floats.keepingSubnormals(text());
        LlvmType outputTypes = LlvmType.named("{" + "i32, ".repeat(turns) + "i32}");
        Operand outputs =
                InlineAssembly.collective(code, outputTypes, text, constraints(), inputs.toArray(Operand[]::new));
        return IntStream.range(0, sumCount())
                .mapToObj(sum -> code.emit(LlvmType.I32, "extractvalue " + outputs + ", " + sum))
                .toList();
    }

    private int sumCount() {
        return 2 * product.bands();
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
        if (processor.isCdna()) {
            lines.add(AWAIT_DOT_PRODUCTS);
        }
        // A single bit counts the turns, since the shift that drops it also clears the condition.
        lines.add("s_mov_b32 $" + turns + ", " + (1 << (GROUP - 1)));
        lines.add(".Lproduct${:uid}:");
        for (int word = 0; word < product.bands() * product.steps(); word++) {
            fetch(fetchedRows + word, rowHolder, wordsOfA + word, 0);
        }
        for (int step = 0; step < product.steps(); step++) {
            for (int column = 0; column < 2; column++) {
                fetch(fetchedColumns + 2 * step + column, columnHolder, wordsOfB + step, column * GROUP);
            }
        }
        String add = processor.isCdna() ? "v_add_u32" : "v_add_nc_u32";
        for (int holder : List.of(rowHolder, columnHolder)) {
            lines.add(add + " $" + holder + ", " + BYTES_PER_LANE + ", $" + holder);
        }
        lines.add("s_lshr_b32 $" + turns + ", $" + turns + ", 1");
        lines.add("s_waitcnt lgkmcnt(0)");
        for (int step = 0; step < product.steps(); step++) {
            int columns = fetchedColumns + 2 * step;
            int rows = fetchedRows + step * product.bands();
            accumulate(
                    IntStream.concat(IntStream.of(columns, columns + 1), IntStream.range(rows, rows + product.bands()))
                            .toArray());
        }
        lines.add("s_cbranch_scc1 .Lproduct${:uid}");
        if (processor.isCdna()) {
            lines.add(AWAIT_DOT_PRODUCTS);
        }
        return String.join("\n\t", lines);
    }

    private void fetch(int result, int holder, int word, int lanesOn) {
        lines.add("ds_bpermute_b32 $" + result + ", $" + holder + ", $" + word + " offset:" + lanesOn * BYTES_PER_LANE);
    }

    /** Takes the words of the two columns, and then those of the rows. */
    private void accumulate(int[] words) {
        switch (product.a()) {
            case F16 -> {
                multiply("v_fma_mix_f32", words, " op_sel_hi:[1,1,0]");
                multiply("v_fma_mix_f32", words, " op_sel:[1,1,0] op_sel_hi:[1,1,0]");
            }
            case BF16 -> {
                int[] halves = IntStream.range(widened, turns).toArray();
                multiply("v_fma_f32", widen("v_lshlrev_b32", "16", words, halves), "");
                multiply("v_fma_f32", widen("v_and_b32", "0xffff0000", words, halves), "");
            }
            case TF32 -> multiply("v_fma_f32", widen("v_and_b32", "0xffffe000", words, words), "");
            default -> multiply("v_dot4_i32_i8", words, "");
        }
    }

    private int[] widen(String operation, String constant, int[] words, int[] results) {
        for (int i = 0; i < words.length; i++) {
            lines.add(operation + " $" + results[i] + ", " + constant + ", $" + words[i]);
        }
        return results;
    }

    private void multiply(String operation, int[] factors, String modifiers) {
        for (int sum = 0; sum < sumCount(); sum++) {
            int row = factors[2 + sum / 2];
            lines.add(operation + " $" + sum + ", $" + row + ", $" + factors[sum % 2] + ", $" + sum + modifiers);
        }
    }
}
