package dev.heddle.api.dispatch;

/**
 * One C API, named for its table: {@code cuda} for the driver API. The launcher calls it on the program's own threads,
 * many at once.
 */
public interface ApiProvider {
    /**
     * Runs a call.
     *
     * @param function the function's index in the API's table
     * @param frame the address of the call's frame, as the table's generator lays it out
     * @return the API's result code
     */
    int call(int function, long frame);

    /** Told when the main thread calls {@code exit}, before any exit handler runs. */
    void noteExitCalled();

    /** Writes out what is due when the program exits. Calls may still follow, from later exit handlers. */
    void flush();
}
