package dev.heddle.nccl;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.LibraryException;
import dev.heddle.api.library.nccl.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calls that a thread has made since {@code ncclGroupStart}. Any other call is a group of its own. */
final class Group {
    private static final ThreadLocal<@Nullable Group> OPEN = new ThreadLocal<>();

    private final List<Birth> births = new ArrayList<>();
    private final Launches launches = new Launches();
    private final List<Consumer<LibraryCall>> last = new ArrayList<>();
    private int depth;
    private @Nullable LibraryException failure;

    private Group() {}

    static void start(LibraryCall call) {
        Group group = Objects.requireNonNullElseGet(OPEN.get(), Group::new);
        group.depth++;
        OPEN.set(group);
    }

    static void end(LibraryCall call) {
        Group group = OPEN.get();
        if (group == null) {
            throw Checks.failure(Result.InvalidUsage, "no group has been started");
        }
        if (--group.depth == 0) {
            OPEN.remove();
            group.run(call);
        }
    }

    static void add(LibraryCall call, Communicator communicator, long stream, Supplier<List<Operation>> checked) {
        within(call, group -> group.launches.add(communicator, stream, checked.get()));
    }

    static void add(LibraryCall call, List<Birth> births) {
        within(call, group -> group.births.addAll(births));
    }

    static void afterwards(LibraryCall call, Consumer<LibraryCall> action) {
        within(call, group -> group.last.add(action));
    }

    /** After one bad call, none of the group's is carried out. */
    private static void within(LibraryCall call, Consumer<Group> addition) {
        Group group = Objects.requireNonNullElseGet(OPEN.get(), Group::new);
        try {
            addition.accept(group);
        } catch (LibraryException e) {
            group.failure = e;
            throw e;
        }
        if (group.depth == 0) {
            group.run(call);
        }
    }

    private void run(LibraryCall call) {
        if (failure != null) {
            throw failure;
        }
        makeCommunicators(call);
        launches.submit(call);
        last.forEach(action -> action.accept(call));
    }

    /** All begin before any waits for its other ranks, which may be among them. */
    private void makeCommunicators(LibraryCall call) {
        try {
            try (Vendor vendor = new Vendor(call.host())) {
                births.forEach(birth -> birth.begin(call, vendor));
            }
            births.forEach(birth -> birth.complete(call));
        } finally {
            births.forEach(birth -> birth.tidy(call));
        }
    }
}
