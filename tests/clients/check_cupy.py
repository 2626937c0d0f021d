"""Compares CuPy's results with NumPy's."""

import ctypes
import os
import unittest

import cupy
import numpy

random = numpy.random.default_rng(1)
MATRIX = random.standard_normal((301, 257))
OTHER = random.standard_normal((257, 129))
VECTOR = random.standard_normal(100_003).astype("float32")
INTEGERS = random.integers(-1000, 1000, 100_003).astype("int32")
ORDER = random.permutation(100_003)


class Check(unittest.TestCase):
    def agree(self, operation, *inputs, tolerance=1e-11):
        """Runs operation(module, *inputs) with both modules."""
        expected = operation(numpy, *[array.copy() for array in inputs])
        found = operation(cupy, *map(cupy.asarray, inputs)).get()
        self.assertEqual((found.dtype, found.shape), (expected.dtype, expected.shape))
        numpy.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance)


class Elementwise(Check):
    def test_floats(self):
        for dtype, tolerance in ("float16", 1e-2), ("float32", 1e-5), ("float64", 1e-12), ("complex128", 1e-12):
            self.agree(lambda xp, a: xp.exp(xp.sin(a)) * a + xp.tanh(a), MATRIX.astype(dtype), tolerance=tolerance)

    def test_integers(self):
        self.agree(lambda xp, a: (a // 7 ^ a % 13) << 3, INTEGERS)

    def test_broadcast_over_a_transposed_view(self):
        self.agree(lambda xp, a: xp.where(a.T > 0, a.T, a[:, 0]), MATRIX)


class Reduction(Check):
    def test_whole(self):
        for name in "sum", "max", "argmin", "std":
            self.agree(lambda xp, a: getattr(xp, name)(a), MATRIX)

    def test_along_axes(self):
        for axis in 0, 1:
            self.agree(lambda xp, a: a.mean(axis), MATRIX)

    def test_scan(self):
        self.agree(lambda xp, a: xp.cumsum(a), INTEGERS)

    def test_histogram(self):
        self.agree(lambda xp, a: xp.bincount(a + 1000), INTEGERS)


class Sort(Check):
    def test_values(self):
        self.agree(lambda xp, a: xp.sort(a), VECTOR)

    def test_rows(self):
        self.agree(lambda xp, a: xp.sort(a, axis=1), MATRIX)

    def test_stable_order(self):
        self.agree(lambda xp, a: xp.argsort(a, kind="stable"), INTEGERS)

    def test_unique(self):
        self.agree(lambda xp, a: xp.unique(a), INTEGERS)


class Indexing(Check):
    def test_gather(self):
        self.agree(lambda xp, a, order: a[order], VECTOR, ORDER)

    def test_mask(self):
        self.agree(lambda xp, a: a[a > 0.5], VECTOR)

    def test_scatter(self):
        def scatter(xp, a, order):
            result = xp.zeros_like(a)
            result[order] = a
            xp.add.at(result, order % 100, a)
            return result

        self.agree(scatter, INTEGERS, ORDER)

    def test_slices(self):
        self.agree(lambda xp, a: xp.concatenate([a[::-2, 3:], a[:5, :-3]]), MATRIX)


class Random(Check):
    """The generators differ from NumPy's, so these compare distributions. The first two run the vendor's cuRAND."""

    def follows(self, draw, numpy_draw):
        count, levels = 400_000, numpy.linspace(0.05, 0.95, 19)
        found, expected = draw(size=count).get(), numpy_draw(size=count)
        numpy.testing.assert_allclose(numpy.quantile(found, levels), numpy.quantile(expected, levels), atol=0.03)
        self.assertLess(abs(numpy.corrcoef(found[1:], found[:-1])[0, 1]), 0.01)

    def test_uniform(self):
        self.follows(cupy.random.RandomState(1).random_sample, random.random)

    def test_normal(self):
        self.follows(cupy.random.RandomState(2).standard_normal, random.standard_normal)

    def test_generator(self):
        self.follows(cupy.random.Generator(cupy.random.Philox4x3210(3)).standard_normal, random.standard_normal)


class VendorsRandom(unittest.TestCase):
    """The vendor's cuRAND has each generator for the host too, which must give the same bits as its kernels."""

    GENERATORS = {"XORWOW": 101, "MRG32k3a": 121, "MTGP32": 141, "MT19937": 142, "Philox": 161, "Sobol32": 201}

    def generate(self, creator, kind, address, count):
        curand = ctypes.CDLL(os.path.join(os.environ["CONDA_PREFIX"], "lib", "libcurand.so.10"))
        generator = ctypes.c_void_p()
        self.assertEqual(getattr(curand, creator)(ctypes.byref(generator), kind), 0)
        self.assertEqual(curand.curandGenerate(generator, ctypes.c_void_p(address), ctypes.c_size_t(count)), 0)
        self.assertEqual(curand.curandDestroyGenerator(generator), 0)

    def test_bits(self):
        for name, kind in self.GENERATORS.items():
            with self.subTest(name):
                found, expected = cupy.zeros(100_000, "uint32"), numpy.ones(100_000, "uint32")
                self.generate("curandCreateGenerator", kind, found.data.ptr, found.size)
                self.generate("curandCreateGeneratorHost", kind, expected.ctypes.data, expected.size)
                numpy.testing.assert_array_equal(found.get(), expected)


class Products(Check):
    def test_matmul(self):
        for dtype, tolerance in ("float32", 1e-4), ("float64", 1e-11), ("complex64", 1e-4), ("int32", 0):
            self.agree(lambda xp, a, b: a @ b, MATRIX.astype(dtype), OTHER.astype(dtype), tolerance=tolerance)

    def test_batches(self):
        self.agree(lambda xp, a: a.reshape(7, 43, 257) @ a.reshape(7, 257, 43), MATRIX)

    def test_halves(self):
        self.agree(lambda xp, a, b: a.dot(b), MATRIX.astype("float16"), OTHER.astype("float16"), tolerance=2e-3)


class LinearAlgebra(Check):
    """These run the vendor's cuSOLVER, on Heddle's cuBLAS."""

    SQUARE = MATRIX[:150, :150] + 30 * numpy.eye(150)[ORDER[ORDER < 150]]
    POSITIVE = SQUARE @ SQUARE.T
    TALL = MATRIX[:90, :40].copy()

    def test_solve(self):
        for dtype, tolerance in ("float32", 1e-4), ("float64", 1e-11), ("complex128", 1e-11):
            a, b = self.SQUARE.astype(dtype), OTHER[:150].astype(dtype)
            self.agree(lambda xp, a, b: xp.linalg.solve(a, b), a, b, tolerance=tolerance)

    def test_inverse(self):
        self.agree(lambda xp, a: xp.linalg.inv(a), self.SQUARE)
        self.agree(lambda xp, a: xp.linalg.inv(a), MATRIX[:300, :6].reshape(50, 6, 6), tolerance=1e-8)

    def test_determinant(self):
        self.agree(lambda xp, a: xp.linalg.slogdet(a)[1], self.SQUARE)

    def test_cholesky(self):
        self.agree(lambda xp, a: xp.linalg.cholesky(a), self.POSITIVE)

    def test_qr(self):
        self.agree(lambda xp, a: xp.concatenate(xp.linalg.qr(a)), self.TALL)

    def test_singular_values(self):
        self.agree(lambda xp, a: xp.linalg.svd(a, compute_uv=False), self.TALL)
        self.agree(lambda xp, a: xp.linalg.pinv(a), self.TALL)

    def test_eigenvalues(self):
        def decompose(xp, a):
            values, vectors = xp.linalg.eigh(a)
            return xp.concatenate([values[None], abs(vectors)])

        self.agree(decompose, self.POSITIVE[:70, :70], tolerance=1e-8)


class Fourier(Check):
    def test_complex(self):
        self.agree(lambda xp, a: xp.fft.fft2(a), MATRIX, tolerance=1e-9)

    def test_real(self):
        self.agree(lambda xp, a: xp.fft.rfft(a[:65536]) / 256, VECTOR, tolerance=1e-4)
        self.agree(lambda xp, a: xp.fft.irfft(a, axis=0), MATRIX)


class Raw(Check):
    def test_raw_kernel(self):
        kernel = cupy.RawKernel(
            """extern "C" __global__ void reverse_rows(int *values) {
                extern __shared__ int row[];
                values += blockIdx.x * blockDim.x;
                row[threadIdx.x] = values[threadIdx.x];
                __syncthreads();
                values[threadIdx.x] = row[blockDim.x - 1 - threadIdx.x];
            }""",
            "reverse_rows",
        )
        rows = INTEGERS[:100_000].reshape(1000, 100)
        found = cupy.asarray(rows)
        kernel((1000,), (100,), (found,), shared_mem=400)
        numpy.testing.assert_array_equal(found.get(), rows[:, ::-1])

    def test_template_in_a_raw_module(self):
        source = "template <class T> __global__ void square(T *x) { x[threadIdx.x] *= x[threadIdx.x]; }"
        module = cupy.RawModule(code=source, name_expressions=["square<double>"])
        found = cupy.asarray(MATRIX[0])
        module.get_function("square<double>")((1,), (257,), (found,))
        numpy.testing.assert_array_equal(found.get(), MATRIX[0] ** 2)


if __name__ == "__main__":
    unittest.main()
