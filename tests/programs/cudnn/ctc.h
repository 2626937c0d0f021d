// The CTC loss, against a sum over every path.
#include "tensor.h"

namespace ctc {

void run() {
    const int steps = 4, batch = 4, classes = 3;
    // The last sequence has more labels than fit its length.
    const Ints labels{1, 2, 1, 1, 2, 2, 2}, label_lengths{2, 2, 1, 2}, input_lengths{4, 3, 4, 2};
    Tensor x = FLOAT_NCHW.input({steps, batch, classes});
    auto reference = [&] {
        Values costs;
        auto first = labels.begin();
        for (int n = 0; n < batch; n++) {
            Ints target(first, first + label_lengths[n]);
            first += label_lengths[n];
            double total = 0;
            each(Ints(input_lengths[n], classes), [&](const Ints &path) {
                Ints spelled;
                double probability = 1;
                for (int t = 0; t < input_lengths[n]; t++) {
                    probability *= exp(x({t, n, path[t]})) / (exp(x({t, n, 0})) + exp(x({t, n, 1})) + exp(x({t, n, 2})));
                    if (path[t] != 0 && (t == 0 || path[t] != path[t - 1])) spelled.push_back(path[t]);
                }
                if (spelled == target) total += probability;
            });
            costs.push_back(total == 0 ? 0 : -log(total));
        }
        return costs;
    };
    Values wanted = reference(), wanted_dx = gradient(x.values, Values(batch, 1), reference);

    cudnnCTCLossDescriptor_t descriptor;
    const auto algorithm = CUDNN_CTC_LOSS_ALGO_DETERMINISTIC;
    OK(cudnnCreateCTCLossDescriptor(&descriptor));
    OK(cudnnSetCTCLossDescriptorEx(descriptor, CUDNN_DATA_FLOAT, CUDNN_LOSS_NORMALIZATION_SOFTMAX, CUDNN_NOT_PROPAGATE_NAN));
    Tensor costs = FLOAT_NCHW.output({batch, 1, 1}), dx = FLOAT_NCHW.output(x.dims);
    size_t bytes;
    SCENE("CTC with labels on the host");
    OK(cudnnGetCTCLossWorkspaceSize(cudnn, x.descriptor, dx.descriptor, labels.data(), label_lengths.data(), input_lengths.data(), algorithm, descriptor, &bytes));
    OK(cudnnCTCLoss(cudnn, x.descriptor, x.data, labels.data(), label_lengths.data(), input_lengths.data(), costs.data, dx.descriptor, dx.data, algorithm, descriptor, device_memory(bytes), bytes));
    costs.expect("costs", wanted);
    dx.expect("gradients", wanted_dx);
    const Ints too_long{4, 5, 4, 2};
    BAD_PARAM(cudnnCTCLoss(cudnn, x.descriptor, x.data, labels.data(), label_lengths.data(), too_long.data(), costs.data, dx.descriptor, dx.data, algorithm, descriptor, device_memory(bytes), bytes));

    SCENE("CTC with labels on the device");
#if CUDNN_MAJOR >= 9
    OK(cudnnSetCTCLossDescriptor_v9(descriptor, CUDNN_DATA_FLOAT, CUDNN_LOSS_NORMALIZATION_SOFTMAX, CUDNN_CTC_ZERO_OOB_GRADIENTS, 5));
#else
    OK(cudnnSetCTCLossDescriptor_v8(descriptor, CUDNN_DATA_FLOAT, CUDNN_LOSS_NORMALIZATION_SOFTMAX, CUDNN_NOT_PROPAGATE_NAN, 5));
#endif
    auto on_device = [](const Ints &values) { return (int *)device_memory(values.size() * sizeof(int), values.data()); };
    costs.poison();
    dx.poison();
    OK(cudnnGetCTCLossWorkspaceSize_v8(cudnn, algorithm, descriptor, x.descriptor, dx.descriptor, &bytes));
    OK(cudnnCTCLoss_v8(cudnn, algorithm, descriptor, x.descriptor, x.data, on_device(labels), on_device(label_lengths), on_device(input_lengths), costs.data, dx.descriptor, dx.data, bytes, device_memory(bytes)));
    costs.expect("costs", wanted);
    dx.expect("gradients", wanted_dx);
    OK(cudnnSetCTCLossDescriptor_v8(descriptor, CUDNN_DATA_FLOAT, CUDNN_LOSS_NORMALIZATION_SOFTMAX, CUDNN_PROPAGATE_NAN, 5));

    SCENE("CTC of probabilities");
    OK(cudnnSetCTCLossDescriptor(descriptor, CUDNN_DATA_FLOAT));
    Tensor probabilities = FLOAT_NCHW.input(x.dims);
    probabilities.set([&](int i) {
        const double *scores = &x.values[i / classes * classes];
        return exp(x.values[i]) / (exp(scores[0]) + exp(scores[1]) + exp(scores[2]));
    });
    costs.poison();
    OK(cudnnGetCTCLossWorkspaceSize(cudnn, x.descriptor, dx.descriptor, labels.data(), label_lengths.data(), input_lengths.data(), algorithm, descriptor, &bytes));
    OK(cudnnCTCLoss(cudnn, x.descriptor, probabilities.data, labels.data(), label_lengths.data(), input_lengths.data(), costs.data, dx.descriptor, dx.data, algorithm, descriptor, device_memory(bytes), bytes));
    costs.expect("costs", wanted);
    OK(cudnnDestroyCTCLossDescriptor(descriptor));
}

}
