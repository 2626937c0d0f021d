package dev.heddle.ptx.link;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds where an access stands in the PTX and, by its {@code .loc} directives, in the program's source. */
public final class AccessPlaces {
    private static final Pattern LOCATION = Pattern.compile(
            "\\s*\\.loc\\s+(?<place>(?<file>\\d+)\\s+(?<line>\\d+)\\s+\\d+)(?:.*inlined_at\\s+(?<caller>\\d+\\s+\\d+\\s+\\d+))?.*");
    private static final Pattern FILE = Pattern.compile("\\s*\\.file\\s+(\\d+)\\s+\"([^\"]*)\".*");
    private static final Pattern FUNCTION = Pattern.compile("(?:\\s*\\.\\w+\\s+)*\\.(?:entry|func)\\b.*");

    private AccessPlaces() {}

    /** An instruction knows its line but not its unit, so this takes the first unit that has an access there. */
    public static List<String> of(LinkedUnits program, Symbol kernel, int line) {
        return Stream.concat(Stream.of(kernel.unit()), program.units().stream())
                .map(unit ->
                        new String(unit.text(), StandardCharsets.UTF_8).lines().toList())
                .filter(lines ->
                        line > 0 && line <= lines.size() && lines.get(line - 1).contains("["))
                .findFirst()
                .map(lines -> describe(lines, line))
                .orElse(List.of());
    }

    private static List<String> describe(List<String> lines, int line) {
        String instruction = lines.get(line - 1).strip().replaceAll("[\\s\\p{Cntrl}]+", " ");
        return Stream.concat(Stream.of("PTX line " + line + ": " + instruction), sources(lines, line).stream())
                .toList();
    }

    /** The place, and then those of the calls that it was inlined at. Each of them has an earlier directive of its own. */
    private static List<String> sources(List<String> lines, int line) {
        Map<String, String> files = new HashMap<>();
        lines.stream()
                .map(FILE::matcher)
                .filter(Matcher::matches)
                .forEach(file -> files.put(file.group(1), file.group(2).replaceAll("\\p{Cntrl}", " ")));
        List<String> places = new ArrayList<>();
        String caller = null;
        for (String text : lines.subList(0, line).reversed()) {
            Matcher location = LOCATION.matcher(text);
            if (FUNCTION.matcher(text).matches()) {
                break;
            }
            if (location.matches() && (caller == null || caller.equals(location.group("place")))) {
                places.add(files.get(location.group("file")) + ":" + location.group("line"));
                caller = location.group("caller");
                if (caller == null) {
                    break;
                }
            }
        }
        return places;
    }
}
