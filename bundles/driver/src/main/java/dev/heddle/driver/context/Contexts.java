package dev.heddle.driver.context;

import static dev.heddle.api.os.NativeMemory.getInt;
import static dev.heddle.api.os.NativeMemory.getLong;
import static dev.heddle.driver.call.Checks.require;
import static dev.heddle.driver.call.Out.offerLong;
import static dev.heddle.driver.call.Out.putInt;
import static dev.heddle.driver.call.Out.putLong;

import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.Checks;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.device.VisibleDevice;

/** The calls that create and destroy contexts, and that work each thread's stack of them. */
public final class Contexts {
    private static final int FIRST_API_VERSION = 3010;
    private static final int AFFINITY_COUNT = 8;
    private static final int GRAPHICS_PARAMETERS = 16;

    private Contexts() {}

    public static void cuCtxCreateV1(Caller caller, long context, int flags, int device) {
        create(caller, context, flags, device, FIRST_API_VERSION);
    }

    public static void cuCtxCreate(Caller caller, long context, int flags, int device) {
        create(caller, context, flags, device, Context.API_VERSION);
    }

    public static void cuCtxCreate(Caller caller, long context, long affinities, int count, int flags, int device) {
        require(count == 0, Result.UNSUPPORTED_EXEC_AFFINITY);
        cuCtxCreate(caller, context, flags, device);
    }

    public static void cuCtxCreate(Caller caller, long context, long parameters, int flags, int device) {
        if (parameters != 0 && getLong(parameters + GRAPHICS_PARAMETERS) != 0) {
            throw Checks.unsupported("a context that shares a graphics queue");
        }
        cuCtxCreate(caller, context, 0, parameters == 0 ? 0 : getInt(parameters + AFFINITY_COUNT), flags, device);
    }

    private static void create(Caller caller, long out, int flags, int ordinal, int apiVersion) {
        VisibleDevice device = caller.device(ordinal);
        require(out != 0);
        ContextSettings.checkFlags(flags);
        Context context = Context.create(caller.driver(), device, apiVersion);
        context.settings().setFlags(flags);
        caller.push(context);
        putLong(out, context.handle());
    }

    public static void cuCtxDestroy(Caller caller, long handle) {
        Context context = named(caller, handle);
        require(!context.isPrimary(), Result.INVALID_CONTEXT);
        context.end();
        if (context.equals(caller.top())) {
            caller.pop();
        }
    }

    public static void cuCtxAttach(Caller caller, long out, int flags) {
        Context context = caller.context();
        require(out != 0 && flags == 0);
        context.retain();
        putLong(out, context.handle());
    }

    public static void cuCtxDetach(Caller caller, long handle) {
        Context context = caller.contextInAnyState();
        require(context.handle() == handle && context.dropReference(), Result.INVALID_CONTEXT);
        if (!context.isActive()) {
            caller.pop();
        }
    }

    public static void cuCtxPushCurrent(Caller caller, long handle) {
        caller.push(named(caller, handle));
    }

    public static void cuCtxPopCurrent(Caller caller, long popped) {
        offerLong(popped, caller.contextInAnyState().handle());
        caller.pop();
    }

    public static void cuCtxSetCurrent(Caller caller, long handle) {
        caller.driver().devices();
        Context context = handle == 0 ? null : named(caller, handle);
        caller.pop();
        if (context != null) {
            caller.push(context);
        }
    }

    public static void cuCtxGetCurrent(Caller caller, long current) {
        caller.driver().devices();
        Context context = caller.top();
        putLong(current, context == null ? 0 : context.handle());
    }

    public static void cuCtxGetDevice(Caller caller, long device) {
        putInt(device, caller.contextInAnyState().device().ordinal());
    }

    public static void cuCtxGetDevice(Caller caller, long device, long handle) {
        putInt(device, namedOrCurrent(caller, handle).device().ordinal());
    }

    public static void cuCtxGetApiVersion(Caller caller, long handle, long version) {
        Context context = caller.contextOrCurrent(handle);
        require(context.isActive(), Result.INVALID_CONTEXT);
        putInt(version, context.apiVersion());
    }

    public static void cuCtxGetId(Caller caller, long handle, long id) {
        Context context = caller.contextOrCurrent(handle);
        require(context.isActive(), Result.CONTEXT_IS_DESTROYED);
        putLong(id, context.id());
    }

    public static void cuCtxSynchronize(Caller caller) {
        cuCtxSynchronize(caller, 0);
    }

    public static void cuCtxSynchronize(Caller caller, long handle) {
        Context context = namedOrCurrent(caller, handle);
        caller.driver().captures().forbidIn(context);
        context.synchronize();
    }

    /**
     * For the forms to which CUDA 13 added a context. Bindings that prefer any symbol ending in _v2, as numba's do, call
     * them without it, so whatever is no context stands for the current one.
     */
    private static Context namedOrCurrent(Caller caller, long handle) {
        Context context = caller.handles().find(handle, Context.class);
        return context == null ? caller.contextInAnyState() : context;
    }

    private static Context named(Caller caller, long handle) {
        require(handle != 0);
        return caller.handles().get(handle, Context.class, Result.INVALID_CONTEXT);
    }
}
