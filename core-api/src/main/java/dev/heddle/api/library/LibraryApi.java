package dev.heddle.api.library;

import dev.heddle.api.HeddleException;

/**
 * The rules of one library, named as its table names it. The implementation is generated from that table. The driver
 * calls it on the program's own threads, many at once. It owns state, so its bundle stays for the life of the process.
 */
public interface LibraryApi {
    /**
     * Runs a call. It fails by throwing {@link LibraryException}, or {@link HeddleException} to tell the user why.
     *
     * @param function the function's index in the table
     * @param arguments the address of its arguments, each in eight bytes
     * @return 0, or the bits of the value for a function that returns no status
     */
    long call(LibraryCall call, int function, long arguments);
}
