# What cuBLAS and cuBLASLt share.

result 0 CUBLAS_STATUS_SUCCESS success
result 1 CUBLAS_STATUS_NOT_INITIALIZED the library was not initialized
result 3 CUBLAS_STATUS_ALLOC_FAILED the resource allocation failed
result 7 CUBLAS_STATUS_INVALID_VALUE an unsupported value or parameter was passed to the function
result 8 CUBLAS_STATUS_ARCH_MISMATCH the function requires an architectural feature absent from the device
result 11 CUBLAS_STATUS_MAPPING_ERROR an access to GPU memory space failed
result 13 CUBLAS_STATUS_EXECUTION_FAILED the function failed to launch on the GPU
result 14 CUBLAS_STATUS_INTERNAL_ERROR an internal operation failed
result 15 CUBLAS_STATUS_NOT_SUPPORTED the requested functionality is not supported
result 16 CUBLAS_STATUS_LICENSE_ERROR the license check failed

on unsupported NOT_SUPPORTED
on start NOT_INITIALIZED
on memory ALLOC_FAILED
on argument INVALID_VALUE
on execution EXECUTION_FAILED
on internal INTERNAL_ERROR

type i32 cudaDataType
type i32 cublasComputeType_t
