"""Compares stock PyTorch's CUDA path, with its default settings, with its CPU path. Needs two devices."""

import copy
import unittest

import torch
from torch import nn
from torch.nn import functional
from torch.nn.attention import SDPBackend
from torch.utils import _pytree as pytree

import models


class Check(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(1)

    def close(self, found, expected, tolerance):
        torch.testing.assert_close(found, expected, rtol=tolerance, atol=tolerance, check_device=False)

    def agree(self, operation, *inputs, tolerance=1e-4):
        """Compares the results, and the gradients of the inputs that ask for one."""

        def run(device):
            moved = [tensor.detach().to(device).requires_grad_(tensor.requires_grad) for tensor in inputs]
            function = copy.deepcopy(operation).to(device) if isinstance(operation, nn.Module) else operation
            results = pytree.tree_leaves(function(*moved))
            self.assertEqual(results[0].device.type, device)
            if results[0].requires_grad:
                weights = torch.randn(results[0].shape, generator=torch.Generator().manual_seed(2))
                results[0].backward(weights.to(results[0]))
            parameters = function.parameters() if isinstance(function, nn.Module) else []
            return results, [tensor.grad for tensor in (*moved, *parameters)]

        self.close(run("cuda"), run("cpu"), tolerance)


class Training(Check):
    STEPS = 20

    def train(self, make_model):
        exact = self.history(make_model, "cpu", None)
        for autocast in None, torch.float16, torch.bfloat16:
            with self.subTest(autocast=autocast):
                found, expected = (self.history(make_model, device, autocast) for device in ("cuda", "cpu"))
                distances = self.distances(found, expected)
                # Narrow types flip ReLUs and maxima. The CPU path shows how much of a difference that makes.
                bounds = 2 * self.distances(expected, exact) if autocast else torch.tensor([1e-5, 1e-4])
                losses = found[0]
                print(
                    f"{make_model.__name__}, {autocast or torch.float32}: loss from {losses[0]:.3f} to {losses[-1]:.3f};"
                    " losses within {:.1e} and gradients within {:.1e}, of {:.1e} and {:.1e}".format(*distances, *bounds)
                )
                self.assertTrue((distances <= bounds).all())
                self.assertLess(losses[-1], 0.95 * losses[0])

    def history(self, make_model, device, autocast):
        """Each step's loss, and its gradients as one row."""
        training = models.Training(make_model, device, autocast)
        losses, gradients = [], []
        for _ in range(self.STEPS):
            losses.append(training.step())
            gradients.append(torch.cat([weights.grad.cpu().flatten() for weights in training.model.parameters()]))
        return torch.tensor(losses), torch.stack(gradients)

    @staticmethod
    def distances(found, expected):
        """The largest between two losses, and between two gradients as a share of their length."""
        shares = (found[1] - expected[1]).norm(dim=1) / expected[1].norm(dim=1)
        return torch.stack([(found[0] - expected[0]).abs().max(), shares.max()])

    def test_mlp(self):
        self.train(models.mlp)

    def test_cnn(self):
        self.train(models.cnn)

    def test_transformer(self):
        self.train(models.transformer)


class Cudnn(Check):
    """PyTorch has no other way to run these while cuDNN is enabled."""

    def test_convolutions(self):
        image = torch.randn(3, 8, 13, 11, requires_grad=True)
        self.agree(nn.Conv2d(8, 6, (3, 2), stride=2, padding=1, dilation=(1, 2), groups=2), image)
        self.agree(nn.ConvTranspose2d(8, 5, 3, stride=2, output_padding=1), image)
        self.agree(nn.Conv2d(8, 6, 3).to(memory_format=torch.channels_last), image)
        self.agree(nn.Conv3d(3, 4, 3).double(), image[None].double(), tolerance=1e-10)

    def test_recurrent_networks(self):
        sequence = torch.randn(7, 3, 10, requires_grad=True)
        self.agree(nn.LSTM(10, 12, 2, bidirectional=True, proj_size=5), sequence)
        self.agree(nn.GRU(10, 12, batch_first=True), sequence)
        self.agree(nn.RNN(10, 12, nonlinearity="relu", bias=False), sequence)

    def test_ctc_loss(self):
        labels, label_counts = torch.randint(1, 6, (9,), dtype=torch.int32), [4, 2, 3]

        def loss(scores):
            return functional.ctc_loss(scores.log_softmax(2), labels, [12] * 3, label_counts)

        self.agree(loss, torch.randn(12, 3, 6, requires_grad=True))

    def test_grid_sampler(self):
        def warp(image, theta):
            grid = functional.affine_grid(theta, (2, 3, 6, 7), align_corners=True)
            return functional.grid_sample(image, grid, align_corners=True)

        self.agree(warp, torch.randn(2, 3, 9, 8, requires_grad=True), torch.randn(2, 2, 3, requires_grad=True))


class Operators(Check):
    def test_fft(self):
        self.agree(torch.fft.fft2, torch.randn(3, 20, 33, dtype=torch.complex64), tolerance=1e-3)
        self.agree(lambda x: torch.fft.irfft(torch.fft.rfft(x) * 2), torch.randn(5, 1000, requires_grad=True))

    def test_sort(self):
        for shape in (100_003,), (37, 1000), (300, 20):
            self.agree(lambda x: torch.sort(x, stable=True), torch.randn(shape).round(decimals=2), tolerance=0)

    def test_sparse_products(self):
        matrix = torch.randn(70, 90) * (torch.rand(70, 90) < 0.1)
        self.agree(torch.sparse.mm, matrix.to_sparse(), torch.randn(90, 33))
        self.agree(torch.sparse.mm, matrix.to_sparse_csr(), torch.randn(90, 33))
        self.agree(lambda a, b: torch.sparse.mm(a, b).to_dense(), matrix.to_sparse(), matrix.T.to_sparse())

    def test_attention(self):
        fused = {torch.float32: SDPBackend.EFFICIENT_ATTENTION, torch.float16: SDPBackend.FLASH_ATTENTION}
        for dtype, tolerance in (torch.float32, 1e-4), (torch.float16, 5e-3):
            inputs = [torch.randn(2, 3, 77, 64, dtype=dtype, requires_grad=True) for _ in range(3)]
            self.assertEqual(torch._fused_sdp_choice(*[x.cuda() for x in inputs]), fused[dtype].value)
            for causal in False, True:
                self.agree(
                    lambda *qkv: functional.scaled_dot_product_attention(*qkv, is_causal=causal),
                    *inputs,
                    tolerance=tolerance,
                )

    def test_operator_that_nvrtc_compiles(self):
        self.agree(torch.special.i0, 3 * torch.randn(1001))

    def test_solve(self):
        for shape in (50, 50), (6, 9, 9):
            matrix = torch.randn(shape) + 10 * torch.eye(shape[-1])
            self.agree(torch.linalg.solve, matrix, torch.randn(*shape[:-1], 4))


class Runtime(Check):
    def test_graph(self):
        model, image = models.cnn()
        model.eval().requires_grad_(False)
        on_device, place = copy.deepcopy(model).cuda(), image.cuda()
        on_device(place)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            result = on_device(place)
        for _ in range(3):
            place.copy_(image.normal_())
            graph.replay()
            self.close(result, model(image), 1e-4)

    def test_all_reduce(self):
        parts = torch.randn(2, 100_003)
        tensors = [part.cuda(device) for device, part in enumerate(parts)]
        torch.cuda.nccl.all_reduce(tensors)
        for tensor in tensors:
            self.close(tensor, parts.sum(0), 0)

    def test_triton(self):
        def function(x, y):
            return (x.sin() * y + 1).softmax(1).cumsum(1)

        compiled = torch.compile(function, fullgraph=True)
        inputs = torch.randn(33, 500, requires_grad=True), torch.randn(500, requires_grad=True)
        self.agree(lambda x, y: (compiled if x.is_cuda else function)(x, y), *inputs)


if __name__ == "__main__":
    unittest.main()
