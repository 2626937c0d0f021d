package dev.heddle.dnn.graph;

import dev.heddle.api.library.Layout;
import dev.heddle.dnn.Checks;
import dev.heddle.dnn.TensorDescriptor;

/**
 * A tensor of a graph.
 *
 * @param byValue whether it is a single element on the host
 */
record GraphTensor(long identifier, Layout layout, boolean virtual, boolean byValue) {
    static GraphTensor of(Description description) {
        long[] sizes = description.array(Attribute.SIZES);
        long[] strides = description.array(Attribute.STRIDES);
        Checks.require(sizes.length > 0 && sizes.length == strides.length, "a tensor needs as many strides as sizes");
        if (description.number(Attribute.VECTOR_COUNT, 1) != 1 || description.number(Attribute.REORDERING, 0) != 0) {
            throw Checks.lacking("vectorised or reordered tensors");
        }
        Layout layout = TensorDescriptor.layout((int) description.number(Attribute.DATA_TYPE), sizes, strides);
        boolean byValue = description.number(Attribute.IS_BY_VALUE, 0) != 0;
        if (byValue && (layout.count() != 1 || layout.type() != layout.precision())) {
            throw Checks.lacking("tensors by value other than one float or double");
        }
        return new GraphTensor(
                description.number(Attribute.IDENTIFIER),
                layout,
                description.number(Attribute.IS_VIRTUAL, 0) != 0,
                byValue);
    }
}
