package dev.heddle.trace;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.math.BigDecimal;
import java.nio.channels.FileLock;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * A JSON array of Chrome's trace events, which Perfetto opens. Entries are written in batches, so that writing does not
 * distort their times. After each batch the file is whole.
 */
final class TimelineFile implements TraceFile {
    private static final int BATCH_CHARACTERS = 1 << 18;
    private static final byte[] END = "\n]\n".getBytes(StandardCharsets.US_ASCII);

    private final RandomAccessFile file;
    private final Set<Entry.Track> named = new HashSet<>();

    /** Events, each behind a comma. */
    private final StringBuilder batch = new StringBuilder();

    TimelineFile(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
        name("process_name", 0, ProcessHandle.current().info().command().orElse("program"));
    }

    @Override
    public synchronized void add(Entry entry) throws IOException {
        if (named.add(entry.track())) {
            name("thread_name", entry.track().number(), entry.track().name());
        }
        boolean instant = entry.kind().equals("remark");
        begin(instant ? "i" : "X", entry.name(), entry.track().number())
                .append(",\"cat\":")
                .append(Escapes.quoted(entry.kind()))
                .append(",\"ts\":")
                .append(microseconds(entry.start()))
                .append(instant ? "" : ",\"dur\":" + microseconds(entry.end() - entry.start()))
                .append(",\"args\":{\"details\":")
                .append(Escapes.quoted(entry.details()))
                .append(entry.outcome().isEmpty() ? "" : ",\"result\":" + Escapes.quoted(entry.outcome()))
                .append("}}");
        if (batch.length() > BATCH_CHARACTERS) {
            flush();
        }
    }

    private void name(String what, long track, String name) {
        begin("M", what, track)
                .append(",\"args\":{\"name\":")
                .append(Escapes.quoted(name))
                .append("}}");
    }

    private StringBuilder begin(String phase, String name, long track) {
        return batch.append(",\n{\"ph\":\"" + phase + "\",\"name\":" + Escapes.quoted(name) + ",\"pid\":" + PROCESS
                + ",\"tid\":" + track);
    }

    private static String microseconds(long nanos) {
        return BigDecimal.valueOf(nanos, 3).toPlainString();
    }

    @Override
    public synchronized void flush() throws IOException {
        if (batch.isEmpty()) {
            return;
        }
        try (FileLock _ = file.getChannel().lock()) {
            if (file.length() == 0 || isEmptyArray()) {
                batch.setCharAt(0, '[');
                file.seek(0);
            } else {
                seekEnd();
            }
            file.write((batch + "\n]\n").getBytes(StandardCharsets.UTF_8));
        } finally {
            batch.setLength(0);
        }
    }

    /** As heddle run leaves it, so that a program that never uses CUDA has a timeline too. */
    private boolean isEmptyArray() throws IOException {
        seekEnd();
        return file.getFilePointer() == 1;
    }

    /** Goes to the bracket that closes the array. */
    private void seekEnd() throws IOException {
        long end = Math.max(0, file.length() - END.length);
        byte[] found = new byte[END.length];
        file.seek(end);
        if (file.read(found) != END.length || !Arrays.equals(found, END)) {
            throw new IOException("it holds something other than a timeline");
        }
        file.seek(end);
    }
}
