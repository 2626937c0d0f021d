package dev.heddle.cpu.codegen;

import dev.heddle.api.codegen.CpuLevel;
import dev.heddle.api.codegen.CpuSeat;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs warps on stacks of their own, and switches between them.
 *
 * <p>A switch is a few moves and a jump, which to LLVM clobber every register. It therefore keeps whatever is live on
 * the warp's stack, or recomputes it, and a warp can be suspended anywhere with no code of ours to save its state. The
 * fibers of a block form a ring; the thread that called the kernel is one more, outside the ring.
 */
final class Fibers {
    static final int MOST = 64;

    /** Address space, of which a warp touches a page or two. Signal handlers may run here too. */
    private static final int LEAST_STACK_BYTES = 1 << 20;

    /** A draft's values each keep a place of their own in the frame. */
    private static final int STACK_BYTES_PER_INSTRUCTION = 512;

    /** What the frame must leave of the stack. */
    static final int STACK_MARGIN = 192 << 10;

    /** Keeps the frames of a block's warps in different cache sets. */
    private static final int STAGGER = 19 * 64;

    // A fiber's record: where it goes on, its stack and frame pointers, and the next fiber of the ring.
    private static final int RESUME = 0;
    private static final int STACK = 8;
    private static final int NEXT = 24;
    private static final int RECORD_BYTES = 32;

    /** The caller's record, whose next fiber is the one to resume. The warps' records follow it. */
    private static final int CALLER = CpuSeat.PRIVATE;

    private static final int RESULT = CALLER + (1 + MOST) * RECORD_BYTES;

    /** Where the seat is free for others' use. */
    static final int STATE_END = RESULT + 8;

    /** A fiber starts as a function of this signature. The first register holds nothing; the record is its own. */
    static final String PARAMETERS =
            "(ptr %unused, ptr %record, ptr align 4096 dereferenceable(" + CpuSeat.ARGUMENTS_END + ") %seat)";

    static final Operand SEAT = new Operand(LlvmType.POINTER, "%seat");
    private static final Operand RECORD = new Operand(LlvmType.POINTER, "%record");

    private final LlvmFunction code;
    private final CpuLevel level;

    Fibers(LlvmFunction code, CpuLevel level) {
        this.code = code;
        this.level = level;
    }

    static int stackBytes(int kernelSize) {
        return (1 + kernelSize / (LEAST_STACK_BYTES / STACK_BYTES_PER_INSTRUCTION)) * LEAST_STACK_BYTES;
    }

    /** In the kernel's entry: sets up a ring of fibers that are about to start a function. */
    void create(Operand count, String function, int warpBytes) {
        Operand memory = code.load(LlvmType.POINTER, code.offset(SEAT, CpuSeat.WARP_MEMORY), 8);
        Cell counter = Cell.holding(code, LlvmType.I32.zero());
        code.repeat(() -> {
            Operand index = counter.get();
            Operand following = code.binary("add", index, 1);
            Operand more = code.compare("ult", following, count);
            Operand end =
                    code.offset(memory, code.binary("mul", code.cast("zext", following, LlvmType.I64), warpBytes));
            // As after a call, the stack pointer is 8 below a multiple of 16.
            Operand top =
                    code.offset(end, code.binary("sub", LlvmType.I32.constant(-8), code.binary("mul", index, STAGGER)));
            Operand record = record(index);
            code.store(new Operand(LlvmType.POINTER, function), code.offset(record, RESUME), 8);
            code.store(top, code.offset(record, STACK), 8);
            code.store(record(code.select(more, following, LlvmType.I32.zero())), code.offset(record, NEXT), 8);
            counter.set(following);
            return more;
        });
        code.store(record(LlvmType.I32.zero()), code.offset(SEAT, CALLER + NEXT), 8);
    }

    /** In the kernel's entry: runs the fibers until one of them gives a result. */
    Operand run() {
        transfer(code.offset(SEAT, CALLER), "movq " + NEXT + "(%rsi), %rsi");
        return code.load(LlvmType.I64, code.offset(SEAT, RESULT), 8);
    }

    /** The running fiber's place in the ring. */
    Operand index() {
        Operand distance = code.binary(
                "sub",
                code.cast("ptrtoint", RECORD, LlvmType.I32),
                code.cast("ptrtoint", record(LlvmType.I32.zero()), LlvmType.I32));
        return code.binary("udiv", distance, RECORD_BYTES);
    }

    void passToNext() {
        transfer(RECORD, "movq " + NEXT + "(%rsi), %rsi");
    }

    /** Has the kernel's entry return. If it is called to resume, this fiber goes on. */
    void passToCaller(int result) {
        code.store(LlvmType.I64.constant(result), code.offset(SEAT, RESULT), 8);
        code.store(RECORD, code.offset(SEAT, CALLER + NEXT), 8);
        transfer(RECORD, "vzeroupper\nleaq " + CALLER + "(%rdx), %rsi");
    }

    private Operand record(Operand index) {
        return code.offset(code.offset(SEAT, CALLER + RECORD_BYTES), code.binary("mul", index, RECORD_BYTES));
    }

    /** Every fiber goes on with its own record in rsi and the seat in rdx, so those two registers survive. */
    private void transfer(Operand record, String chooseTarget) {
        String assembly = """
                leaq 1f(%rip), %rax
                movq %rax, (%rsi)
                movq %rsp, 8(%rsi)
                movq %rbp, 16(%rsi)
                CHOOSE
                movq 8(%rsi), %rsp
                movq 16(%rsi), %rbp
                jmpq *(%rsi)
                1:""".replace("CHOOSE", chooseTarget);
        Stream<String> clobbered = Stream.of(
                        Stream.of("rax", "rbx", "rcx", "rdi", "memory", "flags"),
                        IntStream.range(8, 16).mapToObj(n -> "r" + n),
                        IntStream.range(0, level.includes(CpuLevel.AVX512) ? 32 : 16)
                                .mapToObj(n -> "xmm" + n),
                        IntStream.range(0, level.includes(CpuLevel.AVX512) ? 8 : 0)
                                .mapToObj(n -> "k" + n))
                .flatMap(Function.identity());
        String constraints =
                clobbered.map(name -> ",~{" + name + "}").collect(Collectors.joining("", "{rsi},{rdx}", ""));
        code.assembly(LlvmType.VOID, assembly, constraints, record, SEAT);
    }
}
