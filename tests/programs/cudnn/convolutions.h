// The convolutions that the classic API and the graph API are both tested on.
#pragma once

#include "tensor.h"

struct Convolution {
    Ints x, w, padding, stride, dilation;
    cudnnConvolutionMode_t mode = CUDNN_CROSS_CORRELATION;

    int groups() const { return x[1] / w[1]; }

    Ints y() const {
        Ints dims{x[0], w[0]};
        for (size_t d = 0; d < padding.size(); d++)
            dims.push_back((x[d + 2] + 2 * padding[d] - (w[d + 2] - 1) * dilation[d] - 1) / stride[d] + 1);
        return dims;
    }

    struct Results {
        Values y, dx, dw;
    };

    Results results(const Tensor &input, const Tensor &filter, const Tensor &dy) const {
        Results r{Values(count(y())), Values(count(x)), Values(count(w))};
        const Ints y_dims = y(), taps(w.begin() + 2, w.end());
        const int pixels = count(x) / x[0] / x[1], tap_count = count(taps);
        each(y_dims, [&](const Ints &out) {
            const int o = flat(y_dims, out), first_channel = out[1] / (w[0] / groups()) * w[1];
            each(taps, [&](const Ints &tap) {
                int i = out[0] * x[1] + first_channel;
                for (size_t a = 0; a < taps.size(); a++) {
                    int step = mode == CUDNN_CONVOLUTION ? taps[a] - 1 - tap[a] : tap[a];
                    int position = out[a + 2] * stride[a] - padding[a] + step * dilation[a];
                    if (position < 0 || position >= x[a + 2]) return;
                    i = i * x[a + 2] + position;
                }
                int f = out[1] * w[1] * tap_count + flat(taps, tap);
                for (int channel = 0; channel < w[1]; channel++, i += pixels, f += tap_count) {
                    r.y[o] += input.values[i] * filter.values[f];
                    r.dx[i] += dy.values[o] * filter.values[f];
                    r.dw[f] += dy.values[o] * input.values[i];
                }
            });
        });
        return r;
    }
};

const Convolution PLAIN{{2, 3, 7, 9}, {5, 3, 3, 3}, {1, 1}, {1, 1}, {1, 1}},
    STRIDED{{3, 4, 10, 7}, {6, 2, 3, 2}, {2, 0}, {3, 2}, {1, 2}},
    DEPTHWISE{{1, 5, 6, 5}, {5, 1, 3, 3}, {1, 1}, {2, 1}, {1, 1}},
    POINTWISE{{2, 19, 1, 5}, {33, 19, 1, 1}, {0, 1}, {1, 1}, {1, 1}},
    FLIPPED{{2, 2, 5, 6}, {3, 2, 2, 3}, {1, 1}, {1, 2}, {1, 1}, CUDNN_CONVOLUTION},
    VOLUME{{2, 2, 4, 5, 3}, {3, 2, 2, 3, 2}, {1, 0, 1}, {2, 1, 1}, {1, 1, 1}},
    ALIGNED{{2, 8, 5, 5}, {8, 8, 3, 3}, {1, 1}, {1, 1}, {1, 1}},
    // These two are large enough for the CPU to cut them up, by channels and by images.
    WIDE{{1, 150, 5, 5}, {131, 150, 3, 3}, {1, 1}, {1, 1}, {1, 1}},
    BATCHED{{3, 12, 34, 34}, {12, 12, 3, 3}, {1, 1}, {1, 1}, {1, 1}};

inline cudnnDataType_t compute_type(cudnnDataType_t type) { return type == CUDNN_DATA_DOUBLE ? type : CUDNN_DATA_FLOAT; }
