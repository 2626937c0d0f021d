package dev.heddle.shim;

import java.util.Locale;

/** How the C calling convention passes a parameter. Each takes one eight-byte slot of a call's frame. */
enum Passing {
    U8("uint8_t ", "%s", "getInt(%s)"),
    U16("uint16_t ", "%s", "getInt(%s)"),
    I32("uint32_t ", "%s", "getInt(%s)"),
    /** An {@code int} that Java gets as a {@code long}. */
    WIDENED("int32_t ", "%s", "getLong(%s)"),
    I64("uint64_t ", "%s", "getLong(%s)"),
    F32("float ", "float_bits(%s)", "Float.intBitsToFloat(getInt(%s))"),
    F64("double ", "double_bits(%s)", "Double.longBitsToDouble(getLong(%s))"),
    POINTER("const void *", "(uintptr_t)%s", "getLong(%s)"),
    BYTES64("struct bytes64 ", "(uintptr_t)&%s", "getLong(%s)"),
    BYTES128("struct bytes128 ", "(uintptr_t)&%s", "getLong(%s)"),
    /** A float that Java gets by address, as it gets a complex number. */
    REAL32("float ", "(uintptr_t)&%s", "getLong(%s)"),
    REAL64("double ", "(uintptr_t)&%s", "getLong(%s)"),
    COMPLEX32("struct complex32 ", "(uintptr_t)&%s", "getLong(%s)"),
    COMPLEX64("struct complex64 ", "(uintptr_t)&%s", "getLong(%s)");

    private final String cType;
    private final String store;
    private final String load;

    Passing(String cType, String store, String load) {
        this.cType = cType;
        this.store = store;
        this.load = load;
    }

    static Passing named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** The C declaration of a parameter. */
    String declare(String name) {
        return cType + name;
    }

    /** The C expression for what goes into the parameter's slot. */
    String store(String name) {
        return store.replace("%s", name);
    }

    /** The Java expression that reads the slot at an address. */
    String load(String address) {
        return load.replace("%s", address);
    }
}
