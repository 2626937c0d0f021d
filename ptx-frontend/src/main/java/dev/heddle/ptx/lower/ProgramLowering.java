package dev.heddle.ptx.lower;

import dev.heddle.api.Dim3;
import dev.heddle.api.HeddleException;
import dev.heddle.api.frontend.Binding;
import dev.heddle.api.frontend.Signature;
import dev.heddle.api.ir.Builder;
import dev.heddle.api.ir.Constant;
import dev.heddle.api.ir.Routine;
import dev.heddle.api.ir.Slot;
import dev.heddle.api.ir.Space;
import dev.heddle.api.ir.Type;
import dev.heddle.api.ir.Value;
import dev.heddle.ptx.link.LinkedUnits;
import dev.heddle.ptx.link.Symbol;
import dev.heddle.ptx.syntax.Declaration;
import dev.heddle.ptx.syntax.Limits;
import dev.heddle.ptx.syntax.PtxErrors;
import dev.heddle.ptx.syntax.StateSpace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lowers one kernel, and holds what it shares with the functions that it reaches. Serves once. */
public final class ProgramLowering {
    private static final int MAX_BLOCK_EXTENT = 1 << 20;

    private final LinkedUnits units;
    private final InstructionSet instructionSet;
    private final Symbol root;
    private final List<Signature.Parameter> parameters = new ArrayList<>();
    private final List<Binding> bindings = new ArrayList<>();
    private final Map<String, Integer> bindingIndices = new HashMap<>();
    private final Map<Symbol, Routine> routines = new HashMap<>();
    private final Deque<Symbol> pending = new ArrayDeque<>();
    private final IdentityHashMap<Declaration, Slot> slots = new IdentityHashMap<>();
    private final Map<String, String> gaps = new LinkedHashMap<>();
    private int parameterBytes;
    private long sharedBytes;
    private long localBytes;
    private long knownSharedBytes;
    private boolean asksForSharedBytes;

    public ProgramLowering(LinkedUnits units, InstructionSet instructionSet, Symbol root) {
        this.units = units;
        this.instructionSet = instructionSet;
        this.root = root;
    }

    public LoweredKernel lowerWithCallees() {
        Routine kernel = routine(root);
        while (!pending.isEmpty()) {
            lower(pending.removeFirst());
        }
        if (asksForSharedBytes && knownSharedBytes != sharedBytes) {
            ProgramLowering again = new ProgramLowering(units, instructionSet, root);
            again.knownSharedBytes = sharedBytes;
            return again.lowerWithCallees();
        }
        return new LoweredKernel(kernel, signature(), new LinkedHashMap<>(gaps));
    }

    /** Checks the kernel or function by lowering it, and gives the functions that it calls. */
    public List<Symbol> lowerAlone() {
        routine(root);
        lower(pending.removeFirst());
        signature();
        return List.copyOf(pending);
    }

    private void lower(Symbol function) {
        try {
            if (function.isDefined()) {
                new RoutineLowering(this, function, routine(function)).lower();
            }
        } catch (HeddleException e) {
            throw PtxErrors.within(function.item(), e);
        }
    }

    private Signature signature() {
        Map<String, List<Long>> tuning = root.head().tuning();
        if (tuning.containsKey(".maxntid") && tuning.containsKey(".reqntid")) {
            throw invalid("has both .maxntid and .reqntid");
        }
        if (sharedBytes > Limits.STATIC_SHARED_BYTES) {
            throw invalid(
                    "declares " + sharedBytes + " bytes of shared memory, more than " + Limits.STATIC_SHARED_BYTES);
        }
        if (localBytes > Limits.LOCAL_BYTES) {
            throw invalid("declares " + localBytes + " bytes of local memory, more than " + Limits.LOCAL_BYTES);
        }
        Dim3 cluster = extent(tuning.get(".reqnctapercluster"));
        if (cluster != null && cluster.count() > 1) {
            gap(
                    root,
                    root.item().line(),
                    ".reqnctapercluster is not supported; build for an older target, such as -arch=sm_80");
        }
        Dim3 most = extent(tuning.get(".maxntid"));
        return new Signature(
                List.copyOf(parameters),
                List.copyOf(bindings),
                (int) sharedBytes,
                (int) localBytes,
                most == null ? 0 : (int) Math.min(most.count(), Integer.MAX_VALUE),
                extent(tuning.get(".reqntid")),
                root.unit().header().target());
    }

    private @Nullable Dim3 extent(@Nullable List<Long> numbers) {
        if (numbers == null) {
            return null;
        }
        if (numbers.isEmpty() || numbers.size() > 3 || numbers.stream().anyMatch(n -> n < 1 || n > MAX_BLOCK_EXTENT)) {
            throw invalid("gives no valid extent for its blocks");
        }
        int[] extent = {1, 1, 1};
        for (int axis = 0; axis < numbers.size(); axis++) {
            extent[axis] = numbers.get(axis).intValue();
        }
        return new Dim3(extent[0], extent[1], extent[2]);
    }

    private HeddleException invalid(String complaint) {
        return PtxErrors.invalid(root.item().line(), root.item().title() + " " + complaint);
    }

    LinkedUnits units() {
        return units;
    }

    InstructionSet instructionSet() {
        return instructionSet;
    }

    /** The routine of a function, which will be filled in. */
    Routine routine(Symbol function) {
        Routine routine = routines.get(function);
        if (routine == null) {
            routine = new Routine(function.name());
            routines.put(function, routine);
            pending.add(function);
        }
        return routine;
    }

    /** Gives the kernel's next parameter its offset. All come before any binding. */
    int placeParameter(Declaration parameter) {
        long offset = align(parameterBytes, parameter);
        if (parameter.space() != StateSpace.PARAM || offset + parameter.bytes() > Limits.PARAMETER_BYTES) {
            throw PtxErrors.invalid(
                    parameter.line(), "a kernel takes at most " + Limits.PARAMETER_BYTES + " bytes, all in .param");
        }
        parameters.add(new Signature.Parameter((int) offset, (int) parameter.bytes()));
        parameterBytes = (int) (offset + parameter.bytes());
        return (int) offset;
    }

    /** Loads an address that the driver passes. */
    Value binding(Builder ir, Binding.Kind kind, String variable) {
        int index = bindingIndices.computeIfAbsent(kind + " " + variable, _ -> {
            bindings.add(new Binding(kind, variable));
            return bindings.size() - 1;
        });
        int offset = new Signature(parameters, bindings, 0, 0, 0, null, 0).bindingOffset(index);
        return ir.load(Space.ARGUMENTS, Type.B64, Constant.b32(offset));
    }

    /** The slot of a shared or local variable, or of a call's parameter. Only those in use take memory. */
    Slot slot(Declaration variable) {
        return slots.computeIfAbsent(variable, this::newSlot);
    }

    private Slot newSlot(Declaration variable) {
        if (variable.bytes() > Limits.LOCAL_BYTES) {
            throw PtxErrors.invalid(variable.line(), variable.name() + " is too large for " + variable.space());
        }
        int bytes = (int) variable.bytes();
        if (variable.space() == StateSpace.SHARED) {
            sharedBytes = variable.isUnsized() ? sharedBytes : align(sharedBytes, variable) + bytes;
            return new Slot(
                    variable.name(), Space.SHARED, variable.isUnsized() ? Slot.DYNAMIC : bytes, variable.alignment());
        }
        if (variable.space() == StateSpace.LOCAL) {
            localBytes = align(localBytes, variable) + bytes;
        }
        return new Slot(variable.name(), Space.LOCAL, bytes, variable.alignment());
    }

    private static long align(long offset, Declaration variable) {
        return Math.ceilDiv(offset, variable.alignment()) * variable.alignment();
    }

    /** The size of all static shared memory, which is known only when the kernel has been lowered once. */
    long staticSharedBytes() {
        asksForSharedBytes = true;
        return knownSharedBytes;
    }

    /** Notes the first use of something that Heddle lacks. */
    void gap(Symbol function, int line, String what) {
        String place = function.equals(root) ? "" : ", in " + function.item().title();
        gaps.putIfAbsent(what, root.item().title() + place + ", line " + line + ": " + what);
    }
}
