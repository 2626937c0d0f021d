"""The process in which sweep.py runs operators."""

import itertools
import random
import re
import signal
import sys
import unittest
import warnings
from unittest import mock

import torch
from torch.utils import _pytree as pytree

import sweep

# The database imports this package, which conda-forge lacks, only for the base class of PyTorch's tests.
sys.modules["expecttest"] = unittest
from torch.testing._internal.common_methods_invocations import op_db  # noqa: E402

SECONDS_FOR_AN_OPERATOR = 1800
# As in PyTorch's own test_compare_cpu.
TOLERANCE = 1e-3
# Two sets of so many draws from one distribution are this far apart once in a million times.
DRAWS, FARTHEST_APART = 160, 0.3
UNINITIALISED = re.compile(r"(new_)?empty(_like|_strided|_permuted)?|resize_(as_)?")


class Difference(Exception):
    pass


class Call:
    """An operator with one sample's arguments on one device."""

    def __init__(self, operator, sample, device):
        # These exist only for CUDA, so the database's own reference takes the place of a CPU path.
        lacks_path = device == "cpu" and operator.name.startswith("jiterator_")
        self.operator = operator.ref if lacks_path else operator
        self.sample, self.device = sample, device

    def copy(self, value):
        """Keeps a tensor's strides and the rest of its storage, which some operators look at."""
        if isinstance(value, (str, torch.device)) and str(value).startswith("cuda"):
            return self.device
        if not isinstance(value, torch.Tensor):
            return value
        device = self.device if value.is_cuda else "cpu"
        if value.layout != torch.strided or value.is_conj() or value.is_neg():
            return value.to(device, copy=True)
        storage = torch.UntypedStorage(value.untyped_storage().nbytes(), device=device).copy_(value.untyped_storage())
        return value.new_empty(0, device=device).set_(storage, value.storage_offset(), value.shape, value.stride())

    def results(self, seed=0):
        sample = self.sample
        arguments, keywords = pytree.tree_map(self.copy, ((sample.input, *sample.args), sample.kwargs))
        # OpInfo would give a random operator the same seed at each call.
        torch.manual_seed(seed)
        with mock.patch("torch.manual_seed"):
            result = self.operator(*arguments, **keywords)
        # This picks what is unique in a result, such as the magnitudes of eigenvectors.
        leaves = pytree.tree_leaves(sample.output_process_fn_grad(result))
        return [leaf.cpu() if isinstance(leaf, torch.Tensor) else leaf for leaf in leaves]

    def is_random(self):
        first = self.results()
        return any(difference(self.results(seed), first) for seed in range(1, 40))

    def statistics(self):
        """The first value, the mean and the mean magnitude of the first result: a row each, with a column per draw."""
        draws = (self.results(seed)[0].flatten().double() for seed in range(DRAWS))
        return torch.tensor([[draw[0], draw.mean(), draw.abs().mean()] for draw in draws]).T


def difference(found, expected):
    try:
        torch.testing.assert_close(found, expected, rtol=TOLERANCE, atol=TOLERANCE, equal_nan=True)
    except AssertionError as error:
        return str(error)
    return None


def require_same_form(found, expected):
    forms = [[(tensor.dtype, tensor.shape) for tensor in results] for results in (found, expected)]
    if forms[0] != forms[1]:
        raise Difference(f"{forms[0]} is not {forms[1]}")


def require_same_distribution(found, expected):
    """Kolmogorov and Smirnov's test of each row, with values within the tolerance taken as equal."""
    for first, second in itertools.chain(zip(found, expected), zip(expected, found)):
        level = first[:, None]
        margin = TOLERANCE * (1 + level.abs())
        distance = ((first <= level).sum(1) - (second <= level + margin).sum(1)).max() / DRAWS
        if distance > FARTHEST_APART:
            raise Difference(f"the distributions are {distance:.2f} apart")


def compare(operator, sample):
    """Returns what it has compared."""
    on_cpu, on_device = Call(operator, sample, "cpu"), Call(operator, sample, "cuda")
    found, expected = on_device.results(), on_cpu.results()
    if UNINITIALISED.fullmatch(operator.name):
        require_same_form(found, expected)
        return "shapes"
    reason = difference(found, expected)
    if not reason:
        return "values"
    if not on_cpu.is_random():
        raise Difference(reason)
    require_same_form(found, expected)
    require_same_distribution(on_device.statistics(), on_cpu.statistics())
    return "distributions"


def judge(operator, most_samples):
    compared, where = set(), "making samples"
    try:
        samples = list(operator.sample_inputs("cuda", torch.float32))
        chosen = random.Random(0).sample(range(len(samples)), min(most_samples, len(samples)))
        for index in sorted(chosen):
            where = f"sample {index}"
            compared.add(compare(operator, samples[index]))
    except Difference as error:
        return sweep.DIFFERS, f"{where}: {error}"
    except Exception as error:
        return sweep.FAILS, f"{where}: {type(error).__name__}: {error}"
    if not compared:
        return sweep.FAILS, "it has no samples"
    return sweep.AGREES, f"{' and '.join(sorted(compared))} of {len(chosen)} samples"


def main(options):
    warnings.simplefilter("ignore")
    done = {name for name, (verdict, _) in options.log.read().items() if verdict != sweep.STARTED}
    # In this order any part of a sweep is a fair sample.
    for operator in random.Random(0).sample(op_db, len(op_db)):
        name = operator.full_name
        if operator.supports_dtype(torch.float32, "cuda") and operator.supports_dtype(torch.float32, "cpu"):
            if name not in done and re.search(options.only, name):
                options.log.append(name, sweep.STARTED)
                signal.alarm(SECONDS_FOR_AN_OPERATOR)
                options.log.append(name, *judge(operator, options.samples))
                # After a fault this raises, and so ends the process.
                torch.cuda.synchronize()


if __name__ == "__main__":
    main(sweep.options())
