# shellcheck shell=bash
# The packaged applications that tests/clients/run and the benchmarks use. Sourced.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=launcher/scripts/tools.sh
source "$checkout/launcher/scripts/tools.sh"

work=$checkout/tests/target/clients
mkdir -p "$work"

# use CLIENT: installs a client, unless that is done already, and activates its environment.
use() {
    local cuda packages
    case $1 in
        cupy) cuda=13.0 packages=(cupy=14.0.1 python=3.12) ;;
        jit12) cuda=12.9 packages=(cuda-nvrtc-dev libnvjitlink-dev cuda-cudart-dev) ;;
        jit13) cuda=13.0 packages=(cuda-nvrtc-dev libnvjitlink-dev cuda-cudart-dev) ;;
        llama) cuda=13.0 packages=('llama.cpp=7700=cuda130*') ;;
        nvrtc) cuda=12.9 packages=(cuda-nvrtc) ;;
        # Later releases of numba, NumPy and NVVM break this numba-cuda's tests before they reach a driver.
        numba) cuda=12.8 packages=(numba-cuda=0.5.0 numba=0.61.0 numpy=2.1 python=3.11 cffi cuda-nvcc-impl cuda-nvrtc) ;;
        openmm) cuda=13.0 packages=(openmm=8.6.1 python=3.12) ;;
        pycuda) cuda=12.9 packages=(pycuda=2025.1.2 python=3.12 cuda-nvcc-impl) ;;
        # Triton compiles C that includes cuda.h, which its package does not bring.
        torch) cuda=12.9 packages=('pytorch=2.10.0=cuda129*' python=3.13 numpy cuda-cudart-dev) ;;
    esac
    # Without an NVIDIA driver on the machine, conda would refuse these builds.
    CONDA_OVERRIDE_CUDA=$cuda install_from_conda "client-$1" "The checks of clients need it" \
        "cuda-version=$cuda" "${packages[@]}"
    export CONDA_PREFIX=$tools/client-$1
    PATH=$CONDA_PREFIX/bin:$PATH
    unset CUDA_HOME CUDA_PATH
}
