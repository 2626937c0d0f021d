/* Answers each line of input with the sum that one cuFFT plan finds in the first of two rows, which hold 1s and 2s. */
#include <cufft.h>

#include "../driver/expect.h"

int main(void) {
    cufftComplex rows[2][4] = {{{1}, {1}, {1}, {1}}, {{2}, {2}, {2}, {2}}}, sum;
    cufftHandle plan;
    CUdeviceptr input, output;
    char line[16];
    setlinebuf(stdout);
    OK(cufftPlan1d(&plan, 4, CUFFT_C2C, 1));
    OK(cuInit(0));
    OK(cuMemAlloc(&input, sizeof rows));
    OK(cuMemAlloc(&output, sizeof rows[0]));
    OK(cuMemcpyHtoD(input, rows, sizeof rows));
    do {
        OK(cufftExecC2C(plan, (cufftComplex *)input, (cufftComplex *)output, CUFFT_FORWARD));
        OK(cuMemcpyDtoH(&sum, output, sizeof sum));
        printf("%g\n", sum.x);
    } while (fgets(line, sizeof line, stdin));
    return 0;
}
