/* Answers each line of input with the second frequency that one cuFFT plan finds in the first of two rows. */
#include <cufft.h>

#include "../driver/expect.h"

int main(void) {
    cufftComplex rows[2][4] = {{{1}, {2}, {3}, {4}}, {{2}, {4}, {6}, {8}}}, spectrum[4];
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
        OK(cuMemcpyDtoH(spectrum, output, sizeof spectrum));
        printf("%g%+gi\n", spectrum[1].x, spectrum[1].y);
    } while (fgets(line, sizeof line, stdin));
    return 0;
}
