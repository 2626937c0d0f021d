package dev.heddle.cpu.codegen;

import dev.heddle.api.ir.Access;
import dev.heddle.api.ir.Block;
import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Instruction;
import dev.heddle.api.ir.Op;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ir.analysis.Affine;
import dev.heddle.ir.analysis.Shapes;
import dev.heddle.ir.pass.Rewriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one access of a lane's neighbouring ones, such as the fields of a structure or an unrolled walk along a row. A
 * scattered access costs much the same whatever its width, and strided ones together may leave no gaps.
 */
final class CombineAccesses {
    private static final int MOST_ELEMENTS = 8;

    /** What accesses must have in common, but for a constant that is added to the base. */
    private record Family(Op op, Space space, boolean invariant, Type type, Value base) {}

    private record Member(Instruction access, int position, long offset, int elements) {}

    /** Members in the order of their addresses, without gaps. */
    private static final class Combination {
        final Family family;
        final List<Member> members;

        @Nullable
        Instruction load;

        Combination(Family family, List<Member> members) {
            this.family = family;
            this.members = members;
        }
    }

    private final Shapes shapes;
    private final Map<Instruction, Combination> combinations = new HashMap<>();

    private CombineAccesses(Shapes shapes) {
        this.shapes = shapes;
    }

    /** Says whether anything has changed. Keeps the routine loop-closed. */
    static boolean run(Routine routine, Shapes shapes) {
        CombineAccesses pass = new CombineAccesses(shapes);
        shapes.flow().blocks().forEach(pass::survey);
        if (pass.combinations.isEmpty()) {
            return false;
        }
        Rewriter.rewrite(routine, pass::replace);
        return true;
    }

    /** Loads move up to the first of their family and stores down to the last, past nothing that could tell. */
    private void survey(Block block) {
        SequencedMap<Family, List<Member>> open = new LinkedHashMap<>();
        int position = 0;
        for (Instruction instruction : block.instructions()) {
            Family family = familyOf(instruction);
            if (instruction.hasEffect() || instruction.op() == Op.LOAD) {
                open.entrySet().removeIf(entry -> {
                    boolean ends = !entry.getKey().equals(family) && conflicts(instruction, entry.getKey());
                    if (ends) {
                        close(entry.getKey(), entry.getValue());
                    }
                    return ends;
                });
            }
            if (family != null) {
                int elements = instruction.attribute(Access.class).elements();
                open.computeIfAbsent(family, _ -> new ArrayList<>())
                        .add(new Member(
                                instruction, position++, Addresses.displacement(instruction.operand(0)), elements));
            }
            if (open.size() > 2 * MOST_ELEMENTS) {
                Map.Entry<Family, List<Member>> oldest = open.pollFirstEntry();
                close(oldest.getKey(), oldest.getValue());
            }
        }
        open.forEach(this::close);
    }

    private @Nullable Family familyOf(Instruction instruction) {
        if (!(instruction.attribute() instanceof Access access)
                || access.order() != Access.Order.WEAK
                || access.space() == Space.LOCAL) {
            return null;
        }
        Value base = Addresses.base(instruction.operand(0));
        return new Family(instruction.op(), access.space(), access.invariant(), Window.elementType(instruction), base);
    }

    private static boolean conflicts(Instruction other, Family family) {
        if (!(other.attribute() instanceof Access access) || access.order() != Access.Order.WEAK) {
            return true;
        }
        boolean overlaps =
                access.space() == family.space() || access.space() == Space.GENERIC || family.space() == Space.GENERIC;
        boolean writes = other.op() == Op.STORE || family.op() == Op.STORE;
        return overlaps && writes && !access.invariant() && !family.invariant();
    }

    private void close(Family family, List<Member> members) {
        int bytes = family.type().bytes();
        List<Member> sorted = members.stream()
                .sorted(Comparator.comparingLong(Member::offset))
                .toList();
        for (int i = 1; i < sorted.size(); i++) {
            if (sorted.get(i).offset() < end(sorted.get(i - 1), bytes) && family.op() == Op.STORE) {
                return; // The order of these two matters.
            }
        }
        long most = Math.min((long) MOST_ELEMENTS * bytes, room(family.base()));
        for (int first = 0, next; first < sorted.size(); first = next) {
            next = first + 1;
            while (next < sorted.size()
                    && sorted.get(next).offset() == end(sorted.get(next - 1), bytes)
                    && end(sorted.get(next), bytes) - sorted.get(first).offset() <= most) {
                next++;
            }
            if (next - first > 1) {
                Combination combination = new Combination(family, sorted.subList(first, next));
                combination.members.forEach(member -> combinations.put(member.access(), combination));
            }
        }
    }

    /** How many bytes a lane has to itself. Where lanes overlap, as in a stencil, each access is a plain vector. */
    private long room(Value address) {
        return shapes.shape(address) instanceof Affine affine
                ? Math.abs(address.type().signed(affine.distance(1)))
                : Long.MAX_VALUE;
    }

    private static long end(Member member, int elementBytes) {
        return member.offset() + (long) member.elements() * elementBytes;
    }

    private @Nullable List<Value> replace(Instruction instruction, Builder code) {
        Combination combination = combinations.get(instruction);
        if (combination == null) {
            return null;
        }
        Family family = combination.family;
        List<Member> members = combination.members;
        Member own = members.stream()
                .filter(member -> member.access().equals(instruction))
                .findAny()
                .orElseThrow();
        long distance = own.offset() - members.getFirst().offset();
        Access access = new Access(
                family.space(),
                members.stream().mapToInt(Member::elements).sum(),
                Access.Order.WEAK,
                Access.Scope.BLOCK,
                family.invariant());
        if (family.op() == Op.STORE) {
            if (members.stream().allMatch(member -> member.position() <= own.position())) {
                Stream<Value> data = members.stream()
                        .flatMap(member -> member.access().operands().stream().skip(1));
                Value start = code.apply(Op.ADD, instruction.operand(0), -distance);
                code.emit(
                        Op.STORE,
                        Type.VOID,
                        access,
                        Stream.concat(Stream.of(start), data).toArray(Value[]::new));
            }
            return List.of();
        }
        Instruction load = combination.load != null
                ? combination.load
                : code.emit(Op.LOAD, family.type(), access, code.apply(Op.ADD, instruction.operand(0), -distance));
        combination.load = load;
        int first = (int) distance / family.type().bytes();
        return IntStream.range(first, first + own.elements())
                .mapToObj(i -> code.part(load, i))
                .toList();
    }
}
