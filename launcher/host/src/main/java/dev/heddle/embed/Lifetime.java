package dev.heddle.embed;

import dev.heddle.api.session.Session;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The only way to the session. Nothing is closed while a call is under way, and no call starts on what has been
 * closed, so no address reaches the driver after its memory has been freed.
 */
final class Lifetime {
    private final ReadWriteLock lock;
    private final Session session;
    private final @Nullable Lifetime parent;
    private final String name;
    private final Consumer<Session> release;
    private boolean closed;

    private Lifetime(
            ReadWriteLock lock, Session session, @Nullable Lifetime parent, String name, Consumer<Session> release) {
        this.lock = lock;
        this.session = session;
        this.parent = parent;
        this.name = name;
        this.release = release;
    }

    static Lifetime of(Session session) {
        return new Lifetime(new ReentrantReadWriteLock(), session, null, "Heddle", _ -> {});
    }

    /** One that ends with this one at the latest. {@code release} runs only if it is closed before that. */
    Lifetime child(String name, Consumer<Session> release) {
        return new Lifetime(lock, session, this, name, release);
    }

    <T> T get(Function<Session, T> call) {
        Lock shared = lock.readLock();
        shared.lock();
        try {
            requireOpen();
            return call.apply(session);
        } finally {
            shared.unlock();
        }
    }

    void run(Consumer<Session> call) {
        get(open -> {
            call.accept(open);
            return true;
        });
    }

    /** Within a call, checks a further object that the call uses. */
    void include(Lifetime other) {
        if (!other.lock.equals(lock)) {
            throw new IllegalArgumentException("the " + other.name + " belongs to another Heddle");
        }
        other.requireOpen();
    }

    void close() {
        close(release);
    }

    /** Runs the action unless the lifetime has ended already. */
    void close(Consumer<Session> action) {
        Lock exclusive = lock.writeLock();
        exclusive.lock();
        try {
            if (ended() == null) {
                closed = true;
                action.accept(session);
            }
        } finally {
            exclusive.unlock();
        }
    }

    private void requireOpen() {
        Lifetime ended = ended();
        if (ended != null) {
            throw new IllegalStateException("the " + ended.name + " has been closed");
        }
    }

    private @Nullable Lifetime ended() {
        if (closed) {
            return this;
        }
        return parent == null ? null : parent.ended();
    }
}
