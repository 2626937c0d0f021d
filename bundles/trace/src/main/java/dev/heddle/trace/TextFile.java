package dev.heddle.trace;

import java.io.FileOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** A line for each entry. Each is written at once, so a crash loses none, and whole, so processes do not mix theirs. */
final class TextFile implements TraceFile {
    private final FileOutputStream out;

    TextFile(Path file) throws IOException {
        this.out = new FileOutputStream(file.toFile(), true);
    }

    @Override
    public void add(Entry entry) throws IOException {
        String what = switch (entry.kind()) {
            case "call" -> entry.name() + "(" + entry.details() + ") = " + entry.outcome();
            case "remark" -> "# " + entry.name();
            default -> entry.kind() + " " + Escapes.quoted(entry.name()) + " " + entry.details();
        };
        String duration = entry.kind().equals("remark") ? "" : " <" + seconds(entry.end() - entry.start()) + ">";
        String line = seconds(entry.start()) + " [" + PROCESS + " "
                + entry.track().name() + "] " + Escapes.visible(what) + duration + "\n";
        out.write(line.getBytes(StandardCharsets.UTF_8));
    }

    private static String seconds(long nanos) {
        return BigDecimal.valueOf(nanos / 1000, 6).toPlainString();
    }

    @Override
    public void flush() {}
}
