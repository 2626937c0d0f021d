package dev.heddle.sparse;

import dev.heddle.api.library.DataType;
import dev.heddle.api.library.LibraryCall;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.os.NativeMemory;
import org.jspecify.annotations.Nullable;

/** Checks and conversions of C arguments. What is out of range is an invalid value. */
final class Arguments {
    private static final int INDEX_16U = 1;
    private static final int INDEX_32I = 2;
    private static final int INDEX_64I = 3;

    private Arguments() {}

    static long notNull(long address) {
        Result.INVALID_VALUE.unless(address != 0);
        return address;
    }

    /** An array that may be null only if it is empty. */
    static Array array(DataType type, long address, long count) {
        Result.INVALID_VALUE.unless(count >= 0 && (address != 0 || count == 0));
        return new Array(type, address);
    }

    static Array ints(long address, long count) {
        return array(DataType.I32, address, count);
    }

    /** An enumeration whose members are 0 and 1. */
    static boolean flag(int code) {
        Result.INVALID_VALUE.unless(code == 0 || code == 1);
        return code == 1;
    }

    static int base(int code) {
        return flag(code) ? 1 : 0;
    }

    static DataType valueType(int code) {
        return DataType.of(code).orElseThrow(Result.INVALID_VALUE::failure);
    }

    /** @param largest the size of what it indexes, which must fit */
    static DataType indexType(int code, long largest) {
        Result.NOT_SUPPORTED.unless(code != INDEX_16U);
        Result.INVALID_VALUE.unless(code == INDEX_64I || (code == INDEX_32I && largest <= Integer.MAX_VALUE));
        return code == INDEX_32I ? DataType.I32 : DataType.I64;
    }

    static int indexCode(Array indices) {
        return indices.type() == DataType.I32 ? INDEX_32I : INDEX_64I;
    }

    static Scalar.Known hostScalar(long address, DataType type) {
        DataType part = type.real();
        return new Scalar.Known(part.read(address), type.isComplex() ? part.read(address + part.bytes()) : 0);
    }

    static void putInt(long address, int value) {
        NativeMemory.putInt(notNull(address), value);
    }

    static void putLong(long address, long value) {
        NativeMemory.putLong(notNull(address), value);
    }

    static void publish(LibraryCall call, Object object, long handleOut) {
        NativeMemory.putLong(notNull(handleOut), call.publish(object));
    }

    /** Ends a descriptor of a type, and returns it. Destroying null does nothing. */
    static <T> @Nullable T withdraw(LibraryCall call, Class<T> type, long descriptor) {
        T found = call.find(descriptor, type);
        Result.INVALID_VALUE.unless(descriptor == 0 || (found != null && call.withdraw(found)));
        return found;
    }

    static void destroy(LibraryCall call, Class<?> type, long descriptor) {
        withdraw(call, type, descriptor);
    }
}
