package dev.heddle.api.library.nccl;

/** {@code ncclDataType_t}, in its order. */
public enum Element {
    INT8(1),
    UINT8(1),
    INT32(4),
    UINT32(4),
    INT64(8),
    UINT64(8),
    FLOAT16(2),
    FLOAT32(4),
    FLOAT64(8),
    BFLOAT16(2),
    FLOAT8_E4M3(1),
    FLOAT8_E5M2(1);

    private final int bytes;

    Element(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }
}
