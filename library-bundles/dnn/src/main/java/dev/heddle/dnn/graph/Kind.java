package dev.heddle.dnn.graph;

import dev.heddle.dnn.Checks;

/** The kinds of descriptor that Heddle has, by their {@code cudnnBackendDescriptorType_t}. */
enum Kind {
    POINTWISE(0),
    CONVOLUTION(1),
    ENGINE(2),
    CONFIGURATION(3),
    HEURISTICS(4),
    PLAN(5),
    INTERMEDIATE_INFO(6),
    KNOB_CHOICE(7),
    KNOB_INFO(8),
    LAYOUT_INFO(9),
    FORWARD(10),
    BACKWARD_FILTER(11),
    BACKWARD_DATA(12),
    POINTWISE_OPERATION(13),
    GRAPH(15),
    VARIANT_PACK(16),
    TENSOR(17);

    private final int code;

    Kind(int code) {
        this.code = code;
    }

    static Kind of(int code) {
        for (Kind kind : values()) {
            if (kind.code == code) {
                return kind;
            }
        }
        throw Checks.lacking(
                "backend descriptors of type " + code + "; its graphs have convolutions and pointwise operations");
    }
}
