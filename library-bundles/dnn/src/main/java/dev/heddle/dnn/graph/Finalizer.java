package dev.heddle.dnn.graph;

import dev.heddle.api.library.dnn.Pass;
import dev.heddle.dnn.Checks;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks a descriptor's attributes, and adds its meaning and the attributes that are results. Every graph has two
 * engines, without knobs or workspace. The first leaves the provider free to give results that do not repeat.
 */
final class Finalizer {
    /** What an engine, its configuration and its plan all stand for. */
    record Engine(OperationGraph graph, boolean repeatable) {}

    private static final int ENGINES = 2;
    private static final int NONDETERMINISTIC_NOTE = 4;

    private Finalizer() {}

    static Description finish(Description description) {
        return switch (description.kind()) {
            case TENSOR -> description.meaning(GraphTensor.of(description));
            case CONVOLUTION -> description.meaning(ConvolutionOperation.Geometry.of(description));
            case FORWARD -> description.meaning(ConvolutionOperation.of(Pass.FORWARD, description));
            case BACKWARD_DATA -> description.meaning(ConvolutionOperation.of(Pass.DATA, description));
            case BACKWARD_FILTER -> description.meaning(ConvolutionOperation.of(Pass.FILTER, description));
            case POINTWISE -> description.meaning(PointwiseOperation.Formula.of(description));
            case POINTWISE_OPERATION -> description.meaning(PointwiseOperation.of(description));
            case GRAPH -> description.with(Attribute.ENGINE_COUNT, ENGINES).meaning(OperationGraph.of(description));
            case HEURISTICS -> heuristics(description);
            case ENGINE -> engine(description);
            case CONFIGURATION ->
                description
                        .with(Attribute.CONFIGURATION_WORKSPACE, 0)
                        .with(Attribute.SHARED_MEMORY_USED, 0)
                        .meaning(description
                                .part(Attribute.CONFIGURATION_ENGINE, Kind.ENGINE)
                                .as(Engine.class));
            case PLAN ->
                description
                        .with(Attribute.PLAN_WORKSPACE, 0)
                        .meaning(description
                                .part(Attribute.PLAN_CONFIGURATION, Kind.CONFIGURATION)
                                .as(Engine.class));
            case VARIANT_PACK -> description.meaning(VariantPack.of(description));
            case INTERMEDIATE_INFO, KNOB_CHOICE, KNOB_INFO, LAYOUT_INFO ->
                throw Checks.badParameter("no engine has knobs, layouts or intermediates");
        };
    }

    private static Description engine(Description description) {
        long index = description.number(Attribute.ENGINE_INDEX);
        Checks.require(index >= 0 && index < ENGINES, "the graph has no engine of this index");
        Engine engine =
                new Engine(description.part(Attribute.ENGINE_GRAPH, Kind.GRAPH).as(OperationGraph.class), index > 0);
        return description
                .with(Attribute.NUMERICAL_NOTES, engine.repeatable ? new long[0] : new long[] {NONDETERMINISTIC_NOTE})
                .meaning(engine);
    }

    private static Description heuristics(Description description) {
        Description graph = description.part(Attribute.HEURISTICS_GRAPH, Kind.GRAPH);
        List<Description> configurations = new ArrayList<>();
        for (int index = 0; index < ENGINES; index++) {
            Description engine = finish(Description.blank(Kind.ENGINE)
                    .with(Attribute.ENGINE_GRAPH, List.of(graph))
                    .with(Attribute.ENGINE_INDEX, index));
            configurations.add(finish(
                    Description.blank(Kind.CONFIGURATION).with(Attribute.CONFIGURATION_ENGINE, List.of(engine))));
        }
        return description.with(Attribute.HEURISTICS_RESULTS, configurations).meaning(configurations);
    }
}
