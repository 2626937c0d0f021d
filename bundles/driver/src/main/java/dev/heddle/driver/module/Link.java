package dev.heddle.driver.module;

import static dev.heddle.driver.call.Checks.require;
import static dev.heddle.driver.call.Out.offerLong;
import static dev.heddle.driver.call.Out.putLong;

import dev.heddle.api.HeddleException;
import dev.heddle.driver.call.Caller;
import dev.heddle.driver.call.Checks;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.call.In;
import dev.heddle.driver.call.LentMemory;
import dev.heddle.driver.call.Resource;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.context.Owned;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The state of a link, and the calls on it. The result is PTX, in an image that any load accepts. */
public final class Link extends Resource implements Owned {
    private static final int INPUT_NVVM = 5;

    private final Context context;
    private final JitOptions options;
    private final List<MemorySegment> inputs = new ArrayList<>();
    private final LentMemory results = new LentMemory();

    private Link(Context context, JitOptions options) {
        this.context = context;
        this.options = options;
    }

    private static Link of(Caller caller, long handle) {
        return caller.handles().get(handle, Link.class, Result.INVALID_HANDLE);
    }

    public static void cuLinkCreate(Caller caller, int optionCount, long options, long values, long out) {
        Context context = caller.context();
        require(out != 0);
        Link link = new Link(context, new JitOptions(optionCount, options, values));
        putLong(out, caller.handles().add(link));
        context.own(link);
    }

    public static void cuLinkAddData(
            Caller caller,
            long handle,
            int type,
            long data,
            long bytes,
            long name,
            int optionCount,
            long options,
            long values) {
        Link link = of(caller, handle);
        require(data != 0 && bytes > 0 && bytes < Integer.MAX_VALUE);
        link.add(
                type,
                ImageSource.selfContained(MemorySegment.ofArray(In.bytes(data, (int) bytes))),
                new JitOptions(optionCount, options, values));
    }

    public static void cuLinkAddFile(
            Caller caller, long handle, int type, long path, int optionCount, long options, long values) {
        of(caller, handle).add(type, ImageSource.readFile(path), new JitOptions(optionCount, options, values));
    }

    private synchronized void add(int type, MemorySegment input, JitOptions inputOptions) {
        require(type >= 0 && type <= INPUT_NVVM);
        long begun = options.begin();
        inputOptions.begin();
        try {
            if (type == INPUT_NVVM) {
                throw Checks.unsupported("linking NVVM bitcode, as opposed to PTX,");
            }
            context.driver().frontend().check(input);
        } catch (HeddleException e) {
            throw options.failed(inputOptions.failed(e));
        }
        inputs.add(input);
        options.succeeded(begun, "checked input " + inputs.size());
    }

    public static void cuLinkComplete(Caller caller, long handle, long image, long bytes) {
        of(caller, handle).complete(image, bytes);
    }

    private synchronized void complete(long imageOut, long bytesOut) {
        require(imageOut != 0);
        Driver driver = context.driver();
        long begun = options.begin();
        byte[] image;
        try {
            image = driver.frontend().link(inputs);
        } catch (HeddleException e) {
            throw options.failed(e);
        }
        options.succeeded(begun, "linked " + inputs.size() + " inputs");
        if (inputs.size() > 1 && ImageSource.runsOriginals(driver)) {
            driver.linkedImages().add(MemorySegment.ofArray(image));
        }
        putLong(imageOut, results.copyOf(image));
        offerLong(bytesOut, image.length);
    }

    public static void cuLinkDestroy(Caller caller, long handle) {
        Link link = of(caller, handle);
        require(link.context.disown(link), Result.INVALID_HANDLE);
        link.release();
    }

    @Override
    public void release() {
        context.driver().handles().remove(this);
        results.release();
    }
}
