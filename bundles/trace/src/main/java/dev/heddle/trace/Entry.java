package dev.heddle.trace;

/**
 * One thing that happened. Its texts are as the program gave them; each file escapes them in its own way.
 *
 * @param kind {@code call}, {@code remark}, {@code compile}, or what a stream did
 * @param details the arguments of a call, or the like
 * @param outcome the result of a call, else empty
 */
record Entry(Track track, String kind, String name, String details, String outcome, long start, long end) {
    /** A thread or a stream. */
    record Track(long number, String name) {
        /** Keeps the numbers of streams apart from those of threads. */
        private static final long FIRST_STREAM = 1 << 30;

        static Track ofThisThread() {
            long number = Thread.currentThread().threadId();
            return new Track(number, "thread " + number);
        }

        /** A library's work has a track of its own, since it spans the kernels that it launches. */
        static Track ofStream(int device, long stream, boolean ofLibraries) {
            return new Track(
                    FIRST_STREAM + 2 * stream + (ofLibraries ? 1 : 0),
                    "device " + device + " stream " + stream + (ofLibraries ? " libraries" : ""));
        }
    }
}
