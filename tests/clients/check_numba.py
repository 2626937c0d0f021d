"""Runs numba-cuda's own tests. Only those that need what Heddle lacks may fail."""

import re
import sys
import unittest

MAY_FAIL = re.compile(
    r"\.test_ipc\."  # memory shared between processes
    r"|\.test_set_registers_no_max$"  # the register count of NVIDIA's machine code
)

if __name__ == "__main__":
    import numba.cuda.tests
    from numba.testing import loader

    suite = loader.TestLoader().loadTestsFromModule(numba.cuda.tests)
    result = unittest.TextTestRunner(stream=sys.stdout, buffer=True).run(suite)
    failed = [test.id() for test, _ in result.errors + result.failures]
    unexpected = [name for name in failed if not MAY_FAIL.search(name)]
    print(f"{result.testsRun} tests, {len(result.skipped)} skipped, {len(failed)} failed, of which unexpectedly: {unexpected}")
    sys.exit(1 if unexpected or not result.testsRun else 0)
