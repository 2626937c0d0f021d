import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;

import java.util.Arrays;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import jcuda.nvrtc.JNvrtc;
import jcuda.nvrtc.nvrtcProgram;
import jcuda.runtime.JCuda;

/** Uses NVRTC, the driver and the runtime from a process that is a JVM already. */
final class CheckJCuda {
    private static final int BLOCKS = 400;
    private static final int THREADS = 256;
    private static final String SOURCE = """
            extern "C" __global__ void triple(int *values) {
                values[blockIdx.x * blockDim.x + threadIdx.x] *= 3;
            }
            """;

    void main() {
        JCuda.setExceptionsEnabled(true);
        JCudaDriver.setExceptionsEnabled(true);
        JNvrtc.setExceptionsEnabled(true);
        cuInit(0);

        int[] values = IntStream.range(0, BLOCKS * THREADS).toArray();
        int[] expected = Arrays.stream(values).map(value -> 3 * value).toArray();
        long bytes = (long) Integer.BYTES * values.length;
        Pointer onDevice = new Pointer();
        cudaMalloc(onDevice, bytes);
        cudaMemcpy(onDevice, Pointer.to(values), bytes, cudaMemcpyHostToDevice);
        cuLaunchKernel(compile(), BLOCKS, 1, 1, THREADS, 1, 1, 0, null, Pointer.to(Pointer.to(onDevice)), null);
        // The two JVMs share the signals by which each stops its threads.
        System.gc();
        cudaMemcpy(Pointer.to(values), onDevice, bytes, cudaMemcpyDeviceToHost);

        int wrong = Arrays.mismatch(values, expected);
        if (wrong >= 0) {
            throw new AssertionError("element " + wrong + " is " + values[wrong]);
        }
    }

    private static CUfunction compile() {
        nvrtcProgram program = new nvrtcProgram();
        JNvrtc.nvrtcCreateProgram(program, SOURCE, null, 0, null, null);
        JNvrtc.nvrtcCompileProgram(program, 0, null);
        String[] ptx = new String[1];
        JNvrtc.nvrtcGetPTX(program, ptx);

        CUmodule module = new CUmodule();
        cuModuleLoadData(module, ptx[0]);
        CUfunction function = new CUfunction();
        cuModuleGetFunction(function, module, "triple");
        return function;
    }
}
