/* What differs in cuDNN 8. Its package is too large to install for the headers, so the declarations are here. */
#include "../library/harness.h"

enum { BAD_PARAM = 3, NOT_SUPPORTED = 9 };

size_t cudnnGetVersion(void);
const char *cudnnGetErrorString(int status);
int cudnnOpsInferVersionCheck(void), cudnnCnnInferVersionCheck(void), cudnnAdvInferVersionCheck(void);
int cudnnOpsTrainVersionCheck(void), cudnnCnnTrainVersionCheck(void), cudnnAdvTrainVersionCheck(void);
int cudnnCreateTensorDescriptor(void **descriptor);
int cudnnSetTensorNdDescriptor(void *descriptor, int type, int rank, const int *sizes, const int *strides);

int main(void) {
    const int ones[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
    void *tensor;
    EQUAL(cudnnGetVersion() / 100, 89);
    OK(cudnnOpsInferVersionCheck() | cudnnCnnInferVersionCheck() | cudnnAdvInferVersionCheck());
    OK(cudnnOpsTrainVersionCheck() | cudnnCnnTrainVersionCheck() | cudnnAdvTrainVersionCheck());
    OK(strcmp(cudnnGetErrorString(BAD_PARAM), "CUDNN_STATUS_BAD_PARAM"));
    OK(cudnnCreateTensorDescriptor(&tensor));
    OK(cudnnSetTensorNdDescriptor(tensor, 0, 4, ones, ones));
    EQUAL(cudnnSetTensorNdDescriptor(NULL, 0, 4, ones, ones), BAD_PARAM);
    EQUAL(cudnnSetTensorNdDescriptor(tensor, 0, 9, ones, ones), NOT_SUPPORTED);
    return finish();
}
