#include "about.h"

ABOUT(cublasLt)

SHIM_EXPORT size_t cublasLtGetVersion(void) { return NOTED(version_number()); }
