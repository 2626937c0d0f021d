# The API of cublas.h. Its routines return nothing, so the status that these give goes unread.

type real32 cuFloat
type real64 cuDouble
type complex32 cuComplex
type complex64 cuDoubleComplex

export cublasInit Legacy.init (void)
export cublasShutdown Legacy.shutdown (void)
returns i64 cublasGetError Legacy.takeStatus (void)
export cublasSetKernelStream Legacy.setStream (cudaStream_t stream)
export cublasAlloc Legacy.allocate (int n, int elemSize, void **devicePtr)
export cublasFree Legacy.free (void *devicePtr)

family f32Norms S=DataType.F32, Sc=DataType.COMPLEX_F32
returns f32 cublas{f32Norms}{nrm2=Routine.NRM2,asum=Routine.ASUM} Legacy.reduceToFloat (int n, const void *x, int incx)
returns f32 cublas{S}{dot=Routine.DOT} Legacy.reduceToFloat (int n, const void *x, int incx, const void *y, int incy)
family f64Norms D=DataType.F64, Dz=DataType.COMPLEX_F64
returns f64 cublas{f64Norms}{nrm2=Routine.NRM2,asum=Routine.ASUM} Legacy.reduceToDouble (int n, const void *x, int incx)
returns f64 cublas{D}{dot=Routine.DOT} Legacy.reduceToDouble (int n, const void *x, int incx, const void *y, int incy)
returns complex32 cublas{C}{dotu=Routine.DOT,dotc=Routine.DOTC} Legacy.reduce (int n, const void *x, int incx,
    const void *y, int incy)
returns complex64 cublas{Z}{dotu=Routine.DOT,dotc=Routine.DOTC} Legacy.reduce (int n, const void *x, int incx,
    const void *y, int incy)
returns i64 cublasI{sdcz}{amax=Routine.IAMAX,amin=Routine.IAMIN} Legacy.reduceToIndex (int n, const void *x, int incx)
export cublas{S}{axpy=Routine.AXPY} Legacy.run (int n, cuFloat alpha, const void *x, int incx, void *y, int incy)
export cublas{D}{axpy=Routine.AXPY} Legacy.run (int n, cuDouble alpha, const void *x, int incx, void *y, int incy)
export cublas{C}{axpy=Routine.AXPY} Legacy.run (int n, cuComplex alpha, const void *x, int incx, void *y, int incy)
export cublas{Z}{axpy=Routine.AXPY} Legacy.run (int n, cuDoubleComplex alpha, const void *x, int incx, void *y,
    int incy)
export cublas{S}{scal=Routine.SCAL} Legacy.run (int n, cuFloat alpha, void *x, int incx)
export cublas{D}{scal=Routine.SCAL} Legacy.run (int n, cuDouble alpha, void *x, int incx)
export cublas{C}{scal=Routine.SCAL} Legacy.run (int n, cuComplex alpha, void *x, int incx)
export cublas{Z}{scal=Routine.SCAL} Legacy.run (int n, cuDoubleComplex alpha, void *x, int incx)
export cublas{C}{sscal=Routine.REAL_SCAL} Legacy.run (int n, cuFloat alpha, void *x, int incx)
export cublas{Z}{dscal=Routine.REAL_SCAL} Legacy.run (int n, cuDouble alpha, void *x, int incx)
export cublas{SDCZ}{copy=Routine.COPY} Legacy.run (int n, const void *x, int incx, void *y, int incy)
export cublas{SDCZ}{swap=Routine.SWAP} Legacy.run (int n, void *x, int incx, void *y, int incy)
export cublas{S}{rot=Routine.ROT} Legacy.run (int n, void *x, int incx, void *y, int incy, cuFloat c, cuFloat s)
export cublas{D}{rot=Routine.ROT} Legacy.run (int n, void *x, int incx, void *y, int incy, cuDouble c, cuDouble s)
export cublas{C}{rot=Routine.ROT} Legacy.run (int n, void *x, int incx, void *y, int incy, cuFloat c, cuComplex s)
export cublas{Z}{rot=Routine.ROT} Legacy.run (int n, void *x, int incx, void *y, int incy, cuDouble c,
    cuDoubleComplex s)
export cublas{C}{srot=Routine.REAL_ROT} Legacy.run (int n, void *x, int incx, void *y, int incy, cuFloat c, cuFloat s)
export cublas{Z}{drot=Routine.REAL_ROT} Legacy.run (int n, void *x, int incx, void *y, int incy, cuDouble c, cuDouble s)
export cublas{SD}{rotm=Routine.ROTM} Legacy.run (int n, void *x, int incx, void *y, int incy, const void *param)
export cublas{S}{rotg=Routine.ROTG} Legacy.run (void *a, void *b, void *c, void *s)
export cublas{D}{rotg=Routine.ROTG} Legacy.run (void *a, void *b, void *c, void *s)
export cublas{C}{rotg=Routine.ROTG} Legacy.run (void *a, cuComplex b, void *c, void *s)
export cublas{Z}{rotg=Routine.ROTG} Legacy.run (void *a, cuDoubleComplex b, void *c, void *s)
export cublas{SD}{rotmg=Routine.ROTMG} Legacy.run (void *d1, void *d2, void *x1, const void *y1, void *param)
export cublas{S}{gemv=Routine.GEMV} Legacy.run (char trans, int m, int n, cuFloat alpha, const void *A, int lda,
    const void *x, int incx, cuFloat beta, void *y, int incy)
export cublas{D}{gemv=Routine.GEMV} Legacy.run (char trans, int m, int n, cuDouble alpha, const void *A, int lda,
    const void *x, int incx, cuDouble beta, void *y, int incy)
export cublas{C}{gemv=Routine.GEMV} Legacy.run (char trans, int m, int n, cuComplex alpha, const void *A, int lda,
    const void *x, int incx, cuComplex beta, void *y, int incy)
export cublas{Z}{gemv=Routine.GEMV} Legacy.run (char trans, int m, int n, cuDoubleComplex alpha, const void *A,
    int lda, const void *x, int incx, cuDoubleComplex beta, void *y, int incy)
export cublas{S}{gbmv=Routine.GBMV} Legacy.run (char trans, int m, int n, int kl, int ku, cuFloat alpha, const void *A,
    int lda, const void *x, int incx, cuFloat beta, void *y, int incy)
export cublas{D}{gbmv=Routine.GBMV} Legacy.run (char trans, int m, int n, int kl, int ku, cuDouble alpha,
    const void *A, int lda, const void *x, int incx, cuDouble beta, void *y, int incy)
export cublas{C}{gbmv=Routine.GBMV} Legacy.run (char trans, int m, int n, int kl, int ku, cuComplex alpha,
    const void *A, int lda, const void *x, int incx, cuComplex beta, void *y, int incy)
export cublas{Z}{gbmv=Routine.GBMV} Legacy.run (char trans, int m, int n, int kl, int ku, cuDoubleComplex alpha,
    const void *A, int lda, const void *x, int incx, cuDoubleComplex beta, void *y, int incy)
export cublas{S}{symv=Routine.SYMV} Legacy.run (char uplo, int n, cuFloat alpha, const void *A, int lda, const void *x,
    int incx, cuFloat beta, void *y, int incy)
export cublas{D}{symv=Routine.SYMV} Legacy.run (char uplo, int n, cuDouble alpha, const void *A, int lda,
    const void *x, int incx, cuDouble beta, void *y, int incy)
export cublas{C}{hemv=Routine.HEMV} Legacy.run (char uplo, int n, cuComplex alpha, const void *A, int lda,
    const void *x, int incx, cuComplex beta, void *y, int incy)
export cublas{Z}{hemv=Routine.HEMV} Legacy.run (char uplo, int n, cuDoubleComplex alpha, const void *A, int lda,
    const void *x, int incx, cuDoubleComplex beta, void *y, int incy)
export cublas{S}{sbmv=Routine.SBMV} Legacy.run (char uplo, int n, int k, cuFloat alpha, const void *A, int lda,
    const void *x, int incx, cuFloat beta, void *y, int incy)
export cublas{D}{sbmv=Routine.SBMV} Legacy.run (char uplo, int n, int k, cuDouble alpha, const void *A, int lda,
    const void *x, int incx, cuDouble beta, void *y, int incy)
export cublas{C}{hbmv=Routine.HBMV} Legacy.run (char uplo, int n, int k, cuComplex alpha, const void *A, int lda,
    const void *x, int incx, cuComplex beta, void *y, int incy)
export cublas{Z}{hbmv=Routine.HBMV} Legacy.run (char uplo, int n, int k, cuDoubleComplex alpha, const void *A, int lda,
    const void *x, int incx, cuDoubleComplex beta, void *y, int incy)
export cublas{S}{spmv=Routine.SPMV} Legacy.run (char uplo, int n, cuFloat alpha, const void *AP, const void *x,
    int incx, cuFloat beta, void *y, int incy)
export cublas{D}{spmv=Routine.SPMV} Legacy.run (char uplo, int n, cuDouble alpha, const void *AP, const void *x,
    int incx, cuDouble beta, void *y, int incy)
export cublas{C}{hpmv=Routine.HPMV} Legacy.run (char uplo, int n, cuComplex alpha, const void *AP, const void *x,
    int incx, cuComplex beta, void *y, int incy)
export cublas{Z}{hpmv=Routine.HPMV} Legacy.run (char uplo, int n, cuDoubleComplex alpha, const void *AP, const void *x,
    int incx, cuDoubleComplex beta, void *y, int incy)
export cublas{SDCZ}{trmv=Routine.TRMV,trsv=Routine.TRSV} Legacy.run (char uplo, char trans, char diag, int n,
    const void *A, int lda, void *x, int incx)
export cublas{SDCZ}{tbmv=Routine.TBMV,tbsv=Routine.TBSV} Legacy.run (char uplo, char trans, char diag, int n, int k,
    const void *A, int lda, void *x, int incx)
export cublas{SDCZ}{tpmv=Routine.TPMV,tpsv=Routine.TPSV} Legacy.run (char uplo, char trans, char diag, int n,
    const void *AP, void *x, int incx)
export cublas{S}{ger=Routine.GER} Legacy.run (int m, int n, cuFloat alpha, const void *x, int incx, const void *y,
    int incy, void *A, int lda)
export cublas{D}{ger=Routine.GER} Legacy.run (int m, int n, cuDouble alpha, const void *x, int incx, const void *y,
    int incy, void *A, int lda)
export cublas{C}{geru=Routine.GER,gerc=Routine.GERC} Legacy.run (int m, int n, cuComplex alpha, const void *x,
    int incx, const void *y, int incy, void *A, int lda)
export cublas{Z}{geru=Routine.GER,gerc=Routine.GERC} Legacy.run (int m, int n, cuDoubleComplex alpha, const void *x,
    int incx, const void *y, int incy, void *A, int lda)
export cublas{S}{syr=Routine.SYR} Legacy.run (char uplo, int n, cuFloat alpha, const void *x, int incx, void *A,
    int lda)
export cublas{D}{syr=Routine.SYR} Legacy.run (char uplo, int n, cuDouble alpha, const void *x, int incx, void *A,
    int lda)
export cublas{C}{her=Routine.HER} Legacy.run (char uplo, int n, cuFloat alpha, const void *x, int incx, void *A,
    int lda)
export cublas{Z}{her=Routine.HER} Legacy.run (char uplo, int n, cuDouble alpha, const void *x, int incx, void *A,
    int lda)
export cublas{S}{spr=Routine.SPR} Legacy.run (char uplo, int n, cuFloat alpha, const void *x, int incx, void *AP)
export cublas{D}{spr=Routine.SPR} Legacy.run (char uplo, int n, cuDouble alpha, const void *x, int incx, void *AP)
export cublas{C}{hpr=Routine.HPR} Legacy.run (char uplo, int n, cuFloat alpha, const void *x, int incx, void *AP)
export cublas{Z}{hpr=Routine.HPR} Legacy.run (char uplo, int n, cuDouble alpha, const void *x, int incx, void *AP)
export cublas{S}{syr2=Routine.SYR2} Legacy.run (char uplo, int n, cuFloat alpha, const void *x, int incx,
    const void *y, int incy, void *A, int lda)
export cublas{D}{syr2=Routine.SYR2} Legacy.run (char uplo, int n, cuDouble alpha, const void *x, int incx,
    const void *y, int incy, void *A, int lda)
export cublas{C}{her2=Routine.HER2} Legacy.run (char uplo, int n, cuComplex alpha, const void *x, int incx,
    const void *y, int incy, void *A, int lda)
export cublas{Z}{her2=Routine.HER2} Legacy.run (char uplo, int n, cuDoubleComplex alpha, const void *x, int incx,
    const void *y, int incy, void *A, int lda)
export cublas{S}{spr2=Routine.SPR2} Legacy.run (char uplo, int n, cuFloat alpha, const void *x, int incx,
    const void *y, int incy, void *AP)
export cublas{D}{spr2=Routine.SPR2} Legacy.run (char uplo, int n, cuDouble alpha, const void *x, int incx,
    const void *y, int incy, void *AP)
export cublas{C}{hpr2=Routine.HPR2} Legacy.run (char uplo, int n, cuComplex alpha, const void *x, int incx,
    const void *y, int incy, void *AP)
export cublas{Z}{hpr2=Routine.HPR2} Legacy.run (char uplo, int n, cuDoubleComplex alpha, const void *x, int incx,
    const void *y, int incy, void *AP)
export cublas{S}{gemm=Routine.GEMM} Legacy.run (char transa, char transb, int m, int n, int k, cuFloat alpha,
    const void *A, int lda, const void *B, int ldb, cuFloat beta, void *C, int ldc)
export cublas{D}{gemm=Routine.GEMM} Legacy.run (char transa, char transb, int m, int n, int k, cuDouble alpha,
    const void *A, int lda, const void *B, int ldb, cuDouble beta, void *C, int ldc)
export cublas{C}{gemm=Routine.GEMM} Legacy.run (char transa, char transb, int m, int n, int k, cuComplex alpha,
    const void *A, int lda, const void *B, int ldb, cuComplex beta, void *C, int ldc)
export cublas{Z}{gemm=Routine.GEMM} Legacy.run (char transa, char transb, int m, int n, int k, cuDoubleComplex alpha,
    const void *A, int lda, const void *B, int ldb, cuDoubleComplex beta, void *C, int ldc)
export cublas{S}{symm=Routine.SYMM} Legacy.run (char side, char uplo, int m, int n, cuFloat alpha, const void *A,
    int lda, const void *B, int ldb, cuFloat beta, void *C, int ldc)
export cublas{D}{symm=Routine.SYMM} Legacy.run (char side, char uplo, int m, int n, cuDouble alpha, const void *A,
    int lda, const void *B, int ldb, cuDouble beta, void *C, int ldc)
export cublas{C}{symm=Routine.SYMM} Legacy.run (char side, char uplo, int m, int n, cuComplex alpha, const void *A,
    int lda, const void *B, int ldb, cuComplex beta, void *C, int ldc)
export cublas{Z}{symm=Routine.SYMM} Legacy.run (char side, char uplo, int m, int n, cuDoubleComplex alpha,
    const void *A, int lda, const void *B, int ldb, cuDoubleComplex beta, void *C, int ldc)
export cublas{C}{hemm=Routine.HEMM} Legacy.run (char side, char uplo, int m, int n, cuComplex alpha, const void *A,
    int lda, const void *B, int ldb, cuComplex beta, void *C, int ldc)
export cublas{Z}{hemm=Routine.HEMM} Legacy.run (char side, char uplo, int m, int n, cuDoubleComplex alpha,
    const void *A, int lda, const void *B, int ldb, cuDoubleComplex beta, void *C, int ldc)
export cublas{S}{syrk=Routine.SYRK} Legacy.run (char uplo, char trans, int n, int k, cuFloat alpha, const void *A,
    int lda, cuFloat beta, void *C, int ldc)
export cublas{D}{syrk=Routine.SYRK} Legacy.run (char uplo, char trans, int n, int k, cuDouble alpha, const void *A,
    int lda, cuDouble beta, void *C, int ldc)
export cublas{C}{syrk=Routine.SYRK} Legacy.run (char uplo, char trans, int n, int k, cuComplex alpha, const void *A,
    int lda, cuComplex beta, void *C, int ldc)
export cublas{Z}{syrk=Routine.SYRK} Legacy.run (char uplo, char trans, int n, int k, cuDoubleComplex alpha,
    const void *A, int lda, cuDoubleComplex beta, void *C, int ldc)
export cublas{C}{herk=Routine.HERK} Legacy.run (char uplo, char trans, int n, int k, cuFloat alpha, const void *A,
    int lda, cuFloat beta, void *C, int ldc)
export cublas{Z}{herk=Routine.HERK} Legacy.run (char uplo, char trans, int n, int k, cuDouble alpha, const void *A,
    int lda, cuDouble beta, void *C, int ldc)
export cublas{S}{syr2k=Routine.SYR2K} Legacy.run (char uplo, char trans, int n, int k, cuFloat alpha, const void *A,
    int lda, const void *B, int ldb, cuFloat beta, void *C, int ldc)
export cublas{D}{syr2k=Routine.SYR2K} Legacy.run (char uplo, char trans, int n, int k, cuDouble alpha, const void *A,
    int lda, const void *B, int ldb, cuDouble beta, void *C, int ldc)
export cublas{C}{syr2k=Routine.SYR2K} Legacy.run (char uplo, char trans, int n, int k, cuComplex alpha, const void *A,
    int lda, const void *B, int ldb, cuComplex beta, void *C, int ldc)
export cublas{Z}{syr2k=Routine.SYR2K} Legacy.run (char uplo, char trans, int n, int k, cuDoubleComplex alpha,
    const void *A, int lda, const void *B, int ldb, cuDoubleComplex beta, void *C, int ldc)
export cublas{C}{her2k=Routine.HER2K} Legacy.run (char uplo, char trans, int n, int k, cuComplex alpha, const void *A,
    int lda, const void *B, int ldb, cuFloat beta, void *C, int ldc)
export cublas{Z}{her2k=Routine.HER2K} Legacy.run (char uplo, char trans, int n, int k, cuDoubleComplex alpha,
    const void *A, int lda, const void *B, int ldb, cuDouble beta, void *C, int ldc)
export cublas{S}{trsm=Routine.TRSM} Legacy.run (char side, char uplo, char trans, char diag, int m, int n,
    cuFloat alpha, const void *A, int lda, void *B, int ldb)
export cublas{D}{trsm=Routine.TRSM} Legacy.run (char side, char uplo, char trans, char diag, int m, int n,
    cuDouble alpha, const void *A, int lda, void *B, int ldb)
export cublas{C}{trsm=Routine.TRSM} Legacy.run (char side, char uplo, char trans, char diag, int m, int n,
    cuComplex alpha, const void *A, int lda, void *B, int ldb)
export cublas{Z}{trsm=Routine.TRSM} Legacy.run (char side, char uplo, char trans, char diag, int m, int n,
    cuDoubleComplex alpha, const void *A, int lda, void *B, int ldb)
export cublas{S}{trmm=Routine.TRMM} Legacy.run (char side, char uplo, char trans, char diag, int m, int n,
    cuFloat alpha, const void *A, int lda, void *B, int ldb)
export cublas{D}{trmm=Routine.TRMM} Legacy.run (char side, char uplo, char trans, char diag, int m, int n,
    cuDouble alpha, const void *A, int lda, void *B, int ldb)
export cublas{C}{trmm=Routine.TRMM} Legacy.run (char side, char uplo, char trans, char diag, int m, int n,
    cuComplex alpha, const void *A, int lda, void *B, int ldb)
export cublas{Z}{trmm=Routine.TRMM} Legacy.run (char side, char uplo, char trans, char diag, int m, int n,
    cuDoubleComplex alpha, const void *A, int lda, void *B, int ldb)
