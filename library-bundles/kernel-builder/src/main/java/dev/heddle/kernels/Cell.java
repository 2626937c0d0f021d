package dev.heddle.kernels;

import dev.heddle.api.library.DataType;

/** An element in device memory. It is read as its {@link RegisterType}, and values are converted to be stored. */
public record Cell(DataType type, Register address) {
    public Register get() {
        KernelWriter kernel = address.kernel();
        Register loaded = kernel.compute(
                isShortFloat() ? RegisterType.B16 : RegisterType.of(type), "ld.global", suffix(), operand());
        return switch (type) {
            case F16 -> kernel.compute(RegisterType.F32, "cvt.f32", ".f16", loaded);
            case BF16 ->
                kernel.compute(RegisterType.U32, "cvt.u32", ".u16", loaded)
                        .times(1 << 16)
                        .reinterpreted(RegisterType.F32);
            default -> loaded;
        };
    }

    public void set(Register value) {
        KernelWriter kernel = address.kernel();
        Register stored = value.to(RegisterType.of(type));
        if (isShortFloat()) {
            stored =
                    kernel.compute(RegisterType.B16, "cvt.rn", type == DataType.F16 ? ".f16.f32" : ".bf16.f32", stored);
        }
        kernel.emit("st.global", suffix(), operand(), stored);
    }

    /** For floats and doubles. */
    public void addAtomically(Register value) {
        address.kernel().emit("red.global.add", suffix(), operand(), value);
    }

    /** For integers: keeps the smaller of the element and a value. */
    public void lowerAtomically(Register value) {
        address.kernel().emit("red.global.min", suffix(), operand(), value.to(RegisterType.of(type)));
    }

    private boolean isShortFloat() {
        return type == DataType.F16 || type == DataType.BF16;
    }

    private String suffix() {
        return switch (type) {
            case F16, BF16 -> ".b16";
            case I8 -> ".s8";
            case U8 -> ".u8";
            default -> RegisterType.of(type).suffix;
        };
    }

    private Register operand() {
        return new Register(address.kernel(), address.type(), "[" + address + "]");
    }
}
