package dev.heddle.ir.pass;

import static dev.heddle.ir.pass.Kernels.ALL;
import static dev.heddle.ir.pass.Kernels.argument;
import static dev.heddle.ir.pass.Kernels.assertKeepsMeaning;
import static dev.heddle.ir.pass.Kernels.count;
import static dev.heddle.ir.pass.Kernels.either;
import static dev.heddle.ir.pass.Kernels.element;
import static dev.heddle.ir.pass.Kernels.exitIf;
import static dev.heddle.ir.pass.Kernels.isOdd;
import static dev.heddle.ir.pass.Kernels.lower;
import static dev.heddle.ir.pass.Kernels.lowered;
import static dev.heddle.ir.pass.Kernels.mix;
import static dev.heddle.ir.pass.Kernels.output;
import static dev.heddle.ir.pass.Kernels.thread;
import static dev.heddle.ir.pass.Kernels.times;
import static dev.heddle.ir.pass.Kernels.variable;
import static dev.heddle.ir.pass.Kernels.word;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.api.codegen.BlockShape;
import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Atomic;
import dev.heddle.api.ir.Attribute;
import dev.heddle.api.ir.Barrier;
import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Slot;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.api.ir.Variable;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class WaitingTest {
    private static final Value FLAG = Constant.b64(4000);
    private static final Value TOTAL = Constant.b64(4004);

    private final Slot shared = new Slot("s", Space.SHARED, 512, 4);

    @Test
    void lanesTakeALockInTurn() {
        int[] memory = assertKeepsMeaning(
                code -> {
                    code.repeat(() -> code.compare(
                            Op.NE,
                            atomic(code, Atomic.Update.COMPARE_EXCHANGE, FLAG, Constant.b32(0), Constant.b32(1)),
                            0));
                    code.store(Space.GLOBAL, TOTAL, code.apply(Op.ADD, code.load(Space.GLOBAL, Type.B32, TOTAL), 1));
                    atomic(code, Atomic.Update.EXCHANGE, FLAG, Constant.b32(0));
                },
                70);
        assertThat(memory[1001]).isEqualTo(70);
    }

    @Test
    void aWarpWaitsForTheOneAfterIt() {
        int[] memory = assertKeepsMeaning(
                code -> either(
                        code,
                        code.compare(Op.LT_U, thread(code), 32),
                        () -> {
                            awaitFlag(code);
                            output(code, poll(code));
                        },
                        () -> atomic(code, Atomic.Update.EXCHANGE, FLAG, Constant.b32(5))),
                64);
        assertThat(memory).startsWith(5, 5);
    }

    @Test
    void shufflesMeetAcrossSites() {
        int[] memory = assertKeepsMeaning(
                code -> either(
                        code,
                        isOdd(code, thread(code)),
                        () -> output(code, swap(code, ALL, code.apply(Op.MUL, thread(code), 10))),
                        () -> output(code, swap(code, ALL, thread(code)))),
                40);
        assertThat(memory).startsWith(10, 0, 30, 2);
    }

    @Test
    void collectivesMeetAcrossIterations() {
        int[] memory = assertKeepsMeaning(
                code -> times(
                        code,
                        Constant.b32(2),
                        turn -> code.when(
                                isOdd(code, code.apply(Op.ADD, thread(code), turn)),
                                () -> output(code, swap(code, ALL, thread(code))))),
                32);
        assertThat(memory).startsWith(1, 0, 3, 2);
    }

    @ParameterizedTest
    @CsvSource({"1, false", "1, true", "32, true"})
    void barriersMeetAcrossSites(int splittingBit, boolean aligned) {
        int[] memory = assertKeepsMeaning(
                code -> either(
                        code,
                        code.compare(Op.NE, code.apply(Op.AND, thread(code), splittingBit), 0),
                        () -> exchange(code, splittingBit, aligned),
                        () -> exchange(code, splittingBit, aligned)),
                128);
        assertThat(memory[0]).isEqualTo(splittingBit);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCKSTEP", "PAIRED"})
    void barriersOnBothSidesOfABranchBecomeOne(Lanes lanes) {
        Routine routine = lower(
                code -> either(
                        code, isOdd(code, thread(code)), () -> exchange(code, 1, true), () -> exchange(code, 3, true)),
                new BlockShape.Any(),
                lanes);
        assertThat(count(routine, Op.BARRIER)).isOne();
        assertThat(count(routine, Op.ACTIVE_LANES) + count(routine, Op.YIELD)).isZero();
    }

    @Test
    void aBarrierComesAfterTheStoresOfLanesThatExit() {
        int[] memory = assertKeepsMeaning(
                code -> either(
                        code,
                        isOdd(code, thread(code)),
                        () -> exchange(code, 1, true),
                        () -> code.store(Space.SHARED, element(code, shared, thread(code)), Constant.b32(7))),
                64);
        assertThat(memory).startsWith(0, 7, 0, 7);
    }

    @Test
    void countsVotesOfTheThreadsThatAreLeft() {
        int[] memory = assertKeepsMeaning(
                code -> {
                    exitIf(code, code.compare(Op.LT_U, Constant.b32(69), thread(code)));
                    Variable hash = variable(code, Constant.b32(0));
                    times(code, Constant.b32(2), turn -> {
                        Value vote = code.compare(Op.LT_U, turn, thread(code));
                        mix(code, hash, barrier(code, Barrier.Action.COUNT, Constant.b32(0), 0, vote));
                    });
                    output(code, code.read(hash));
                },
                128);
        assertThat(memory[0]).isEqualTo(69 * 31 + 68);
    }

    @Test
    void teamsCountTheirOwnVotes() {
        int[] memory = assertKeepsMeaning(
                code -> {
                    Value team = code.apply(Op.SHR_U, thread(code), 6);
                    output(
                            code,
                            barrier(code, Barrier.Action.COUNT, team, 64, code.compare(Op.LT_U, thread(code), 70)));
                },
                128);
        assertThat(List.of(memory[0], memory[127])).containsExactly(64, 6);
    }

    @ParameterizedTest
    @EnumSource(names = {"WAIT", "ARRIVE"})
    void aBarrierPairsWithOneWhoseOperandsAreComputed(Barrier.Action action) {
        int[] memory = assertKeepsMeaning(
                code -> either(
                        code,
                        code.compare(Op.LT_U, thread(code), 32),
                        () -> {
                            barrier(
                                    code,
                                    Barrier.Action.WAIT,
                                    Constant.b32(1),
                                    action == Barrier.Action.WAIT ? 0 : 64,
                                    Constant.FALSE);
                            output(code, code.load(Space.SHARED, Type.B32, element(code, shared, code.lane())));
                        },
                        () -> {
                            code.store(Space.SHARED, element(code, shared, code.lane()), thread(code));
                            barrier(code, action, code.apply(Op.SHR_U, thread(code), 5), 64, Constant.FALSE);
                        }),
                64);
        assertThat(memory).startsWith(32, 33);
    }

    @Test
    void aProducerFeedsConsumersThroughNamedBarriers() {
        Value full = Constant.b32(1);
        Value free = Constant.b32(2);
        int[] memory = assertKeepsMeaning(
                code -> either(
                        code,
                        code.compare(Op.LT_U, thread(code), 32),
                        () -> times(code, Constant.b32(3), turn -> {
                            code.store(Space.SHARED, element(code, shared, code.lane()), turn);
                            barrier(code, Barrier.Action.ARRIVE, full, 96, Constant.FALSE);
                            barrier(code, Barrier.Action.WAIT, free, 96, Constant.FALSE);
                        }),
                        () -> {
                            Variable hash = variable(code, Constant.b32(0));
                            times(code, Constant.b32(3), _ -> {
                                barrier(code, Barrier.Action.WAIT, full, 96, Constant.FALSE);
                                mix(code, hash, code.load(Space.SHARED, Type.B32, element(code, shared, code.lane())));
                                barrier(code, Barrier.Action.ARRIVE, free, 96, Constant.FALSE);
                            });
                            output(code, code.read(hash));
                        }),
                96);
        assertThat(memory[95]).isEqualTo(33);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCKSTEP", "PAIRED"})
    void ordinaryKernelsPayNothing(Lanes lanes) {
        Routine routine = lower(
                code -> {
                    exitIf(code, code.compare(Op.LE_U, argument(code, Type.B32, 0), thread(code)));
                    times(code, argument(code, Type.B32, 4), _ -> {
                        exchange(code, 1, true);
                        code.when(
                                code.compare(Op.LT_U, thread(code), 32),
                                () -> output(code, swap(code, ALL, thread(code))));
                        ExpandBarriers.plainBarrier(code, true);
                    });
                    Value odd = code.emit(Op.BALLOT, Type.B32, Attribute.NONE, ALL, isOdd(code, thread(code)));
                    code.when(isOdd(code, thread(code)), () -> output(code, swap(code, odd, thread(code))));
                    output(code, swap(code, ALL, thread(code)));
                },
                new BlockShape.Any(),
                lanes);
        assertThat(count(routine, Op.ACTIVE_LANES) + count(routine, Op.YIELD)).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCKSTEP", "PAIRED"})
    void aGridBarrierOnlyYields(Lanes lanes) {
        Routine routine = lower(
                code -> {
                    ExpandBarriers.plainBarrier(code, false);
                    code.when(code.compare(Op.EQ, thread(code), 0), () -> {
                        atomic(code, Atomic.Update.ADD, FLAG, Constant.b32(1));
                        awaitFlag(code);
                    });
                    ExpandBarriers.plainBarrier(code, false);
                    output(code, thread(code));
                },
                new BlockShape.Any(),
                lanes);
        assertThat(IrText.print(routine)).containsOnlyOnce("yield[device]").doesNotContain("active_lanes");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBroadcastBoundPartsAPairOfWarpsOnlyIfItDiffersBetweenThem(boolean differs) {
        Routine routine = lower(
                code -> {
                    Value bound = differs ? thread(code) : argument(code, Type.B32, 0);
                    times(
                            code,
                            code.emit(Op.SHUFFLE, Type.B32, Attribute.NONE, ALL, bound, Constant.b32(0)),
                            _ -> exchange(code, 1, true));
                    exchange(code, 3, true);
                },
                new BlockShape.Any(),
                Lanes.PAIRED);
        assertThat(count(routine, Op.ACTIVE_LANES) + count(routine, Op.BALLOT) > 0)
                .isEqualTo(differs);
    }

    @Test
    void schedulesOnlyBetweenTheBarriersAroundAHazard() {
        Consumer<Builder> body = code -> times(code, Constant.b32(2), turn -> {
            exchange(code, 1, true);
            ExpandBarriers.plainBarrier(code, true);
            exitIf(code, code.compare(Op.EQ, code.apply(Op.SHR_U, thread(code), 1), turn));
            either(
                    code,
                    isOdd(code, thread(code)),
                    () -> output(code, swap(code, ALL, turn)),
                    () -> output(code, swap(code, ALL, thread(code))));
            ExpandBarriers.plainBarrier(code, true);
        });
        assertThat(assertKeepsMeaning(body, 96)).startsWith(1, 0, 3, 2, 1, 4);
        Routine routine = lower(body, new BlockShape.Any(), Lanes.PAIRED);
        assertThat(count(routine, Op.SHUFFLE)).isOne();
        assertThat(count(routine, Op.BARRIER)).isEqualTo(3);
    }

    @Test
    void yieldsWhereOneThreadPollsForItsBlock() {
        assertThat(lowered(code -> code.repeat(() -> {
                    code.when(
                            code.compare(Op.EQ, thread(code), 0),
                            () -> code.store(Space.SHARED, code.address(shared), poll(code)));
                    ExpandBarriers.plainBarrier(code, true);
                    return code.compare(Op.EQ, code.load(Space.SHARED, Type.B32, code.address(shared)), 0);
                })))
                .containsOnlyOnce("yield[device]");
    }

    @Test
    void loopsThatProgressAloneDoNotYield() {
        assertThat(lowered(code -> {
                    Variable seen = variable(code, poll(code));
                    code.repeat(() -> {
                        Value expected = code.read(seen);
                        code.write(
                                seen,
                                atomic(
                                        code,
                                        Atomic.Update.COMPARE_EXCHANGE,
                                        FLAG,
                                        expected,
                                        code.apply(Op.MUL, expected, 3)));
                        return code.compare(Op.NE, code.read(seen), expected);
                    });
                    code.repeat(() -> {
                        Value job = atomic(code, Atomic.Update.ADD, TOTAL, Constant.b32(1));
                        output(code, job);
                        return code.compare(Op.LT_U, job, 100);
                    });
                    Variable bucket = variable(code, thread(code));
                    code.repeat(() -> {
                        code.write(bucket, code.apply(Op.AND, code.apply(Op.ADD, code.read(bucket), 1), 255));
                        Value address = word(code, code.read(bucket));
                        return code.compare(
                                Op.NE,
                                atomic(code, Atomic.Update.COMPARE_EXCHANGE, address, Constant.b32(0), thread(code)),
                                0);
                    });
                    times(code, Constant.b32(9), turn -> code.when(isOdd(code, poll(code)), () -> output(code, turn)));
                }))
                .doesNotContain("yield");
    }

    /** Stores the thread's number, and outputs that of a partner. */
    private void exchange(Builder code, int distance, boolean aligned) {
        code.store(Space.SHARED, element(code, shared, thread(code)), thread(code));
        ExpandBarriers.plainBarrier(code, aligned);
        output(
                code,
                code.load(Space.SHARED, Type.B32, element(code, shared, code.apply(Op.XOR, thread(code), distance))));
    }

    private static Value swap(Builder code, Value members, Value value) {
        return code.emit(Op.SHUFFLE, Type.B32, Attribute.NONE, members, value, code.apply(Op.XOR, code.lane(), 1));
    }

    private static Value barrier(Builder code, Barrier.Action action, Value number, int threads, Value vote) {
        Type type = action == Barrier.Action.COUNT ? Type.B32 : Type.VOID;
        return code.emit(Op.BARRIER, type, new Barrier(action, true), number, Constant.b32(threads), vote);
    }

    private static Value atomic(Builder code, Atomic.Update update, Value... operands) {
        return code.emit(
                Op.ATOMIC,
                Type.B32,
                new Atomic(update, Space.GLOBAL, Access.Order.RELAXED, Access.Scope.DEVICE),
                operands);
    }

    private static Value poll(Builder code) {
        return code.emit(
                Op.LOAD, Type.B32, new Access(Space.GLOBAL, 1, Access.Order.ACQUIRE, Access.Scope.DEVICE, false), FLAG);
    }

    private static void awaitFlag(Builder code) {
        code.repeat(() -> code.compare(Op.EQ, poll(code), 0));
    }
}
