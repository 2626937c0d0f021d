// Tests cuDNN 8 or 9 against plain reference code. NVIDIA's library passes them too. Usage: cudnn [PART...]
#include "convolution.h"
#include "ctc.h"
#include "descriptors.h"
#include "graph.h"
#include "layers.h"
#include "normalization.h"
#include "recurrent.h"
#include "spatial.h"
#include "tensors.h"

#include <map>
#include <string>

int main(int argc, char **argv) {
    const std::map<std::string, void (*)()> parts{
        {"convolution", convolution::run},
        {"ctc", ctc::run},
        {"descriptors", descriptors::run},
        {"graph", graph::run},
        {"layers", layers::run},
        {"normalization", normalization::run},
        {"recurrent", recurrent::run},
        {"spatial", spatial::run},
        {"tensors", tensors::run}};
    start();
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    if (!OK(cudnnCreate(&cudnn))) return 1;
    OK(cudnnSetStream(cudnn, stream));
    for (int i = 1; i < argc; i++) parts.at(argv[i])();
    if (argc == 1)
        for (const auto &part : parts) part.second();
    OK(cudnnDestroy(cudnn));
    return finish();
}
