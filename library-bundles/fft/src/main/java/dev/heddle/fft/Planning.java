package dev.heddle.fft;

import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.fft.FftProvider;
import dev.heddle.api.os.NativeMemory;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** The many ways to describe a transform, each of which comes down to a {@link Shape}. */
final class Planning {
    private static final int MOST_AXES = 3;

    /** The arguments for one side of an advanced layout. */
    private record Side(long embedding, long stride, long distance) {}

    private Planning() {}

    static void plan1d(LibraryCall call, long planOut, int nx, int type, int batch) {
        plan(call, planOut, () -> Shape.basic(type, batch, nx));
    }

    static void plan2d(LibraryCall call, long planOut, int nx, int ny, int type) {
        plan(call, planOut, () -> Shape.basic(type, 1, nx, ny));
    }

    static void plan3d(LibraryCall call, long planOut, int nx, int ny, int nz, int type) {
        plan(call, planOut, () -> Shape.basic(type, 1, nx, ny, nz));
    }

    static void planMany(
            LibraryCall call,
            long planOut,
            int rank,
            long n,
            long inembed,
            int istride,
            int idist,
            long onembed,
            int ostride,
            int odist,
            int type,
            int batch) {
        Side in = new Side(inembed, istride, idist);
        Side out = new Side(onembed, ostride, odist);
        plan(call, planOut, () -> many(Type.of(type), rank, n, in, out, batch, Integer.BYTES));
    }

    static void estimate1d(LibraryCall call, int nx, int type, int batch, long workSizeOut) {
        estimate(Shape.basic(type, batch, nx), workSizeOut);
    }

    static void estimate2d(LibraryCall call, int nx, int ny, int type, long workSizeOut) {
        estimate(Shape.basic(type, 1, nx, ny), workSizeOut);
    }

    static void estimate3d(LibraryCall call, int nx, int ny, int nz, int type, long workSizeOut) {
        estimate(Shape.basic(type, 1, nx, ny, nz), workSizeOut);
    }

    static void estimateMany(
            LibraryCall call,
            int rank,
            long n,
            long inembed,
            int istride,
            int idist,
            long onembed,
            int ostride,
            int odist,
            int type,
            int batch,
            long workSizeOut) {
        Side in = new Side(inembed, istride, idist);
        Side out = new Side(onembed, ostride, odist);
        estimate(many(Type.of(type), rank, n, in, out, batch, Integer.BYTES), workSizeOut);
    }

    static void describe1d(LibraryCall call, Purpose purpose, int plan, int nx, int type, int batch, long workSizeOut) {
        describe(call, purpose, Plans.find(plan), Shape.basic(type, batch, nx), workSizeOut);
    }

    static void describe2d(LibraryCall call, Purpose purpose, int plan, int nx, int ny, int type, long workSizeOut) {
        describe(call, purpose, Plans.find(plan), Shape.basic(type, 1, nx, ny), workSizeOut);
    }

    static void describe3d(
            LibraryCall call, Purpose purpose, int plan, int nx, int ny, int nz, int type, long workSizeOut) {
        describe(call, purpose, Plans.find(plan), Shape.basic(type, 1, nx, ny, nz), workSizeOut);
    }

    static void describeMany(
            LibraryCall call,
            Purpose purpose,
            int plan,
            int rank,
            long n,
            long inembed,
            int istride,
            int idist,
            long onembed,
            int ostride,
            int odist,
            int type,
            int batch,
            long workSizeOut) {
        Side in = new Side(inembed, istride, idist);
        Side out = new Side(onembed, ostride, odist);
        describe(
                call,
                purpose,
                Plans.find(plan),
                many(Type.of(type), rank, n, in, out, batch, Integer.BYTES),
                workSizeOut);
    }

    static void describeMany64(
            LibraryCall call,
            Purpose purpose,
            int plan,
            int rank,
            long n,
            long inembed,
            long istride,
            long idist,
            long onembed,
            long ostride,
            long odist,
            int type,
            long batch,
            long workSizeOut) {
        Side in = new Side(inembed, istride, idist);
        Side out = new Side(onembed, ostride, odist);
        describe(
                call, purpose, Plans.find(plan), many(Type.of(type), rank, n, in, out, batch, Long.BYTES), workSizeOut);
    }

    static void describeXt(
            LibraryCall call,
            Purpose purpose,
            int plan,
            int rank,
            long n,
            long inembed,
            long istride,
            long idist,
            int inputType,
            long onembed,
            long ostride,
            long odist,
            int outputType,
            long batch,
            long workSizeOut,
            int executionType) {
        Type type = Type.of(inputType, outputType, executionType);
        Side in = new Side(inembed, istride, idist);
        Side out = new Side(onembed, ostride, odist);
        describe(call, purpose, Plans.find(plan), many(type, rank, n, in, out, batch, Long.BYTES), workSizeOut);
    }

    private static void plan(LibraryCall call, long planOut, Supplier<Shape> description) {
        Result.INVALID_VALUE.unless(planOut != 0);
        // A failure must not leave an older plan's handle there, for the program to destroy again.
        NativeMemory.putInt(planOut, 0);
        Shape shape = description.get();
        shape.check();
        Plan plan = new Plan();
        make(call, plan, shape);
        Plans.publish(plan, planOut);
    }

    private static void estimate(Shape shape, long workSizeOut) {
        shape.check();
        Plans.reportWorkSize(workSizeOut);
    }

    private static void describe(LibraryCall call, Purpose purpose, Plan plan, Shape shape, long workSizeOut) {
        estimate(shape, workSizeOut);
        if (purpose == Purpose.MAKE_PLAN) {
            make(call, plan, shape);
        }
    }

    private static void make(LibraryCall call, Plan plan, Shape shape) {
        // Programs check their plans more often than their executions, so a missing library should show here.
        call.provider(FftProvider.class).load();
        plan.make(shape);
    }

    private static Shape many(Type type, int rank, long lengths, Side in, Side out, long batch, int integerBytes) {
        Result.INVALID_VALUE.unless(rank >= 1 && rank <= MOST_AXES && lengths != 0);
        Result.INVALID_VALUE.unless((in.embedding == 0) == (out.embedding == 0));
        Shape.Layouts advanced = in.embedding == 0
                ? null
                : new Shape.Layouts(
                        new Layout(integers(in.embedding, rank, integerBytes), in.stride, in.distance),
                        new Layout(integers(out.embedding, rank, integerBytes), out.stride, out.distance));
        return new Shape(type, integers(lengths, rank, integerBytes), batch, advanced);
    }

    private static List<Long> integers(long address, int count, int bytes) {
        return LongStream.range(0, count)
                .map(i -> address + i * bytes)
                .mapToObj(at -> bytes == Long.BYTES ? NativeMemory.getLong(at) : NativeMemory.getInt(at))
                .toList();
    }
}
