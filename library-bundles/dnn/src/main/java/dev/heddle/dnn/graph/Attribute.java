package dev.heddle.dnn.graph;

import dev.heddle.dnn.Checks;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The values of {@code cudnnBackendAttributeName_t} that Heddle has. */
enum Attribute {
    POINTWISE_MODE(0, Kind.POINTWISE, ValueType.POINTWISE_MODE),
    POINTWISE_PRECISION(1, Kind.POINTWISE, ValueType.DATA_TYPE),
    POINTWISE_NAN(2, Kind.POINTWISE, ValueType.NAN_PROPAGATION),
    LOWER_CLIP(3, Kind.POINTWISE, ValueType.REAL),
    UPPER_CLIP(4, Kind.POINTWISE, ValueType.REAL),
    LOWER_SLOPE(5, Kind.POINTWISE, ValueType.REAL),
    ELU_ALPHA(6, Kind.POINTWISE, ValueType.REAL),
    SOFTPLUS_BETA(7, Kind.POINTWISE, ValueType.REAL),
    SWISH_BETA(8, Kind.POINTWISE, ValueType.REAL),
    POINTWISE_AXIS(9, Kind.POINTWISE, ValueType.INT64),

    CONVOLUTION_PRECISION(100, Kind.CONVOLUTION, ValueType.DATA_TYPE),
    CONVOLUTION_MODE(101, Kind.CONVOLUTION, ValueType.CONVOLUTION_MODE),
    DILATIONS(102, Kind.CONVOLUTION, ValueType.INT64),
    FILTER_STRIDES(103, Kind.CONVOLUTION, ValueType.INT64),
    POST_PADDINGS(104, Kind.CONVOLUTION, ValueType.INT64),
    PRE_PADDINGS(105, Kind.CONVOLUTION, ValueType.INT64),
    SPATIAL_DIMENSIONS(106, Kind.CONVOLUTION, ValueType.INT64),

    HEURISTICS_MODE(200, Kind.HEURISTICS, ValueType.HEURISTIC_MODE),
    HEURISTICS_GRAPH(201, Kind.HEURISTICS, ValueType.DESCRIPTOR),
    HEURISTICS_RESULTS(202, Kind.HEURISTICS, ValueType.DESCRIPTOR),
    HEURISTICS_MULTIPROCESSORS(203, Kind.HEURISTICS, ValueType.INT32),

    CONFIGURATION_ENGINE(300, Kind.CONFIGURATION, ValueType.DESCRIPTOR),
    INTERMEDIATE_INFO(301, Kind.CONFIGURATION, ValueType.DESCRIPTOR),
    KNOB_CHOICES(302, Kind.CONFIGURATION, ValueType.DESCRIPTOR),
    CONFIGURATION_WORKSPACE(303, Kind.CONFIGURATION, ValueType.INT64),
    SHARED_MEMORY_USED(304, Kind.CONFIGURATION, ValueType.INT32),

    PLAN_HANDLE(400, Kind.PLAN, ValueType.HANDLE),
    PLAN_CONFIGURATION(401, Kind.PLAN, ValueType.DESCRIPTOR),
    PLAN_WORKSPACE(402, Kind.PLAN, ValueType.INT64),

    FORWARD_ALPHA(700, Kind.FORWARD, ValueType.REAL),
    FORWARD_BETA(701, Kind.FORWARD, ValueType.REAL),
    FORWARD_CONVOLUTION(702, Kind.FORWARD, ValueType.DESCRIPTOR),
    FORWARD_W(703, Kind.FORWARD, ValueType.DESCRIPTOR),
    FORWARD_X(704, Kind.FORWARD, ValueType.DESCRIPTOR),
    FORWARD_Y(705, Kind.FORWARD, ValueType.DESCRIPTOR),

    DATA_ALPHA(706, Kind.BACKWARD_DATA, ValueType.REAL),
    DATA_BETA(707, Kind.BACKWARD_DATA, ValueType.REAL),
    DATA_CONVOLUTION(708, Kind.BACKWARD_DATA, ValueType.DESCRIPTOR),
    DATA_W(709, Kind.BACKWARD_DATA, ValueType.DESCRIPTOR),
    DATA_X(710, Kind.BACKWARD_DATA, ValueType.DESCRIPTOR),
    DATA_Y(711, Kind.BACKWARD_DATA, ValueType.DESCRIPTOR),

    FILTER_ALPHA(712, Kind.BACKWARD_FILTER, ValueType.REAL),
    FILTER_BETA(713, Kind.BACKWARD_FILTER, ValueType.REAL),
    FILTER_CONVOLUTION(714, Kind.BACKWARD_FILTER, ValueType.DESCRIPTOR),
    FILTER_W(715, Kind.BACKWARD_FILTER, ValueType.DESCRIPTOR),
    FILTER_X(716, Kind.BACKWARD_FILTER, ValueType.DESCRIPTOR),
    FILTER_Y(717, Kind.BACKWARD_FILTER, ValueType.DESCRIPTOR),

    POINTWISE_FUNCTION(750, Kind.POINTWISE_OPERATION, ValueType.DESCRIPTOR),
    POINTWISE_X(751, Kind.POINTWISE_OPERATION, ValueType.DESCRIPTOR),
    POINTWISE_B(752, Kind.POINTWISE_OPERATION, ValueType.DESCRIPTOR),
    POINTWISE_Y(753, Kind.POINTWISE_OPERATION, ValueType.DESCRIPTOR),
    POINTWISE_X_FACTOR(754, Kind.POINTWISE_OPERATION, ValueType.REAL),
    POINTWISE_B_FACTOR(755, Kind.POINTWISE_OPERATION, ValueType.REAL),

    GRAPH_HANDLE(800, Kind.GRAPH, ValueType.HANDLE),
    OPERATIONS(801, Kind.GRAPH, ValueType.DESCRIPTOR),
    ENGINE_COUNT(802, Kind.GRAPH, ValueType.INT64),

    ALIGNMENT(900, Kind.TENSOR, ValueType.INT64),
    DATA_TYPE(901, Kind.TENSOR, ValueType.DATA_TYPE),
    SIZES(902, Kind.TENSOR, ValueType.INT64),
    STRIDES(903, Kind.TENSOR, ValueType.INT64),
    VECTOR_COUNT(904, Kind.TENSOR, ValueType.INT64),
    VECTORISED_DIMENSION(905, Kind.TENSOR, ValueType.INT64),
    IDENTIFIER(906, Kind.TENSOR, ValueType.INT64),
    IS_VIRTUAL(907, Kind.TENSOR, ValueType.BOOLEAN),
    IS_BY_VALUE(908, Kind.TENSOR, ValueType.BOOLEAN),
    REORDERING(909, Kind.TENSOR, ValueType.REORDERING_MODE),

    IDENTIFIERS(1000, Kind.VARIANT_PACK, ValueType.INT64),
    ADDRESSES(1001, Kind.VARIANT_PACK, ValueType.POINTER),
    WORKSPACE(1003, Kind.VARIANT_PACK, ValueType.POINTER),

    ENGINE_GRAPH(1300, Kind.ENGINE, ValueType.DESCRIPTOR),
    ENGINE_INDEX(1301, Kind.ENGINE, ValueType.INT64),
    KNOB_INFO(1302, Kind.ENGINE, ValueType.DESCRIPTOR),
    NUMERICAL_NOTES(1303, Kind.ENGINE, ValueType.NUMERICAL_NOTE),
    LAYOUT_INFO(1304, Kind.ENGINE, ValueType.DESCRIPTOR),
    BEHAVIOR_NOTES(1305, Kind.ENGINE, ValueType.BEHAVIOR_NOTE),
    ENGINE_MULTIPROCESSORS(1306, Kind.ENGINE, ValueType.INT32);

    private static final Map<Integer, Attribute> BY_CODE =
            Stream.of(values()).collect(Collectors.toMap(attribute -> attribute.code, attribute -> attribute));

    private final int code;
    private final Kind owner;
    final ValueType type;

    Attribute(int code, Kind owner, ValueType type) {
        this.code = code;
        this.owner = owner;
        this.type = type;
    }

    static Attribute of(int code, Kind kind, int typeCode) {
        Attribute attribute = BY_CODE.get(code);
        if (attribute == null) {
            throw Checks.lacking("the backend attribute " + code);
        }
        Checks.require(attribute.owner == kind, "the attribute belongs to another kind of descriptor");
        Checks.require(attribute.type.accepts(typeCode), "the attribute has another type");
        return attribute;
    }
}
