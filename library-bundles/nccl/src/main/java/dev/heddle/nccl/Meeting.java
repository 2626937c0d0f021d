package dev.heddle.nccl;

import dev.heddle.api.library.LibraryException;
import dev.heddle.nccl.Communicator.Seat;
import dev.heddle.nccl.local.Clique;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;

/** Where the ranks of this process come together to make communicators, one for each colour. Thread-safe. */
final class Meeting {
    static final int NO_COLOUR = -1;

    private static final Map<Object, Meeting> OPEN = new HashMap<>();

    /** The new ranks of one colour are in the order of their keys, and then of their present ranks. */
    record Applicant(int rank, int colour, int key, Seat seat) {}

    /** An applicant's place in its new communicator. */
    record Place(int rank, int size, Clique clique) {}

    private final Object name;
    private final int size;
    private final Map<Integer, Applicant> applicants = new TreeMap<>();
    private final CompletableFuture<Map<Applicant, Place>> places = new CompletableFuture<>();

    private Meeting(Object name, int size) {
        this.name = name;
        this.size = size;
    }

    /** Does not wait. A meeting whose ranks disagree fails for them all. */
    static synchronized Meeting join(Object name, int size, Applicant applicant) {
        Meeting meeting = OPEN.computeIfAbsent(name, _ -> new Meeting(name, size));
        try {
            Checks.usage(size == meeting.size, "the ranks disagree on their number");
            Checks.usage(meeting.applicants.putIfAbsent(applicant.rank, applicant) == null, "a rank is taken twice");
            if (meeting.applicants.size() == size) {
                meeting.places.complete(meeting.assignPlaces());
            }
        } catch (LibraryException e) {
            meeting.places.completeExceptionally(e);
        }
        if (meeting.isOver()) {
            forget(meeting);
        }
        return meeting;
    }

    /** For when the ranks that have not come never will. */
    static synchronized void forget(Meeting meeting) {
        OPEN.remove(meeting.name, meeting);
    }

    boolean isOver() {
        return places.isDone();
    }

    Place awaitPlaceOf(Applicant applicant) {
        try {
            return Objects.requireNonNull(places.join().get(applicant));
        } catch (CompletionException e) {
            throw (LibraryException) Objects.requireNonNull(e.getCause());
        }
    }

    private Map<Applicant, Place> assignPlaces() {
        Map<Applicant, Place> assigned = new HashMap<>();
        Map<Integer, List<Applicant>> byColour = applicants.values().stream()
                .sorted(Comparator.comparingInt(Applicant::key))
                .collect(Collectors.groupingBy(Applicant::colour));
        for (List<Applicant> members : byColour.values()) {
            List<Seat> seats = members.stream().map(Applicant::seat).toList();
            Checks.usage(
                    seats.stream().map(Seat::device).distinct().count() == seats.size(),
                    "two ranks have the same device");
            Clique clique = new Clique(seats.stream().map(Seat::word).toList());
            for (int rank = 0; rank < members.size(); rank++) {
                assigned.put(members.get(rank), new Place(rank, members.size(), clique));
            }
        }
        return assigned;
    }
}
