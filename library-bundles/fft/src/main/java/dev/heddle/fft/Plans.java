package dev.heddle.fft;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.os.NativeMemory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The handles of plans, and their settings. A {@code cufftHandle} is an int, so these are not the driver's handles. */
final class Plans {
    private static final int PLAN_NULL = -1;
    private static final int WORKAREA_MINIMAL = 0;
    private static final int PATIENT_JIT = 1;
    private static final int MAX_NUM_HOST_THREADS = 2;

    private static final Map<Integer, Plan> PLANS = new ConcurrentHashMap<>();
    private static final AtomicInteger LAST_HANDLE = new AtomicInteger();

    private Plans() {}

    static Plan find(int handle) {
        Plan plan = PLANS.get(handle);
        if (plan == null) {
            throw Result.INVALID_PLAN.failure();
        }
        return plan;
    }

    /** Stores a new handle for a plan at an address. */
    static void publish(Plan plan, long handleOut) {
        Result.INVALID_VALUE.unless(handleOut != 0);
        int handle;
        do {
            handle = LAST_HANDLE.updateAndGet(last -> last % Integer.MAX_VALUE + 1);
        } while (PLANS.putIfAbsent(handle, plan) != null);
        NativeMemory.putInt(handleOut, handle);
    }

    /**
     * Answers that no work area is needed. Work takes what it needs from its stream's scratch memory, since that differs
     * between backends and a plan may move from one to another.
     */
    static void reportWorkSize(long workSizeOut) {
        Result.INVALID_VALUE.unless(workSizeOut != 0);
        NativeMemory.putLong(workSizeOut, 0);
    }

    static void create(LibraryCall call, long handleOut) {
        publish(new Plan(), handleOut);
    }

    static void destroy(LibraryCall call, int handle) {
        Result.INVALID_PLAN.unless(handle == PLAN_NULL || PLANS.remove(handle) != null);
    }

    static void setStream(LibraryCall call, int handle, long stream) {
        find(handle).setStream(stream);
    }

    static void getSize(LibraryCall call, int handle, long workSizeOut) {
        find(handle).shape();
        reportWorkSize(workSizeOut);
    }

    static void setWorkArea(LibraryCall call, int handle, long workArea) {
        find(handle);
    }

    /** Every plan already needs the least that a policy can ask for. */
    static void setWorkAreaPolicy(LibraryCall call, int handle, int policy, long workSize) {
        find(handle);
        Result.INVALID_PLAN.unless(policy == WORKAREA_MINIMAL);
    }

    static void setAutoAllocation(LibraryCall call, int handle, int autoAllocate) {
        find(handle);
    }

    static void setProperty(LibraryCall call, int handle, int property, long value) {
        withProperty(handle, property).setPatientJit(value);
    }

    static void getProperty(LibraryCall call, int handle, int property, long valueOut) {
        long value = withProperty(handle, property).patientJit();
        Result.INVALID_VALUE.unless(valueOut != 0);
        NativeMemory.putLong(valueOut, value);
    }

    static void resetProperty(LibraryCall call, int handle, int property) {
        setProperty(call, handle, property, 0);
    }

    private static Plan withProperty(int handle, int property) {
        Plan plan = find(handle);
        Result.NOT_SUPPORTED.unless(property != MAX_NUM_HOST_THREADS);
        Result.INVALID_VALUE.unless(property == PATIENT_JIT);
        return plan;
    }
}
