package dev.heddle.api.library;

/** A status of a library's own that needs no explanation. Programs probe with failing calls, so it has no stack trace. */
public final class LibraryException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int code;

    public LibraryException(String name, int code) {
        super(name, null, false, false);
        this.code = code;
    }

    public int code() {
        return code;
    }
}
