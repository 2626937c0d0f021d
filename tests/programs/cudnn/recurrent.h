// Recurrent networks.
#include "convolutions.h"

namespace recurrent {

const int INPUT = 3, HIDDEN = 4, STEPS = 3, BATCH = 3;

struct Network {
    cudnnRNNMode_t cell;
    cudnnRNNBiasMode_t bias;
    int layers, directions, output;
    cudnnRNNDataLayout_t layout;
    Ints lengths;
    cudnnDataType_t type = CUDNN_DATA_FLOAT;

    int gates() const { return cell == CUDNN_LSTM ? 4 : cell == CUDNN_GRU ? 3 : 1; }

    // Where a sequence's step is among the vectors of x and y.
    int row(int t, int n) const {
        if (layout == CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED) return n * STEPS + t;
        if (layout == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED) return t * BATCH + n;
        int before = 0;
        for (int length : lengths) before += length < t ? length : t;
        return before + n;
    }

    int rows() const { return layout == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED ? row(STEPS, 0) : STEPS * BATCH; }

    cudnnRNNDataDescriptor_t data(int width) const {
        cudnnRNNDataDescriptor_t descriptor;
        double zero = 0;
        OK(cudnnCreateRNNDataDescriptor(&descriptor));
        OK(cudnnSetRNNDataDescriptor(descriptor, type, layout, STEPS, BATCH, width, lengths.data(), &zero));
        return descriptor;
    }
};

// Offsets into the weights, in elements; -1 for what is absent.
struct Linear {
    long matrix, bias;
};

struct Reference {
    const Network &net;
    const Values &x, &hx, &cx, &weights;
    std::vector<std::vector<Linear>> linears;

    double apply(int unit, int id, const Values &input, int j) const {
        const Linear &linear = linears[unit][id];
        double sum = linear.bias < 0 ? 0 : weights[linear.bias + j];
        for (size_t i = 0; i < input.size(); i++) sum += weights[linear.matrix + j * input.size() + i] * input[i];
        return sum;
    }

    void step(int unit, const Values &input, Values &h, Values &c) const {
        Values next;
        for (int j = 0; j < HIDDEN; j++) {
            auto from_input = [&](int gate) { return apply(unit, gate, input, j); };
            auto from_state = [&](int gate) { return apply(unit, net.gates() + gate, h, j); };
            auto sum = [&](int gate) { return from_input(gate) + from_state(gate); };
            auto open = [&](int gate) { return 1 / (1 + exp(-sum(gate))); };
            if (net.cell == CUDNN_LSTM) c[j] = open(1) * c[j] + open(0) * tanh(sum(2));
            next.push_back(net.cell == CUDNN_LSTM  ? open(3) * tanh(c[j])
                           : net.cell == CUDNN_GRU ? (1 - open(1)) * tanh(from_input(2) + open(0) * from_state(2)) + open(1) * h[j]
                           : net.cell == CUDNN_RNN_TANH ? tanh(sum(0))
                                                        : fmax(sum(0), 0));
        }
        for (int j = 0; j < net.output; j++) h[j] = net.output < HIDDEN ? apply(unit, 8, next, j) : next[j];
    }

    // y, hy and cy, one after the other.
    Values operator()() const {
        Values in = x, hy = hx, cy = cx;
        for (int layer = 0; layer < net.layers; layer++) {
            int width = in.size() / net.rows();
            Values out(net.rows() * net.directions * net.output);
            each({net.directions, BATCH}, [&](const Ints &at) {
                int unit = layer * net.directions + at[0], n = at[1];
                double *last_h = &hy[(unit * BATCH + n) * net.output], *last_c = &cy[(unit * BATCH + n) * HIDDEN];
                Values h(last_h, last_h + net.output), c(last_c, last_c + HIDDEN);
                for (int i = 0; i < net.lengths[n]; i++) {
                    int row = net.row(at[0] == 0 ? i : net.lengths[n] - 1 - i, n);
                    step(unit, Values(&in[row * width], &in[row * width] + width), h, c);
                    std::copy(h.begin(), h.end(), &out[(row * net.directions + at[0]) * net.output]);
                }
                std::copy(h.begin(), h.end(), last_h);
                std::copy(c.begin(), c.end(), last_c);
            });
            in = out;
        }
        in.insert(in.end(), hy.begin(), hy.end());
        if (net.cell == CUDNN_LSTM) in.insert(in.end(), cy.begin(), cy.end());
        return in;
    }
};

void train(const Network &net, bool with_states) {
    const Variant v{net.type, NCHW, 1, 0};
    const bool lstm = net.cell == CUDNN_LSTM;
    const int units = net.layers * net.directions, element = net.type == CUDNN_DATA_DOUBLE ? 8 : net.type == CUDNN_DATA_FLOAT ? 4 : 2;
    cudnnDropoutDescriptor_t dropout;
    cudnnRNNDescriptor_t rnn;
    OK(cudnnCreateDropoutDescriptor(&dropout) | cudnnSetDropoutDescriptor(dropout, cudnn, 0, nullptr, 0, 0));
    OK(cudnnCreateRNNDescriptor(&rnn));
    OK(cudnnSetRNNDescriptor_v8(rnn, CUDNN_RNN_ALGO_STANDARD, net.cell, net.bias, net.directions == 2 ? CUDNN_BIDIRECTIONAL : CUDNN_UNIDIRECTIONAL, CUDNN_LINEAR_INPUT, net.type, compute_type(net.type), net.type == CUDNN_DATA_FLOAT ? CUDNN_FMA_MATH : CUDNN_DEFAULT_MATH, INPUT, HIDDEN, net.output, net.layers, dropout, CUDNN_RNN_PADDED_IO_ENABLED));
    size_t weight_bytes = 0, work_bytes = 0, reserve_bytes = 0;
    if (!OK(cudnnGetRNNWeightSpaceSize(cudnn, rnn, &weight_bytes))) return;

    Tensor weights = v.input({(int)weight_bytes / element, 1, 1}), x = v.input({net.rows(), 1, INPUT});
    Tensor hx = v.input({units, BATCH, net.output}), cx = v.input({units, BATCH, HIDDEN});
    Values random = weights.values;
    weights.set([&](int i) { return random[i] / 2; });
    Reference reference{net, x.values, hx.values, cx.values, weights.values, {}};
    Tensor matrix = v.input({1, 1, 1}), bias = v.input({1, 1, 1});
    for (int unit = 0; unit < units; unit++) {
        reference.linears.emplace_back();
        for (int id = 0; id < 2 * net.gates() + (net.output < HIDDEN); id++) {
            void *m = nullptr, *b = nullptr;
            OK(cudnnGetRNNWeightParams(cudnn, rnn, unit, weight_bytes, weights.data, id, matrix.descriptor, &m, bias.descriptor, &b));
            auto offset = [&](void *address) { return address ? ((char *)address - (char *)weights.data) / element : -1; };
            reference.linears.back().push_back({offset(m), offset(b)});
            // PyTorch relies on a unit's input matrices lying side by side, and its recurrent ones.
            cudnnDataType_t type;
            int rank = 0, dims[3], strides[3];
            OK(cudnnGetTensorNdDescriptor(matrix.descriptor, 3, &type, &rank, dims, strides));
            TRUE(rank == 3 && dims[0] == 1 && dims[1] == (id == 8 ? net.output : HIDDEN));
            if (id % net.gates() != 0) EQUAL(offset(m) - reference.linears.back()[id - 1].matrix, dims[1] * dims[2]);
        }
    }

    Tensor y = v.output({net.rows(), net.directions, net.output}), hy = v.output(hx.dims), cy = v.output(cx.dims);
    Tensor dy = v.input(y.dims), dhy = v.input(hx.dims), dcy = v.input(cx.dims);
    Tensor dx = v.input(x.dims), dhx = v.output(hx.dims), dcx = v.output(cx.dims), dweights = v.input(weights.dims);
    dx.set([](int) { return 0; });
    for (Tensor *t : {&hx, &cx, &dhy, &dcy})
        if (!with_states) t->set([](int) { return 0; });
    auto state = [&](const Tensor &t) { return with_states ? t.data : nullptr; };
    auto x_data = net.data(INPUT), y_data = net.data(net.directions * net.output);
    int *lengths = (int *)device_memory(BATCH * sizeof(int), net.lengths.data());
    OK(cudnnGetRNNTempSpaceSizes(cudnn, rnn, CUDNN_FWD_MODE_INFERENCE, x_data, &work_bytes, &reserve_bytes));
    OK(cudnnRNNForward(cudnn, rnn, CUDNN_FWD_MODE_INFERENCE, lengths, x_data, x.data, y_data, y.data, hx.descriptor, state(hx), nullptr, cx.descriptor, state(cx), nullptr, weight_bytes, weights.data, work_bytes, device_memory(work_bytes), 0, nullptr));
    Values wanted = reference();
    y.expect("inferred y", wanted);

    y.poison();
    OK(cudnnGetRNNTempSpaceSizes(cudnn, rnn, CUDNN_FWD_MODE_TRAINING, x_data, &work_bytes, &reserve_bytes));
    void *work = device_memory(work_bytes), *reserve = device_memory(reserve_bytes);
    OK(cudnnRNNForward(cudnn, rnn, CUDNN_FWD_MODE_TRAINING, lengths, x_data, x.data, y_data, y.data, hx.descriptor, state(hx), hy.data, cx.descriptor, state(cx), cy.data, weight_bytes, weights.data, work_bytes, work, reserve_bytes, reserve));
    y.expect("y", wanted);
    hy.expect("hy", Values(wanted.begin() + y.values.size(), wanted.end()));
    if (lstm) cy.expect("cy", Values(wanted.end() - cy.values.size(), wanted.end()));

    Values outer = dy.values;
    outer.insert(outer.end(), dhy.values.begin(), dhy.values.end());
    if (lstm) outer.insert(outer.end(), dcy.values.begin(), dcy.values.end());
    OK(cudnnRNNBackwardData_v8(cudnn, rnn, lengths, y_data, y.data, dy.data, x_data, dx.data, hx.descriptor, state(hx), state(dhy), dhx.data, cx.descriptor, state(cx), state(dcy), dcx.data, weight_bytes, weights.data, work_bytes, work, reserve_bytes, reserve));
    dx.expect("dx", gradient(x.values, outer, reference));
    dhx.expect("dhx", gradient(hx.values, outer, reference));
    if (lstm) dcx.expect("dcx", gradient(cx.values, outer, reference));
    OK(cudnnRNNBackwardWeights_v8(cudnn, rnn, CUDNN_WGRAD_MODE_ADD, lengths, x_data, x.data, hx.descriptor, state(hx), y_data, y.data, weight_bytes, dweights.data, work_bytes, work, reserve_bytes, reserve));
    dweights.expect("dweights", gradient(weights.values, outer, reference), 1, 1);

    BAD_PARAM(cudnnRNNForward(cudnn, rnn, CUDNN_FWD_MODE_TRAINING, lengths, x_data, x.data, y_data, y.data, hx.descriptor, nullptr, nullptr, cx.descriptor, nullptr, nullptr, weight_bytes, weights.data, work_bytes, work, 1, reserve));
    OK(cudnnDestroyRNNDataDescriptor(x_data) | cudnnDestroyRNNDataDescriptor(y_data));
    OK(cudnnDestroyRNNDescriptor(rnn) | cudnnDestroyDropoutDescriptor(dropout));
}

void run() {
    const Network networks[] = {
        {CUDNN_LSTM, CUDNN_RNN_DOUBLE_BIAS, 2, 2, HIDDEN, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED, {3, 2, 1}},
        {CUDNN_LSTM, CUDNN_RNN_SINGLE_INP_BIAS, 2, 1, 2, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED, {3, 3, 3}},
        {CUDNN_GRU, CUDNN_RNN_DOUBLE_BIAS, 1, 2, HIDDEN, CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED, {2, 3, 1}},
        {CUDNN_RNN_TANH, CUDNN_RNN_SINGLE_REC_BIAS, 1, 1, HIDDEN, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED, {3, 1, 2}, CUDNN_DATA_HALF},
        {CUDNN_RNN_RELU, CUDNN_RNN_NO_BIAS, 1, 1, HIDDEN, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED, {3, 3, 2}}};
    int number = 0;
    for (const Network &network : networks) {
        SCENE("network %d", number);
        train(network, number++ % 2 == 0);
    }
}

}
