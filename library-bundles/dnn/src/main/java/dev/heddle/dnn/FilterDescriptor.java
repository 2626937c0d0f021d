package dev.heddle.dnn;

import dev.heddle.api.library.Layout;
import dev.heddle.api.library.LibraryCall;

/** A {@code cudnnFilterDescriptor_t}. */
final class FilterDescriptor extends Descriptor<FilterDescriptor.Filter> {
    record Filter(Layout layout, int format) {}

    Layout layout() {
        return value().layout;
    }

    static void set4d(LibraryCall call, FilterDescriptor filter, int type, int format, int k, int c, int h, int w) {
        filter.set(new Filter(TensorDescriptor.packed(format, type, k, c, h, w), format));
    }

    static void setNd(LibraryCall call, FilterDescriptor filter, int type, int format, int rank, long sizes) {
        filter.set(new Filter(TensorDescriptor.packed(format, type, TensorDescriptor.dimensions(sizes, rank)), format));
    }

    static void get4d(
            LibraryCall call, FilterDescriptor filter, long type, long format, long k, long c, long h, long w) {
        filter.putKind(type, format);
        Arguments.putEach(filter.layout().sizes(), k, c, h, w);
    }

    static void getNd(
            LibraryCall call, FilterDescriptor filter, int requested, long type, long format, long rank, long sizes) {
        filter.putKind(type, format);
        Arguments.putInt(rank, filter.layout().rank());
        Arguments.putInts(sizes, requested, filter.layout().sizes());
    }

    static void getBytes(LibraryCall call, FilterDescriptor filter, long bytes) {
        Arguments.putLong(bytes, filter.layout().bytes());
    }

    private void putKind(long type, long format) {
        Arguments.putInt(type, Arguments.code(layout().type()));
        Arguments.putInt(format, value().format);
    }
}
