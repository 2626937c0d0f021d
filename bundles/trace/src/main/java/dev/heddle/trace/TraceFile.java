package dev.heddle.trace;

import java.io.IOException;

/** A file that all of a program's processes add to. Thread-safe. */
interface TraceFile {
    long PROCESS = ProcessHandle.current().pid();

    void add(Entry entry) throws IOException;

    void flush() throws IOException;
}
