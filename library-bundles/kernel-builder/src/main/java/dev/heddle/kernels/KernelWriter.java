package dev.heddle.kernels;

import dev.heddle.api.Dim3;
import dev.heddle.api.library.PtxKernel;
import dev.heddle.api.library.Work;
import dev.heddle.api.library.WorkQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One launch of a kernel with a one-dimensional grid, while its text and its arguments are gathered. */
public final class KernelWriter {
    private static final Map<String, PtxKernel> KERNELS = new ConcurrentHashMap<>();
    private static final List<RegisterType> TYPES = List.of(RegisterType.values());

    private final String name;
    private final RegisterType precision;
    private final StringBuilder parameters = new StringBuilder();
    private final StringBuilder prologue = new StringBuilder(1024);
    private final StringBuilder body = new StringBuilder(4096);
    private final List<Long> arguments = new ArrayList<>();
    private final IdentityHashMap<Tensor, Addressing> tensors = new IdentityHashMap<>();
    private int registers;
    private int labels;

    /**
     * Starts a kernel.
     *
     * @param precision the type of {@link #real} numbers
     */
    public KernelWriter(String name, RegisterType precision) {
        this.name = name;
        this.precision = precision;
    }

    /** An argument that counts or indexes. */
    public Register integer(long value) {
        int narrow = Math.toIntExact(value);
        return argument(RegisterType.S32, narrow);
    }

    /** An argument in the kernel's precision. */
    public Register real(double value) {
        return argument(
                precision,
                precision == RegisterType.F64
                        ? Double.doubleToRawLongBits(value)
                        : Float.floatToRawIntBits((float) value));
    }

    public Register argument(RegisterType type, long bits) {
        String parameter = "p" + arguments.size();
        parameters
                .append(arguments.isEmpty() ? ".param " : ", .param ")
                .append(type.bits())
                .append(' ')
                .append(parameter);
        arguments.add(bits);
        Register register = newRegister(type);
        prologue.append("ld.param")
                .append(type.suffix)
                .append(' ')
                .append(register)
                .append(", [")
                .append(parameter)
                .append("];\n");
        return register;
    }

    /** An integer that is part of the text. */
    public Register literal(int value) {
        return literal(RegisterType.S32, value);
    }

    /** A real number that is part of the text. */
    public Register literalReal(double value) {
        return literal(precision, value);
    }

    public Register literal(RegisterType type, double value) {
        return new Register(this, type, type.literal(value));
    }

    public Register thread() {
        return special("%tid.x");
    }

    public Register block() {
        return special("%ctaid.x");
    }

    private Register special(String register) {
        return compute(RegisterType.S32, "mov", ".b32", new Register(this, RegisterType.S32, register));
    }

    /** An element of a tensor. Indices along dimensions of size 1 are ignored. */
    public Cell at(Tensor tensor, List<Register> indices) {
        return tensors.computeIfAbsent(tensor, key -> new Addressing(this, key)).cell(indices);
    }

    public Cell at(Tensor tensor, Register... indices) {
        return at(tensor, List.of(indices));
    }

    /** The indices of an element of a row-major array, from its position. */
    public List<Register> indices(Register position, long... sizes) {
        Register[] indices = new Register[sizes.length];
        Register rest = position;
        for (int d = sizes.length - 1; d > 0; d--) {
            Register size = integer(sizes[d]);
            Register quotient = rest.over(size);
            indices[d] = rest.minus(quotient.times(size));
            rest = quotient;
        }
        if (sizes.length > 0) {
            indices[0] = rest;
        }
        return List.of(indices);
    }

    public void when(Register condition, Runnable code) {
        String end = newLabel();
        skipUnless(condition, end);
        code.run();
        body.append(end).append(":\n");
    }

    public void repeatWhile(Supplier<Register> condition, Runnable code) {
        String start = newLabel();
        body.append(start).append(":\n");
        when(condition.get(), () -> {
            code.run();
            body.append("bra ").append(start).append(";\n");
        });
    }

    public void loop(Register from, Register below, int step, Consumer<Register> code) {
        Register index = from.variable();
        repeatWhile(() -> index.lessThan(below), () -> {
            code.accept(index);
            index.set(index.plus(step));
        });
    }

    /** Runs code for each index from 0 on. */
    public void loop(Register count, Consumer<Register> code) {
        loop(literal(0), count, 1, code);
    }

    /** Deals a range out to the first threads of the block. The loop itself is uniform, which the CPU runs fastest. */
    public void share(Register from, Register below, int threads, Consumer<Register> code) {
        loop(from, below, threads, first -> {
            Register index = first.plus(thread());
            when(index.lessThan(below), () -> code.accept(index));
        });
    }

    public void barrier() {
        body.append("bar.sync 0;\n");
    }

    public void launch(WorkQueue queue, long blocks, int threads) {
        launchOf(blocks, threads).enqueue(queue);
    }

    /** A launch that can be repeated without writing the kernel again. */
    public Work launchOf(long blocks, int threads) {
        long[] bits = new long[arguments.size()];
        Arrays.setAll(bits, arguments::get);
        PtxKernel kernel = finish(threads);
        Dim3 grid = new Dim3(Math.toIntExact(blocks), 1, 1);
        return queue -> queue.launch(kernel, grid, new Dim3(threads, 1, 1), 0, bits);
    }

    /** The kernel alone, for a caller that keeps it and passes the arguments itself. */
    public PtxKernel finish(int threads) {
        StringBuilder text = new StringBuilder(body.length() + 2048);
        text.append(".version 7.0\n.target sm_80\n.address_size 64\n.visible .entry ")
                .append(name);
        text.append('(')
                .append(parameters)
                .append(")\n.reqntid ")
                .append(threads)
                .append(", 1, 1\n{\n");
        for (RegisterType type : TYPES) {
            text.append(".reg ")
                    .append(type.suffix)
                    .append(' ')
                    .append(type.prefix)
                    .append('<')
                    .append(registers)
                    .append(">;\n");
        }
        text.append(prologue).append(body).append("ret;\n}\n");
        return KERNELS.computeIfAbsent(text.toString(), module -> new PtxKernel(module, name));
    }

    Register compute(RegisterType type, String operation, String suffix, Register... operands) {
        Register result = newRegister(type);
        emit(operation, suffix, result, operands);
        return result;
    }

    void emit(String operation, String suffix, Register first, Register... others) {
        body.append(operation).append(suffix).append(' ').append(first);
        for (Register operand : others) {
            body.append(", ").append(operand);
        }
        body.append(";\n");
    }

    private void skipUnless(Register condition, String label) {
        body.append("@!").append(condition).append(" bra ").append(label).append(";\n");
    }

    private Register newRegister(RegisterType type) {
        return new Register(this, type, type.prefix + registers++);
    }

    private String newLabel() {
        return "L" + labels++;
    }
}
