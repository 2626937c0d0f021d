package dev.heddle.ptx.lower;

import dev.heddle.ptx.form.Form;
import dev.heddle.ptx.form.FormTable;
import dev.heddle.ptx.form.Requirement;
import dev.heddle.ptx.form.Spelling;
import dev.heddle.ptx.syntax.Header;
import dev.heddle.ptx.syntax.PtxErrors;
import dev.heddle.ptx.syntax.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the family of an instruction, or says why it has none. Thread-safe. */
public final class InstructionSet {
    /** The last version of the ISA whose instructions the tables are sure to list. */
    private static final int LAST_KNOWN_VERSION = 90;

    /** The first of the targets to which later versions add instructions. */
    private static final int STILL_GROWING = 100;

    private static final int LAST_WITH_UNROUNDED_MAD = 31;
    private static final int FIRST_WITH_SUBNORMALS = 20;

    /** An instruction that is valid, and the family that lowers it, or none if Heddle lacks it. */
    record Match(Spelling spelling, @Nullable Family family) {}

    private record Entry(Form form, Family family) {}

    private record Candidate(Form form, Requirement requirement, Match match) {}

    private final Map<String, List<Entry>> entries = new HashMap<>();
    private final List<Form> missing;
    private final Map<String, List<Candidate>> candidates = new ConcurrentHashMap<>();

    /**
     * Takes the families, and a table of valid instructions that none of them has. There an instruction need only
     * include a form's modifiers, and the opcode {@code *} stands for all.
     */
    public InstructionSet(List<Family> families, String missingForms) {
        for (Family family : families) {
            for (Form form : FormTable.read(family.forms())) {
                entries.computeIfAbsent(form.opcode(), _ -> new ArrayList<>()).add(new Entry(form, family));
            }
        }
        missing = FormTable.read(missingForms);
    }

    Match match(Statement.Command command, Header header) {
        String text = inTodaysSpelling(command.spelling(), header);
        List<Candidate> spelledAlike = candidates.computeIfAbsent(text, this::find);
        Requirement unmet = null;
        for (Candidate candidate : spelledAlike == null ? List.<Candidate>of() : spelledAlike) {
            if (candidate.form().takes(command.operands().size())) {
                if (candidate.requirement().isMetBy(header)) {
                    return candidate.match();
                }
                unmet = candidate.requirement();
            }
        }
        Spelling spelling = Spelling.of(command.spelling());
        if (unmet == null) {
            unmet = requirementIfMissing(spelling);
        }
        if (unmet == null
                ? header.version() > LAST_KNOWN_VERSION && header.target() >= STILL_GROWING
                : unmet.isMetBy(header)) {
            return new Match(spelling, null);
        }
        throw PtxErrors.invalid(command.line(), complaint(spelling, unmet, spelledAlike));
    }

    /** Writes out what old modules imply: mad.f32 rounds to nearest, and sm_1x has no subnormal floats. */
    private String inTodaysSpelling(String text, Header header) {
        boolean flushes = header.target() < FIRST_WITH_SUBNORMALS;
        if (!flushes && header.version() > LAST_WITH_UNROUNDED_MAD) {
            return text;
        }
        String rounded = text.replaceFirst("^mad(?=(\\.ftz)?(\\.sat)?\\.f32$)", "mad.rn");
        String flushing = rounded.replaceFirst("(\\.ftz)?((\\.sat)?(\\.[a-z][0-9]+)?\\.f32)", ".ftz$2");
        return flushes && candidates.computeIfAbsent(flushing, this::find) != null ? flushing : rounded;
    }

    private String complaint(Spelling spelling, @Nullable Requirement unmet, @Nullable List<Candidate> spelledAlike) {
        if (unmet != null) {
            return spelling.text() + " needs at least " + unmet;
        }
        if (spelledAlike != null) {
            String operands = spelledAlike.getFirst().form().operands();
            return spelling.text() + (operands.isEmpty() ? " takes no operands" : " takes the operands " + operands);
        }
        return entries.containsKey(spelling.opcode())
                ? spelling.text() + " is no form of " + spelling.opcode()
                : "unknown instruction " + spelling.text();
    }

    /** Gives null where there are none, so that bad input does not grow the map. */
    private @Nullable List<Candidate> find(String text) {
        Spelling spelling = Spelling.of(text);
        List<Candidate> found = new ArrayList<>();
        for (Entry entry : entries.getOrDefault(spelling.opcode(), List.of())) {
            Form form = entry.form();
            if (form.admits(spelling.modifiers())) {
                found.add(new Candidate(
                        form, form.requirementWith(spelling.modifiers()), new Match(spelling, entry.family())));
            }
        }
        return found.isEmpty() ? null : found;
    }

    private @Nullable Requirement requirementIfMissing(Spelling spelling) {
        for (Form form : missing) {
            if ((form.opcode().equals("*") || form.opcode().equals(spelling.opcode()))
                    && form.positions().stream()
                            .noneMatch(position -> Collections.disjoint(position.choices(), spelling.modifiers()))) {
                return form.requirement();
            }
        }
        return null;
    }
}
