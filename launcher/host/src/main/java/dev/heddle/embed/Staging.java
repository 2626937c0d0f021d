package dev.heddle.embed;

import dev.heddle.api.session.Session;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Copies between the device and segments whose address the driver cannot be given. */
final class Staging {
    /** Small enough to stay in the processor's cache between its two copies. */
    private static final long BYTES = 512 << 10;

    /** Owns no segment, and so tells whether one is confined. */
    private static final Thread STRANGER = Thread.ofPlatform().unstarted(() -> {});

    private final Arena arena = Arena.ofShared();
    private final MemorySegment area = arena.allocate(BYTES, 64);

    void upload(Session session, long address, MemorySegment source) {
        if (staysPut(source)) {
            session.copy(address, source.address(), source.byteSize());
            return;
        }
        synchronized (this) {
            for (long done = 0; done < source.byteSize(); done += BYTES) {
                long bytes = Math.min(BYTES, source.byteSize() - done);
                MemorySegment.copy(source, done, area, 0, bytes);
                session.copy(address + done, area.address(), bytes);
            }
        }
    }

    void download(Session session, long address, MemorySegment target) {
        if (staysPut(target) && !target.isReadOnly()) {
            session.copy(target.address(), address, target.byteSize());
            return;
        }
        synchronized (this) {
            for (long done = 0; done < target.byteSize(); done += BYTES) {
                long bytes = Math.min(BYTES, target.byteSize() - done);
                session.copy(area.address(), address + done, bytes);
                MemorySegment.copy(area, 0, target, done, bytes);
            }
        }
    }

    /** The collector moves arrays, and another thread may close a shared arena in the middle of the copy. */
    private static boolean staysPut(MemorySegment segment) {
        boolean isOwn = segment.isAccessibleBy(Thread.currentThread()) && !segment.isAccessibleBy(STRANGER);
        return segment.isNative()
                && segment.scope().isAlive()
                && (isOwn || segment.scope().equals(Arena.global().scope()));
    }

    void close() {
        arena.close();
    }
}
