"""Compares PyCUDA's results with NumPy's."""

import sys
import unittest

import numpy
import pycuda.autoinit
from numpy.testing import assert_allclose, assert_array_equal
from pycuda import compiler, cumath, driver, gpuarray, scan

VALUES = numpy.random.default_rng(1).standard_normal(10_240).astype("float32")
SOURCE = """
__constant__ float factor;
__global__ void scale(float *out, const float *in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = factor * in[i];
}
"""


class Modules(unittest.TestCase):
    def check(self, module):
        driver.memcpy_htod(module.get_global("factor")[0], numpy.float32([3]))
        found = numpy.empty_like(VALUES)
        module.get_function("scale")(driver.Out(found), driver.In(VALUES), block=(256, 1, 1), grid=(40, 1))
        assert_array_equal(found, 3 * VALUES)

    def test_source_module(self):
        self.check(compiler.SourceModule(SOURCE))

    def test_source_module_with_options_of_its_own(self):
        self.check(compiler.SourceModule(SOURCE, options=["-O2"]))

    def test_dynamic_source_module(self):
        self.check(compiler.DynamicSourceModule(SOURCE, cuda_libdir=f"{sys.prefix}/lib"))


class Arrays(unittest.TestCase):
    def test_elementwise(self):
        array = gpuarray.to_gpu(VALUES)
        assert_allclose((2 * cumath.sin(array) + array).get(), 2 * numpy.sin(VALUES) + VALUES, rtol=1e-5)

    def test_reductions(self):
        array = gpuarray.to_gpu(VALUES)
        assert_allclose(gpuarray.dot(array, array).get(), VALUES @ VALUES, rtol=1e-5)
        self.assertEqual(gpuarray.max(array).get(), VALUES.max())

    def test_scan(self):
        counts = (100 * VALUES).astype("int32")
        assert_array_equal(scan.InclusiveScanKernel(numpy.int32, "a+b")(gpuarray.to_gpu(counts)).get(), counts.cumsum())

    def test_strided_copy(self):
        matrix = VALUES.reshape(80, 128)
        assert_array_equal(gpuarray.to_gpu(matrix)[3:70:2, 5:100].get(), matrix[3:70:2, 5:100])


if __name__ == "__main__":
    unittest.main()
