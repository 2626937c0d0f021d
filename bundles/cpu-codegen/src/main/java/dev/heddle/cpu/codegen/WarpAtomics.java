package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Atomic;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.Shape;
import dev.heddle.ir.llvm.LlvmFunction;
import dev.heddle.ir.llvm.LlvmType;
import dev.heddle.ir.llvm.Operand;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A warp's atomics, lane by lane. A block runs on one thread, so those on shared memory are plain code. Lanes that are
 * known to have one address in global memory share one locked instruction.
 */
final class WarpAtomics {
    private final LlvmFunction code;
    private final WarpValues values;
    private final Addresses addresses;
    private final LaneLoop lanes;

    WarpAtomics(LlvmFunction code, WarpValues values, Addresses addresses, LaneLoop lanes) {
        this.code = code;
        this.values = values;
        this.addresses = addresses;
        this.lanes = lanes;
    }

    /** The vector of old values, or any vector if they are not wanted. */
    Operand update(Instruction instruction, Mask mask, boolean wanted) {
        Update update = new Update(instruction, wanted);
        Space space = update.atomic.space();
        Value address = instruction.operand(0);
        boolean locked = space.addressType() == Type.B64;
        if (values.shape(address).isUniform()
                && update.atomic.update() == Atomic.Update.ADD
                && (!wanted || values.shape(instruction.operand(1)).isUniform())) {
            return update.addAtOnce(addresses.pointer(space, address, 0), instruction.operand(1), mask, locked);
        }
        if (values.shape(address).isUniform()) {
            update.allAt(addresses.pointer(space, address, 0), mask, locked);
        } else {
            Addresses.Indexed indexed = addresses.indexed(space, address);
            UnaryOperator<Operand> index = lanes.byLane(LaneLoop.Scratch.INDICES, indexed.indices());
            Consumer<Operand> one = lane -> update.oneAt(indexed.at(code, index.apply(lane)), lane, locked);
            if (locked) {
                lanes.forEachPlainly(mask, one);
            } else {
                lanes.forEach(mask, one);
            }
        }
        LlvmType vector = update.type.times(Shape.LANES);
        return wanted ? update.offsetResults(lanes.results(vector)) : vector.undefined();
    }

    private final class Update {
        final Atomic atomic;
        final LlvmType type;
        private final boolean wanted;
        private final UnaryOperator<Operand> operand;
        private final UnaryOperator<Operand> replacement;

        /** What memory held before a sum was added to it, if the results are relative to that. */
        private @Nullable Operand origin;

        Update(Instruction instruction, boolean wanted) {
            atomic = instruction.attribute(Atomic.class);
            type = LlvmType.of(instruction.type());
            this.wanted = wanted;
            operand = byLane(LaneLoop.Scratch.OPERANDS, instruction.operand(1));
            replacement = atomic.update() == Atomic.Update.COMPARE_EXCHANGE
                    ? byLane(LaneLoop.Scratch.SECOND_OPERANDS, instruction.operand(2))
                    : operand;
        }

        private UnaryOperator<Operand> byLane(LaneLoop.Scratch array, Value value) {
            return values.shape(value).isUniform()
                    ? _ -> values.scalar(value)
                    : lanes.byLane(array, values.vector(value));
        }

        void oneAt(Operand pointer, Operand lane, boolean locked) {
            if (locked && atomic.update() == Atomic.Update.ADD) {
                keep(lane, lockedAdd(pointer, operand.apply(lane)));
            } else {
                modify(pointer, locked, old -> step(old, lane, pointer));
            }
        }

        void allAt(Operand pointer, Mask mask, boolean locked) {
            UnaryOperator<Operand> all = start -> {
                Cell value = Cell.holding(code, start);
                lanes.forEachPlainly(mask, lane -> value.set(step(value.get(), lane, pointer)));
                return value.get();
            };
            if (locked && atomic.update() == Atomic.Update.ADD) {
                origin = lockedAdd(pointer, all.apply(type.zero()));
            } else {
                modify(pointer, locked, all);
            }
        }

        /** With one amount for all, a lane finds that amount added for each active lane before it. */
        Operand addAtOnce(Operand pointer, Value amount, Mask mask, boolean locked) {
            LlvmType vector = type.times(Shape.LANES);
            Operand amounts = code.asInteger(values.vector(amount));
            Operand total = values.shape(amount).isUniform()
                    ? code.binary(
                            "mul", values.scalar(amount), code.cast("zext", code.intrinsic("ctpop", mask.bits()), type))
                    : code.call(
                            type,
                            "llvm.vector.reduce.add." + vector.mangled(),
                            code.select(mask.vector(code), amounts, vector.zero()));
            if (locked) {
                origin = lockedAdd(pointer, total);
            } else {
                origin = code.load(type, pointer, 1);
                code.store(code.binary("add", origin, total), pointer, 1);
            }
            Operand before = code.binary(
                    "and",
                    Vectors.splat(code, mask.bits(), Shape.LANES),
                    LlvmType.I32.times(Shape.LANES).constant(lane -> Mask.range(0, lane)));
            return offsetResults(
                    code.binary("mul", code.cast("zext", code.intrinsic("ctpop", before), vector), amounts));
        }

        Operand offsetResults(Operand results) {
            return origin == null ? results : code.binary("add", results, Vectors.splat(code, origin, Shape.LANES));
        }

        private Operand lockedAdd(Operand pointer, Operand amount) {
            return code.emit(type, "atomicrmw add " + pointer + ", " + amount + " seq_cst");
        }

        private void modify(Operand pointer, boolean locked, UnaryOperator<Operand> change) {
            if (!locked) {
                code.store(change.apply(code.load(type, pointer, 1)), pointer, 1);
                return;
            }
            code.repeat(() -> {
                Operand old = code.emit(
                        type, "load atomic " + type + ", " + pointer + " seq_cst, align " + type.bits() / Byte.SIZE);
                Operand changed = change.apply(old);
                Cell retry = Cell.holding(code, LlvmType.I1.zero());
                // A maximum that stays, or a lock that is taken, need not take the cache line from other threads.
                code.when(code.compare("ne", changed, old), () -> {
                    Operand outcome = code.emit(
                            LlvmType.named("{" + type + ", i1}"),
                            "cmpxchg " + pointer + ", " + old + ", " + changed + " seq_cst seq_cst");
                    retry.set(code.binary("xor", code.emit(LlvmType.I1, "extractvalue " + outcome + ", 1"), 1));
                });
                return retry.get();
            });
        }

        /** Notes what a lane found, and gives what it leaves. */
        private Operand step(Operand old, Operand lane, Operand pointer) {
            keep(lane, old);
            Operand b = operand.apply(lane);
            return switch (atomic.update()) {
                case EXCHANGE -> b;
                case COMPARE_EXCHANGE -> code.select(code.compare("eq", old, b), replacement.apply(lane), old);
                case ADD -> code.binary("add", old, b);
                case AND -> code.binary("and", old, b);
                case OR -> code.binary("or", old, b);
                case XOR -> code.binary("xor", old, b);
                case MIN_U -> code.intrinsic("umin", old, b);
                case MIN_S -> code.intrinsic("smin", old, b);
                case MAX_U -> code.intrinsic("umax", old, b);
                case MAX_S -> code.intrinsic("smax", old, b);
                case INCREMENT -> code.select(code.compare("uge", old, b), type.zero(), code.binary("add", old, 1));
                case DECREMENT -> {
                    Operand less = code.binary("sub", old, 1);
                    yield code.select(code.compare("uge", less, b), b, less);
                }
                case FADD -> addFloats(old, b, pointer);
            };
        }

        private Operand addFloats(Operand a, Operand b, Operand pointer) {
            if (type.bits() != 32 || atomic.space() == Space.SHARED) {
                return sum(a, b);
            }
            Operand flushed = flush(sum(flush(a), flush(b)));
            return atomic.space() == Space.GLOBAL
                    ? flushed
                    : code.select(addresses.isShared(pointer), sum(a, b), flushed);
        }

        private Operand sum(Operand a, Operand b) {
            return code.asInteger(code.binary("fadd", code.asFloat(a), code.asFloat(b)));
        }

        private Operand flush(Operand bits) {
            Operand subnormal = code.compare("eq", code.binary("and", bits, 0x7f80_0000), 0);
            return code.select(subnormal, code.binary("and", bits, Integer.MIN_VALUE), bits);
        }

        private void keep(Operand lane, Operand old) {
            if (wanted) {
                lanes.setResult(lane, old);
            }
        }
    }
}
