package dev.heddle.nccl;

import dev.heddle.api.Host;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.nccl.CollectiveProvider;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.nccl.Communicator.Native;
import dev.heddle.nccl.Communicator.Seat;
import dev.heddle.nccl.Meeting.Applicant;
import dev.heddle.nccl.Meeting.Place;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The making of one rank's communicator, at the end of a group. */
final class Birth {
    /** The same request to the vendor's library, which stores its communicator in the segment. */
    record VendorsPart(String backend, BiConsumer<CollectiveProvider, MemorySegment> request) {}

    private final long result;
    private final Object meetingName;
    private final int size;
    private final Applicant applicant;
    private final @Nullable VendorsPart vendorsPart;
    private final MemorySegment vendorsResult = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG);
    private @Nullable Meeting meeting;
    private boolean published;

    Birth(long result, Object meetingName, int size, Applicant applicant, @Nullable VendorsPart vendorsPart) {
        this.result = result;
        this.meetingName = meetingName;
        this.size = size;
        this.applicant = applicant;
        this.vendorsPart = vendorsPart;
        NativeMemory.putLong(result, 0);
    }

    void begin(LibraryCall call, Vendor vendor) {
        meeting = Meeting.join(meetingName, size, applicant);
        VendorsPart part = vendorsPart;
        if (part != null) {
            vendor.onDevice(
                    call.onDevice(applicant.seat().device()),
                    part.backend,
                    provider -> part.request.accept(provider, vendorsResult));
        }
    }

    /** The vendor has waited for all ranks, so one that has not come to the meeting by now is in another process. */
    void complete(LibraryCall call) {
        Meeting joined = Objects.requireNonNull(meeting);
        Place place = vendorsPart == null || joined.isOver() ? joined.awaitPlaceOf(applicant) : null;
        if (applicant.colour() != Meeting.NO_COLOUR) {
            NativeMemory.putLong(result, call.publish(communicator(call.host(), place)));
            published = true;
        }
    }

    private Communicator communicator(Host host, @Nullable Place place) {
        Seat seat = applicant.seat();
        Native vendors = vendorsPart == null
                ? null
                : new Native(vendorsPart.backend, vendorsResult.get(ValueLayout.JAVA_LONG, 0));
        if (place != null) {
            return new Communicator(place.rank(), place.size(), seat, vendors, place.clique());
        }
        CollectiveProvider provider = Objects.requireNonNull(vendors).provider(host);
        return new Communicator(provider.rank(vendors.handle()), provider.size(vendors.handle()), seat, vendors, null);
    }

    /** Whether or not it has succeeded. */
    void tidy(LibraryCall call) {
        if (meeting != null) {
            Meeting.forget(meeting);
        }
        if (!published) {
            call.free(applicant.seat().word());
        }
    }
}
