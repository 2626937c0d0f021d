package dev.heddle.nccl;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.nccl.CollectiveProvider;
import dev.heddle.api.os.NativeMemory;
import dev.heddle.nccl.Birth.VendorsPart;
import dev.heddle.nccl.Communicator.Native;
import dev.heddle.nccl.Communicator.Seat;
import dev.heddle.nccl.Meeting.Applicant;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** The calls that make communicators. */
final class Formation {
    private static final int CONFIG_MAGIC_OFFSET = 8;
    private static final int CONFIG_MAGIC = 0xcafebeef;

    /** Starts each identifier that is not a vendor's. */
    private static final UUID THIS_PROCESS = UUID.randomUUID();

    private static final AtomicLong IDENTIFIERS = new AtomicLong();

    /** Names the meeting for a communicator's nth split. */
    private record Split(Object parent, int number) {}

    private Formation() {}

    static void uniqueId(LibraryCall call, long result) {
        NativeMemory.write(Checks.pointer(result), newId(call), 0, CollectiveProvider.ID_BYTES);
    }

    private static byte[] newId(LibraryCall call) {
        return Vendor.serving(call)
                .map(backend -> Vendor.provider(call.host(), backend).newId())
                .orElseGet(() -> ByteBuffer.allocate(CollectiveProvider.ID_BYTES)
                        .putLong(THIS_PROCESS.getMostSignificantBits())
                        .putLong(IDENTIFIERS.incrementAndGet())
                        .array());
    }

    static void initRank(LibraryCall call, long result, int size, long id, int rank) {
        Checks.pointer(result);
        Checks.argument(rank >= 0 && rank < size, "there is no such rank");
        byte[] bytes = NativeMemory.at(id, CollectiveProvider.ID_BYTES).toArray(ValueLayout.JAVA_BYTE);
        Group.add(call, List.of(birth(call, result, size, bytes, rank, call.device())));
    }

    static void initRankConfig(LibraryCall call, long result, int size, long id, int rank, long config) {
        check(config);
        initRank(call, result, size, id, rank);
    }

    /** More identifiers only spread the load of a start, and every rank has the same first one. */
    static void initRankScalable(LibraryCall call, long result, int size, int rank, int count, long ids, long config) {
        Checks.argument(count > 0 && count <= size, "there must be at least one identifier, and one a rank at most");
        initRankConfig(call, result, size, Checks.pointer(ids), rank, config);
    }

    static void initAll(LibraryCall call, long results, int size, long list) {
        Checks.pointer(results);
        Checks.argument(size > 0, "there must be a device");
        int present = call.deviceCount();
        List<Integer> devices = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            int device = list == 0 ? rank : NativeMemory.getInt(list + (long) rank * Integer.BYTES);
            Checks.argument(device >= 0 && device < present, "there is no such device");
            Checks.usage(!devices.contains(device), "two ranks have the same device");
            devices.add(device);
        }
        byte[] id = newId(call.onDevice(devices.getFirst()));
        List<Birth> births = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            births.add(birth(call, results + (long) rank * Long.BYTES, size, id, rank, devices.get(rank)));
        }
        Group.add(call, births);
    }

    private static Birth birth(LibraryCall call, long result, int size, byte[] id, int rank, int device) {
        VendorsPart vendorsPart = null;
        if (ByteBuffer.wrap(id).getLong() != THIS_PROCESS.getMostSignificantBits()) {
            vendorsPart = Vendor.serving(call.onDevice(device))
                    .map(backend -> new VendorsPart(backend, (provider, made) -> provider.join(made, size, id, rank)))
                    .orElse(null);
            if (vendorsPart == null && size > 1) {
                throw Checks.lacking("the identifier is not from this process, and only on AMD GPUs can a communicator"
                        + " span processes; put all ranks in one process, or use a library such as Gloo or MPI");
            }
        }
        Applicant applicant = new Applicant(rank, 0, rank, Seat.on(call, device));
        return new Birth(result, HexFormat.of().formatHex(id), size, applicant, vendorsPart);
    }

    static void split(LibraryCall call, Communicator parent, int colour, int key, long result, long config) {
        Checks.pointer(result);
        check(config);
        int device = parent.seat.device();
        Native vendors = parent.vendors;
        VendorsPart vendorsPart = null;
        if (vendors != null && Vendor.serving(call.onDevice(device)).equals(Optional.of(vendors.backend()))) {
            vendorsPart = new VendorsPart(
                    vendors.backend(), (provider, made) -> provider.split(made, vendors.handle(), colour, key));
        }
        Object family = vendorsPart != null && parent.clique == null ? parent : parent.requireClique();
        Applicant applicant = new Applicant(parent.rank, colour, key, Seat.on(call, device));
        Split name = new Split(family, parent.splits.incrementAndGet());
        Group.add(call, List.of(new Birth(result, name, parent.size, applicant, vendorsPart)));
    }

    /** Its settings only tune NVIDIA's kernels, or allow a call to return before it is done. */
    private static void check(long config) {
        Checks.argument(
                config == 0 || NativeMemory.getInt(config + CONFIG_MAGIC_OFFSET) == CONFIG_MAGIC,
                "a configuration must start as NCCL_CONFIG_INITIALIZER");
    }
}
