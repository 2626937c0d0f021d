package dev.heddle.blas;

import static dev.heddle.api.library.blas.Parameter.AS_IS;
import static dev.heddle.api.library.blas.Parameter.OPERATION;
import static dev.heddle.api.library.blas.Parameter.OPERATION_B;
import static dev.heddle.api.library.blas.Parameter.POINT_X;
import static dev.heddle.api.library.blas.Parameter.RESULT;
import static dev.heddle.api.library.blas.Parameter.ROTATION;
import static dev.heddle.api.library.blas.Parameter.TRANSPOSE;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.blas.Immediate;
import dev.heddle.api.library.blas.Operand;
import dev.heddle.api.library.blas.Parameter;
import dev.heddle.api.library.blas.Problem;
import dev.heddle.api.library.blas.Routine;
import dev.heddle.api.library.blas.Stored;
import java.util.Set;
import java.util.function.Function;

/** The arguments of a call, read by its routine's list of parameters. */
@SuppressWarnings("EnumOrdinal") // Every call makes one, and an array is cheaper than a map of boxed numbers.
final class Request {
    private static final int PARAMETERS = Parameter.values().length;

    private final Routine routine;
    private final long[] words;
    private final Batching batching;
    private final Set<Parameter> typed;

    /** Where each parameter starts among the words. */
    private final int[] positions = new int[PARAMETERS];

    private final long batch;
    private int next;

    /** @param typed the operands whose address is followed by a {@code cudaDataType} */
    Request(Routine routine, Batching batching, Set<Parameter> typed, long[] words) {
        this.routine = routine;
        this.words = words;
        this.batching = batching;
        this.typed = typed;
        for (Parameter parameter : routine.parameters()) {
            positions[parameter.ordinal()] = next++;
            next += typed.contains(parameter) ? 1 : 0;
            next += !parameter.hasStep() ? 0 : batching == Batching.STRIDED ? 2 : 1;
        }
        batch = batching == Batching.NONE ? 1 : words[next++];
    }

    Request(Routine routine, long[] words) {
        this(routine, Batching.NONE, Set.of(), words);
    }

    Routine routine() {
        return routine;
    }

    boolean isTyped(Parameter operand) {
        return typed.contains(operand);
    }

    /** The next of the words that follow all others. */
    long trailing() {
        return words[next++];
    }

    /** Where a parameter's value or address is among the words. */
    int positionOf(Parameter parameter) {
        return positions[parameter.ordinal()];
    }

    /** The type that the caller gave for an operand. */
    DataType typeOf(Parameter operand) {
        return Types.of(words[positionOf(operand) + 1]);
    }

    Problem problem(Handle handle, DataType precision) {
        return problem(handle, precision, operand -> routine.typeOf(operand, precision));
    }

    /**
     * Checks the arguments. Scalars on the host are read now, unless the routine makes a rotation or they are its result.
     * Those keep their addresses.
     */
    Problem problem(Handle handle, DataType computed, Function<Parameter, DataType> types) {
        Problem.Builder builder =
                new Problem.Builder(routine, computed).batch(batch).allowingAtomics(handle.allowsAtomics());
        for (Parameter parameter : routine.parameters()) {
            long word = words[positionOf(parameter)];
            switch (parameter.kind()) {
                case OPTION -> builder.set(parameter, option(parameter, word, computed));
                case SIZE -> builder.set(parameter, word);
                case SCALAR -> builder.set(parameter, scalar(handle, parameter, types.apply(parameter)));
                default -> builder.set(parameter, stored(parameter, types.apply(parameter)));
            }
        }
        return Checks.checked(builder.build());
    }

    /** NVIDIA's rank updates take either kind of transposition for the one that they are defined with. */
    private long option(Parameter parameter, long value, DataType computed) {
        Result.INVALID_VALUE.unless(value >= 0 && value < parameter.letters().length());
        if ((parameter != OPERATION && parameter != OPERATION_B) || value == AS_IS) {
            return value;
        }
        return routine.isRankUpdate() ? routine.mirroring() : computed.isComplex() ? value : TRANSPOSE;
    }

    private Operand scalar(Handle handle, Parameter parameter, DataType type) {
        long address = words[positionOf(parameter)];
        // cuSOLVER transposes with geam, and gives it no second factor.
        if (address == 0 && routine == Routine.GEAM && parameter == Parameter.BETA) {
            return Immediate.of(type, 0, 0);
        }
        boolean known = handle.hasScalarsOnHost() && parameter != RESULT && !routine.has(POINT_X) && address != 0;
        return known
                ? Immediate.read(type, address, parameter == ROTATION ? 5 : 1)
                : Stored.strided(type, address, 1, 0);
    }

    private Stored stored(Parameter parameter, DataType type) {
        long address = words[positionOf(parameter)];
        int step = positionOf(parameter) + (typed.contains(parameter) ? 2 : 1);
        if (!parameter.hasStep()) {
            return Stored.strided(type, address, 1, 0);
        }
        return batching == Batching.POINTERS
                ? Stored.listed(type, address, words[step])
                : Stored.strided(type, address, words[step], batching == Batching.STRIDED ? words[step + 1] : 0);
    }
}
