package dev.heddle.fft;

import dev.heddle.api.Dim3;
import dev.heddle.api.library.DataType;
import dev.heddle.api.library.PtxKernel;
import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.fft.Axis;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/** A kernel that copies real or complex elements from one layout and precision to another. */
final class Repack {
    private static final int OUTER_AXES = 3;
    private static final int MOST_THREADS = 256;
    private static final int MOST_BLOCKS = 65_535;

    /** Blocks take rows along y and parts of a row along x. Strides are in bytes. */
    private static final String MODULE = """
            .version 7.8
            .target sm_80
            .address_size 64
            .visible .entry repack(.param .u64 from, .param .u64 to, .param .u64 rows,
                .param .u64 n0, .param .u64 from0, .param .u64 to0, .param .u64 n1, .param .u64 from1, .param .u64 to1,
                .param .u64 n2, .param .u64 from2, .param .u64 to2, .param .u64 n3)
            {
                .reg .pred done;
                .reg .b32 a, b, c;
                .reg .u64 row, rowStep, first, step, column, rest, index, value, source, target, in, out;
                .reg .$FROM_REGISTER loaded;
                .reg .$TO_REGISTER converted;
                mov.u32 a, %ctaid.x; mov.u32 b, %ntid.x; mov.u32 c, %tid.x;
                cvt.u64.u32 first, c; mad.wide.u32 first, a, b, first;
                mov.u32 a, %nctaid.x; mul.wide.u32 step, a, b;
                mov.u32 a, %ctaid.y; cvt.u64.u32 row, a;
                mov.u32 a, %nctaid.y; cvt.u64.u32 rowStep, a;
            ROW:
                ld.param.u64 value, [rows]; setp.ge.u64 done, row, value; @done ret;
                ld.param.u64 source, [from]; ld.param.u64 target, [to]; mov.u64 rest, row;
                $OUTER
                mov.u64 column, first;
            COLUMN:
                ld.param.u64 value, [n3]; setp.ge.u64 done, column, value; @done bra NEXT;
                mad.lo.u64 in, column, $FROM_STRIDE, source; mad.lo.u64 out, column, $TO_STRIDE, target;
                $COPY
                add.u64 column, column, step; bra COLUMN;
            NEXT:
                add.u64 row, row, rowStep; bra ROW;
            }
            """;

    private static final String OUTER = """
            ld.param.u64 value, [n#]; rem.u64 index, rest, value; div.u64 rest, rest, value;
            ld.param.u64 value, [from#]; mad.lo.u64 source, index, value, source;
            ld.param.u64 value, [to#]; mad.lo.u64 target, index, value, target;
            """;

    private final PtxKernel kernel;
    private final Dim3 grid;
    private final Dim3 block;
    private final long[] layout;

    /** @param axes at most four, with the input strides of the source and the output strides of the target */
    Repack(DataType from, DataType to, int parts, List<Axis> axes) {
        long fromBytes = (long) from.bytes() * parts;
        long toBytes = (long) to.bytes() * parts;
        Axis row = axes.getLast();
        List<Axis> outer = axes.subList(0, axes.size() - 1);
        long rows = Axis.count(outer);
        LongStream.Builder arguments = LongStream.builder().add(rows);
        for (int i = 0; i < OUTER_AXES; i++) {
            Axis axis = i < outer.size() ? outer.reversed().get(i) : new Axis(1, 0, 0);
            arguments.add(axis.length()).add(axis.inStride() * fromBytes).add(axis.outStride() * toBytes);
        }
        layout = arguments.add(row.length()).build().toArray();
        block = new Dim3((int) Math.min(MOST_THREADS, Math.ceilDiv(row.length(), 32) * 32), 1, 1);
        grid = new Dim3(
                (int) Math.min(MOST_BLOCKS, Math.ceilDiv(row.length(), block.x())),
                (int) Math.min(MOST_BLOCKS, rows),
                1);
        // A row's strides are constants of the code, so that a dense row becomes vector accesses.
        String module = MODULE.replace("$FROM_REGISTER", register(from))
                .replace("$TO_REGISTER", register(to))
                .replace("$FROM_STRIDE", Long.toString(row.inStride() * fromBytes))
                .replace("$TO_STRIDE", Long.toString(row.outStride() * toBytes))
                .replace("$OUTER", OUTER.replace('#', '0') + OUTER.replace('#', '1') + OUTER.replace('#', '2'))
                .replace("$COPY", copy(from, to, 0) + (parts == 2 ? copy(from, to, 1) : ""));
        kernel = new PtxKernel(module.intern(), "repack");
    }

    void enqueue(WorkQueue queue, long from, long to) {
        queue.launch(
                kernel,
                grid,
                block,
                0,
                LongStream.concat(LongStream.of(from, to), LongStream.of(layout))
                        .toArray());
    }

    private static String register(DataType type) {
        return "b" + type.bytes() * Byte.SIZE;
    }

    private static String copy(DataType from, DataType to, int part) {
        String conversion = from == to
                ? "mov." + register(to)
                : ((to == DataType.F32 ? "cvt." : "cvt.rn.") + to + "." + from).toLowerCase(Locale.ROOT);
        return "ld.global.%s loaded, [in+%d]; %s converted, loaded; st.global.%s [out+%d], converted;\n"
                .formatted(register(from), part * from.bytes(), conversion, register(to), part * to.bytes());
    }
}
