package dev.heddle.dnn.graph;

import dev.heddle.api.library.WorkQueue;
import dev.heddle.kernels.Tensor;
import java.util.List;
import java.util.function.Function;

/** A node of a graph. */
interface Operation {
    List<GraphTensor> inputs();

    GraphTensor output();

    /**
     * Puts its steps on a queue.
     *
     * @param memory gives each tensor's place on the device
     */
    void run(WorkQueue queue, Function<GraphTensor, Tensor> memory, boolean repeatable);
}
