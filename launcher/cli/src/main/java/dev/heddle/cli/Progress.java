package dev.heddle.cli;

import java.io.Console;
import java.time.Duration;
import java.util.Optional;

/** Shows how far a number of steps has come: as a bar on a terminal, and else as a line for each tenth. Thread-safe. */
final class Progress {
    private static final int BAR_WIDTH = 30;
    private static final int LINES = 10;
    private static final String ERASE_LINE = "\r\033[K";

    private final boolean onTerminal =
            Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
    private final long start = System.nanoTime();
    private final String subject;
    private final long total;
    private long done;
    private boolean ended;

    Progress(String subject, long total) {
        this.subject = subject;
        this.total = total;
        if (total > 0) {
            draw();
        }
    }

    synchronized void step() {
        done++;
        if (onTerminal || LINES * done / total > LINES * (done - 1) / total) {
            draw();
        }
    }

    /** Writes a line that stays. */
    synchronized void report(String message) {
        if (!ended) {
            System.err.println((onTerminal ? ERASE_LINE : "") + "heddle: " + message);
            if (onTerminal) {
                draw();
            }
        }
    }

    /** Takes the bar away, and shows nothing further. */
    synchronized void end() {
        if (onTerminal && !ended) {
            System.err.print(ERASE_LINE);
        }
        ended = true;
    }

    private void draw() {
        if (ended) {
            return;
        }
        int filled = (int) (BAR_WIDTH * done / total);
        long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
        String line = "[%s%s] %3d%%  %d of %d %s  %d:%02d"
                .formatted(
                        "#".repeat(filled),
                        "-".repeat(BAR_WIDTH - filled),
                        100 * done / total,
                        done,
                        total,
                        subject,
                        seconds / 60,
                        seconds % 60);
        System.err.print(onTerminal ? ERASE_LINE + line : line + System.lineSeparator());
    }
}
