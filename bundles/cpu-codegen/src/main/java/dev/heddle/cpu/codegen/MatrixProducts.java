package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.api.ir.MatrixProduct;
import dev.heddle.api.ir.MatrixProduct.Element;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A warp's matrix product, with every permutation constant. Four neighbouring lanes hold a row of A, so handing one
 * of its words to all four stays within 128 bits, and each word of B is picked once for all rows.
 */
record MatrixProducts(LlvmFunction code, CpuLevel level) {
    private static final int LANES = Shape.LANES;
    private static final int GROUP = 4;
    private static final int TF32_BITS = 0xffffe000;
    private static final long LEAST_FACTOR_BITS = Float.floatToRawIntBits(0x1p-50f) >> Short.SIZE;
    private static final long LEAST_ADDEND_BITS = Float.floatToRawIntBits(0x1p-100f);
    private static final int RARE_ODDS = 10_000;

    static boolean has(MatrixProduct product) {
        return product.a() != Element.F64 && product.a() != Element.BIT;
    }

    /** The elements of the result, given the words of A and B and the elements of C, as vectors of integers. */
    List<Operand> apply(MatrixProduct product, List<Operand> operands) {
        int firstOfB = product.bands() * product.steps();
        List<Operand> a = operands.subList(0, firstOfB);
        List<Operand> b = operands.subList(firstOfB, firstOfB + product.steps());
        List<Operand> c = operands.subList(firstOfB + product.steps(), operands.size());
        if (product.a() == Element.S8 || product.a() == Element.U8) {
            return ofBytes(product, a, b, c);
        }
        if (product.a() != Element.BF16 || !level.includes(CpuLevel.BF16)) {
            return ofFloats(product, a, b, c);
        }
        List<Cell> results =
                c.stream().map(addend -> new Cell(code, addend.type())).toList();
        Consumer<List<Operand>> keep = sums ->
                IntStream.range(0, sums.size()).forEach(i -> results.get(i).set(sums.get(i)));
        code.either(
                avoidsSubnormals(operands.subList(0, a.size() + b.size()), c),
                RARE_ODDS,
                () -> keep.accept(sum(
                        product,
                        a.stream().map(List::of).toList(),
                        b.stream().map(List::of).toList(),
                        c,
                        this::addPairs)),
                () -> keep.accept(ofFloats(product, a, b, c)));
        return results.stream().map(Cell::get).toList();
    }

    /** Two multiply-adds, the upper halves first, as {@link #ofFloats} does them. But this one flushes subnormals. */
    private Operand addPairs(Operand a, Operand b, Operand addend) {
        LlvmType pairs = LlvmType.named("bfloat").times(LANES);
        return Vectors.byRegister(
                code,
                LANES / 2,
                List.of(a, b, code.asFloat(addend)),
                words -> code.call(
                        words.get(2).type(),
                        "llvm.x86.avx512bf16.dpbf16ps.512",
                        words.get(2),
                        code.bitcast(words.get(0), pairs),
                        code.bitcast(words.get(1), pairs)));
    }

    /** Whether every factor and addend is zero or so large that all sums are multiples of a normal number. */
    private Operand avoidsSubnormals(List<Operand> factors, List<Operand> addends) {
        Stream<Operand> halves = factors.stream().map(word -> code.bitcast(word, LlvmType.I16.times(2 * LANES)));
        return code.binary("and", allReach(halves, LEAST_FACTOR_BITS), allReach(addends.stream(), LEAST_ADDEND_BITS));
    }

    /** Without its sign and less 1, a zero is the largest number. */
    private Operand allReach(Stream<Operand> floats, long leastBits) {
        Operand least = floats.map(bits -> code.binary("add", code.binary("shl", bits, 1), -1))
                .reduce((x, y) -> code.intrinsic("umin", x, y))
                .orElseThrow();
        Operand tiny = code.compare("ult", least, 2 * leastBits - 1);
        return code.compare(
                "eq", code.bitcast(tiny, LlvmType.integer(tiny.type().lanes())), 0);
    }

    private List<Operand> ofFloats(MatrixProduct product, List<Operand> a, List<Operand> b, List<Operand> c) {
        Function<Operand, List<Operand>> factors = word -> floats(word, product.a());
        return sum(
                product,
                a.stream().map(factors).toList(),
                b.stream().map(factors).toList(),
                c.stream().map(code::asFloat).toList(),
                (x, y, sum) -> code.intrinsic("fma", x, y, sum));
    }

    private List<Operand> ofBytes(MatrixProduct product, List<Operand> a, List<Operand> b, List<Operand> c) {
        ByteProducts bytes = new ByteProducts(code, level, product.a() == Element.S8, product.b() == Element.S8);
        List<List<Operand>> columns = b.stream().map(bytes::secondFactors).toList();
        List<Operand> sums = sum(product, a.stream().map(bytes::firstFactors).toList(), columns, c, bytes::accumulate);
        return bytes.excess()
                .map(excess -> {
                    // What was added to every word of A has added the same to every row.
                    List<List<Operand>> rows = Collections.nCopies(a.size(), List.of(excess));
                    List<Operand> zeros =
                            Collections.nCopies(c.size(), excess.type().zero());
                    List<Operand> surplus = sum(product, rows, columns, zeros, bytes::accumulate);
                    return IntStream.range(0, c.size())
                            .mapToObj(i -> code.binary("sub", sums.get(i), surplus.get(i)))
                            .toList();
                })
                .orElse(sums);
    }

    private interface Accumulation {
        Operand apply(Operand a, Operand b, Operand sum);
    }

    /** Each word is given as its factors, which are multiplied in pairs. */
    private List<Operand> sum(
            MatrixProduct product,
            List<List<Operand>> a,
            List<List<Operand>> b,
            List<Operand> addends,
            Accumulation accumulation) {
        List<Operand> sums = new ArrayList<>(addends);
        for (int step = 0; step < product.steps(); step++) {
            for (int word = 0; word < GROUP; word++) {
                for (int factor = 0; factor < b.get(step).size(); factor++) {
                    Operand even = ofColumn(b.get(step).get(factor), 0, word);
                    Operand odd = ofColumn(b.get(step).get(factor), 1, word);
                    for (int band = 0; band < product.bands(); band++) {
                        Operand row = ofRow(a.get(step * product.bands() + band).get(factor), word);
                        sums.set(2 * band, accumulation.apply(row, even, sums.get(2 * band)));
                        sums.set(2 * band + 1, accumulation.apply(row, odd, sums.get(2 * band + 1)));
                    }
                }
            }
        }
        return sums;
    }

    private Operand ofRow(Operand words, int word) {
        return Vectors.pick(code, words, LANES, lane -> (lane & -GROUP) + word);
    }

    private Operand ofColumn(Operand words, int parity, int word) {
        return Vectors.pick(code, words, LANES, lane -> (2L * (lane % GROUP) + parity) * GROUP + word);
    }

    private List<Operand> floats(Operand word, Element element) {
        return switch (element) {
            case F16 -> List.of(half(word), half(code.binary("lshr", word, Short.SIZE)));
            case BF16 ->
                List.of(
                        code.asFloat(code.binary("and", word, -1 << Short.SIZE)),
                        code.asFloat(code.binary("shl", word, Short.SIZE)));
            default -> List.of(code.asFloat(code.binary("and", word, TF32_BITS)));
        };
    }

    private Operand half(Operand word) {
        Operand low = code.asFloat(code.cast("trunc", word, LlvmType.I16.times(LANES)));
        return code.cast("fpext", low, word.type().asFloat());
    }
}
