package dev.heddle.ir.llvm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;

/** A function being written, an instruction at a time. It starts in the block {@link #ENTRY}. */
public final class LlvmFunction {
    public static final Label ENTRY = new Label("entry");

    private final LlvmModule module;
    private final String header;
    private final StringBuilder allocas = new StringBuilder();
    private final List<StringBuilder> pieces = new ArrayList<>();
    private Map<String, Operand> computedInBlock = new HashMap<>();
    private StringBuilder body = new StringBuilder();
    private Label current = ENTRY;
    private int names;

    /** A phi whose incoming values are added as they become known. */
    public static final class Phi {
        private final Operand value;
        private final StringBuilder text = new StringBuilder();
        private String separator = " ";

        private Phi(Operand value) {
            this.value = value;
            text.append("  " + value.text() + " = phi " + value.type());
        }

        public Operand value() {
            return value;
        }

        public void add(Operand incoming, Label from) {
            text.append(separator + "[" + incoming.text() + ", %" + from.name() + "]");
            separator = ", ";
        }
    }

    LlvmFunction(LlvmModule module, String header) {
        this.module = module;
        this.header = header;
        pieces.add(body);
    }

    public LlvmModule module() {
        return module;
    }

    // Any instruction.

    /** Writes an instruction that has a result, given its text behind the equals sign. */
    public Operand emit(LlvmType type, String instruction) {
        Operand result = register(type);
        body.append("  ")
                .append(result.text())
                .append(" = ")
                .append(instruction)
                .append('\n');
        return result;
    }

    /** The same for an instruction whose result depends on its text alone, which a block therefore needs only once. */
    public Operand compute(LlvmType type, String instruction) {
        Operand result = computedInBlock.get(instruction);
        if (result == null) {
            result = emit(type, instruction);
            computedInBlock.put(instruction, result);
        }
        return result;
    }

    public void statement(String instruction) {
        body.append("  ").append(instruction).append('\n');
    }

    /** Calls a function or an intrinsic, and declares it. */
    public Operand call(LlvmType result, String name, Operand... arguments) {
        module.declare(name, result, arguments);
        return invoke(result, "@" + name, arguments);
    }

    /** The same for one that gives equal results for equal arguments within a block. */
    public Operand callPure(LlvmType result, String name, Operand... arguments) {
        module.declare(name, result, arguments);
        return compute(result, callText(result, "@" + name, arguments));
    }

    /** Calls an intrinsic that is overloaded on the type of its first argument, and returns that type. */
    public Operand intrinsic(String name, Operand... arguments) {
        LlvmType type = arguments[0].type();
        return call(type, "llvm." + name + "." + type.mangled(), arguments);
    }

    /** Calls inline assembly that has side effects. */
    public Operand assembly(LlvmType result, String code, String constraints, Operand... arguments) {
        return invoke(result, "asm sideeffect " + LlvmModule.quoted(code) + ", \"" + constraints + "\"", arguments);
    }

    /** Calls what is declared already, given the callee's text. */
    public Operand invoke(LlvmType result, String callee, Operand... arguments) {
        String call = callText(result, callee, arguments);
        if (result.equals(LlvmType.VOID)) {
            statement(call);
            return result.undefined();
        }
        return emit(result, call);
    }

    private static String callText(LlvmType result, String callee, Operand... arguments) {
        StringJoiner call = new StringJoiner(", ", "call " + result + " " + callee + "(", ")");
        for (Operand argument : arguments) {
            call.add(argument.toString());
        }
        return call.toString();
    }

    // Values.

    public Operand binary(String opcode, Operand a, Operand b) {
        return compute(a.type(), opcode + " " + a + ", " + b.text());
    }

    public Operand binary(String opcode, Operand a, long b) {
        return binary(opcode, a, a.type().constant(b));
    }

    /** An {@code icmp} or {@code fcmp}, by the operands' type. */
    public Operand compare(String predicate, Operand a, Operand b) {
        String opcode = a.type().isFloat() ? "fcmp " : "icmp ";
        return compute(LlvmType.I1.times(a.type().lanes()), opcode + predicate + " " + a + ", " + b.text());
    }

    public Operand compare(String predicate, Operand a, long b) {
        return compare(predicate, a, a.type().constant(b));
    }

    public Operand select(Operand condition, Operand ifTrue, Operand ifFalse) {
        return compute(ifTrue.type(), "select " + condition + ", " + ifTrue + ", " + bitcast(ifFalse, ifTrue.type()));
    }

    /** A conversion such as {@code zext}; nothing if the value has the type already. */
    public Operand cast(String opcode, Operand value, LlvmType type) {
        return value.type().equals(type) ? value : compute(type, opcode + " " + value + " to " + type);
    }

    public Operand bitcast(Operand value, LlvmType type) {
        return cast("bitcast", value, type);
    }

    public Operand asInteger(Operand value) {
        return bitcast(value, value.type().asInteger());
    }

    public Operand asFloat(Operand value) {
        return bitcast(value, value.type().asFloat());
    }

    public Operand extract(Operand vector, Operand index) {
        return compute(vector.type().times(0), "extractelement " + vector + ", " + index);
    }

    public Operand insert(Operand vector, Operand element, int index) {
        return compute(vector.type(), "insertelement " + vector + ", " + element + ", i32 " + index);
    }

    /** The vector of so many lanes whose each is the lane of {@code a} then {@code b} that a function picks. */
    public Operand shuffle(Operand a, Operand b, int lanes, IntToLongFunction pick) {
        Operand picks = LlvmType.I32.times(lanes).constant(pick);
        return emit(a.type().times(lanes), "shufflevector " + a + ", " + b + ", " + picks);
    }

    // Memory.

    /** An {@code alloca} in the entry block, in address space 0. */
    public Operand alloca(LlvmType type, int alignment) {
        Operand pointer = register(LlvmType.POINTER);
        allocas.append("  " + pointer.text() + " = alloca " + type + ", align " + alignment + "\n");
        return pointer;
    }

    /** A pointer moved by a signed number of bytes. */
    public Operand offset(Operand pointer, Operand bytes) {
        return compute(pointer.type(), "getelementptr i8, " + pointer + ", " + bytes);
    }

    public Operand offset(Operand pointer, long bytes) {
        return bytes == 0 ? pointer : offset(pointer, LlvmType.I64.constant(bytes));
    }

    public Operand load(LlvmType type, Operand pointer, int alignment) {
        return emit(type, "load " + type + ", " + pointer + ", align " + alignment);
    }

    public void store(Operand value, Operand pointer, int alignment) {
        statement("store " + value + ", " + pointer + ", align " + alignment);
    }

    // Control flow.

    public Label newLabel() {
        return new Label("b" + names++);
    }

    /** The block being written. */
    public Label current() {
        return current;
    }

    /** Starts a block. The one before must have ended. */
    public void begin(Label label) {
        body.append(label.name()).append(":\n");
        current = label;
        if (!computedInBlock.isEmpty()) {
            // Clearing would take as long as the largest block so far.
            computedInBlock = new HashMap<>();
        }
    }

    public Phi phi(LlvmType type) {
        Phi phi = new Phi(register(type));
        body = new StringBuilder("\n");
        pieces.add(phi.text);
        pieces.add(body);
        return phi;
    }

    public void jump(Label target) {
        statement("br " + target);
    }

    public void branch(Operand condition, Label ifTrue, Label ifFalse) {
        statement("br " + condition + ", " + ifTrue + ", " + ifFalse);
    }

    /** Goes on in a new block, which no pass merges with the one before. It takes no instruction. */
    public void cutBlock() {
        Label next = newLabel();
        statement("callbr void asm \"\", \"\"() to " + next + " []");
        begin(next);
    }

    /** Writes code that runs only if the condition holds, and goes on behind it. */
    public void when(Operand condition, Runnable then) {
        Label taken = newLabel();
        Label after = newLabel();
        branch(condition, taken, after);
        begin(taken);
        then.run();
        jump(after);
        begin(after);
    }

    /** Writes both sides of a branch whose condition holds so many times for each time that it does not. */
    public void either(Operand condition, int odds, Runnable ifTrue, Runnable ifFalse) {
        Label taken = newLabel();
        Label other = newLabel();
        Label after = newLabel();
        String weights = module.metadata("!{!\"branch_weights\", i32 " + odds + ", i32 1}");
        statement("br " + condition + ", " + taken + ", " + other + ", !prof " + weights);
        begin(taken);
        ifTrue.run();
        jump(after);
        begin(other);
        ifFalse.run();
        jump(after);
        begin(after);
    }

    /** Writes a body that runs once, and again for as long as the value that it returns is true. */
    public void repeat(Supplier<Operand> loop) {
        Label head = newLabel();
        Label after = newLabel();
        jump(head);
        begin(head);
        branch(loop.get(), head, after);
        begin(after);
    }

    private Operand register(LlvmType type) {
        return new Operand(type, "%v" + names++);
    }

    void appendTo(StringBuilder text) {
        text.append("\ndefine " + header + " {\n" + ENTRY.name() + ":\n").append(allocas);
        pieces.forEach(text::append);
        text.append("}\n");
    }
}
