package dev.heddle.driver.stream;

import dev.heddle.api.HeddleException;
import dev.heddle.api.backend.Event;
import dev.heddle.api.backend.Queue;
import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.graph.Capture;
import dev.heddle.driver.graph.CapturePoint;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The streams of a context, and the order between the legacy stream and the blocking ones. Thread-safe. */
public final class StreamSet {
    private final Context context;
    private final Map<Caller, Stream> ofThreads = new ConcurrentHashMap<>();

    /** All but the legacy stream, with those that were destroyed but may still have work. */
    private final List<Stream> others = new CopyOnWriteArrayList<>();

    private final List<Stream> destroyed = new ArrayList<>();
    private final List<Channel> spareChannels = new ArrayList<>();
    private volatile Stream legacy;
    private volatile @Nullable Stream hold;
    private @Nullable Event marker;

    public StreamSet(Context context) {
        this.context = context;
        this.legacy = new Stream(context, Stream.Kind.LEGACY, 0);
    }

    public Stream legacy() {
        return legacy;
    }

    Stream ofThread(Caller caller) {
        Stream stream = ofThreads.get(caller);
        if (stream == null) {
            stream = create(Stream.Kind.BLOCKING, 0);
            ofThreads.put(caller, stream);
        }
        return stream;
    }

    /** Destroys the default stream of a thread that has ended. */
    public void forget(Caller ended) {
        Stream stream = ofThreads.remove(ended);
        if (stream != null) {
            destroy(stream);
        }
    }

    Stream create(Stream.Kind kind, int priority) {
        Stream stream = new Stream(context, kind, priority);
        others.add(stream);
        Stream holder = hold;
        if (holder != null && holder.hasWorkAfter(0)) {
            stream.submit(follower -> follow(follower, holder));
        }
        return stream;
    }

    /** Makes all later work in the context follow an operation, also that of streams that do not exist yet. */
    void holdAll(Operation operation) {
        Stream existing = hold;
        Stream holder = existing != null ? existing : create(Stream.Kind.NON_BLOCKING, 0);
        hold = holder;
        holder.submit(operation);
        synchronized (this) {
            for (Stream stream : all()) {
                if (!destroyed.contains(stream)) {
                    stream.submit(follower -> follow(follower, holder));
                }
            }
        }
    }

    /** Runs an operation of the driver's own, ordered with no stream. */
    public void submitAside(Operation operation) {
        Stream stream = create(Stream.Kind.NON_BLOCKING, 0);
        try {
            stream.submit(operation);
        } finally {
            destroy(stream);
        }
    }

    /** Runs an operation of this context in the place that it has in a stream of another, as a graph may ask. */
    public void runFor(Stream foreign, Operation operation) {
        submitAside(stream -> {
            foreign.context().streams().follow(stream, foreign);
            operation.enqueue(stream);
            follow(foreign, stream);
        });
    }

    void destroy(Stream stream) {
        abandonCapture(stream);
        synchronized (this) {
            destroyed.add(stream);
            recycle();
        }
    }

    private static void abandonCapture(Stream stream) {
        CapturePoint point = stream.capturing();
        if (point != null) {
            point.capture().abandon(stream);
        }
    }

    synchronized Channel takeChannel(int priority) {
        recycle();
        for (int i = spareChannels.size() - 1; i >= 0; i--) {
            if (spareChannels.get(i).priority() == priority) {
                return spareChannels.remove(i);
            }
        }
        return new Channel(context.device().backend(), priority);
    }

    /** Forgets the destroyed streams that have finished, and keeps their channels for new ones. */
    private void recycle() {
        for (Iterator<Stream> streams = destroyed.iterator(); streams.hasNext(); ) {
            Stream stream = streams.next();
            if (hasFinished(stream)) {
                streams.remove();
                Channel channel = stream.channelIfOpen();
                if (others.remove(stream) && channel != null) {
                    spareChannels.add(channel);
                }
            }
        }
    }

    private static boolean hasFinished(Stream stream) {
        try {
            return stream.isIdle();
        } catch (HeddleException fault) {
            // The context has noted the fault, and the channel is of no more use.
            return false;
        }
    }

    /** Makes a stream's next operation follow what CUDA's rules for the legacy stream say that it follows. */
    void order(Stream stream) {
        if (stream.kind() == Stream.Kind.BLOCKING) {
            Stream leader = legacy;
            long count = leader.submitted();
            if (leader.hasWorkAfter(stream.followsLegacy)) {
                follow(stream, leader);
                stream.followsLegacy = count;
            }
        } else if (stream.isLegacy() && !others.isEmpty()) {
            forbidImplicitCapture();
            for (Stream leader : others) {
                long count = leader.submitted();
                if (leader.kind() == Stream.Kind.BLOCKING && leader.hasWorkAfter(leader.followedByLegacy)) {
                    follow(stream, leader);
                    leader.followedByLegacy = count;
                }
            }
        }
    }

    /** Makes a stream's later work wait for all that the context has been given. */
    void followAll(Stream follower) {
        for (Stream leader : all()) {
            if (!leader.equals(follower) && leader.hasWorkAfter(0)) {
                follow(follower, leader);
            }
        }
    }

    /** The leader is one of this set. */
    private void follow(Stream follower, Stream leader) {
        Queue from = leader.queue();
        Queue to = follower.queue();
        synchronized (this) {
            if (marker == null) {
                marker = context.device().backend().newEvent(false);
            }
            from.record(marker);
            to.await(marker);
        }
    }

    /** A capture on a blocking stream, which no use of the legacy stream can be part of. */
    public @Nullable Capture blockingCapture() {
        for (Stream stream : others) {
            CapturePoint point = stream.capturing();
            if (point != null && stream.kind() == Stream.Kind.BLOCKING) {
                return point.capture();
            }
        }
        return null;
    }

    private void forbidImplicitCapture() {
        Capture capture = blockingCapture();
        if (capture != null) {
            throw capture.invalidate(Result.STREAM_CAPTURE_IMPLICIT);
        }
    }

    void synchronizeBlocking() {
        forbidImplicitCapture();
        for (Stream stream : others) {
            if (stream.kind() == Stream.Kind.BLOCKING) {
                stream.awaitOwnWork();
            }
        }
    }

    boolean blockingAreIdle() {
        forbidImplicitCapture();
        for (Stream stream : others) {
            if (stream.kind() == Stream.Kind.BLOCKING && !stream.isIdle()) {
                return false;
            }
        }
        return true;
    }

    /** Waits for all streams, and fails with the first fault. */
    public void synchronize() {
        legacy.awaitOwnWork();
        if (!others.isEmpty()) {
            for (Stream stream : others) {
                stream.awaitOwnWork();
            }
        }
    }

    /** Waits until no work uses anything, whether or not it faults. */
    public void drain() {
        for (Stream stream : all()) {
            try {
                stream.awaitOwnWork();
            } catch (HeddleException fault) {
                // The context has noted it, and its next call fails with it.
            }
        }
    }

    /** Whether all work has finished or been abandoned. */
    public boolean isQuiet() {
        return all().stream().allMatch(Stream::isQuiet);
    }

    /** A snapshot, with the legacy stream first. */
    List<Stream> all() {
        List<Stream> all = new ArrayList<>(others);
        all.addFirst(legacy);
        return all;
    }

    /** Destroys all streams, which have been drained, and starts afresh. */
    public void release() {
        for (Stream stream : all()) {
            abandonCapture(stream);
        }
        synchronized (this) {
            for (Stream stream : all()) {
                context.driver().handles().remove(stream);
                Channel channel = stream.channelIfOpen();
                if (channel != null) {
                    channel.close();
                }
            }
            for (Channel channel : spareChannels) {
                channel.close();
            }
            if (marker != null) {
                marker.close();
                marker = null;
            }
            spareChannels.clear();
            destroyed.clear();
            others.clear();
            ofThreads.clear();
            hold = null;
            legacy = new Stream(context, Stream.Kind.LEGACY, 0);
        }
    }
}
