"""Small models with their data, and a training step."""

import torch
from torch import nn

CLASSES = 10


def mlp():
    layers = nn.Linear(64, 128), nn.ReLU(), nn.Linear(128, 96), nn.GELU(), nn.Linear(96, CLASSES)
    return nn.Sequential(*layers), torch.randn(64, 64)


def cnn():
    def block(inputs, outputs, **geometry):
        return nn.Conv2d(inputs, outputs, 3, padding=1, bias=False, **geometry), nn.BatchNorm2d(outputs), nn.ReLU()

    head = nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(32, CLASSES)
    layers = *block(3, 16), nn.MaxPool2d(2), *block(16, 32, stride=2), nn.Conv2d(32, 32, 1, groups=4), *head
    return nn.Sequential(*layers), torch.randn(16, 3, 24, 24)


class Transformer(nn.Module):
    WORDS, LENGTH, WIDTH = 50, 24, 64

    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(self.WORDS, self.WIDTH)
        self.places = nn.Parameter(torch.randn(self.LENGTH, self.WIDTH))
        # The two devices would drop different values.
        layer = nn.TransformerEncoderLayer(self.WIDTH, 2, 128, dropout=0, activation="gelu", batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, 2)
        self.head = nn.Linear(self.WIDTH, CLASSES)

    def forward(self, tokens):
        return self.head(self.encoder(self.words(tokens) + self.places).mean(1))


def transformer():
    return Transformer(), torch.randint(Transformer.WORDS, (8, Transformer.LENGTH))


class Training:
    """The same weights and batch on any device."""

    def __init__(self, make_model, device, autocast=None):
        torch.manual_seed(1)
        model, inputs = make_model()
        self.model, self.inputs = model.to(device), inputs.to(device)
        self.labels = torch.randint(CLASSES, inputs.shape[:1]).to(device)
        self.autocast = torch.autocast(device, autocast, enabled=autocast is not None)
        self.optimiser = torch.optim.SGD(self.model.parameters(), lr=0.02, momentum=0.9)

    def step(self):
        self.optimiser.zero_grad()
        with self.autocast:
            scores = self.model(self.inputs)
        # Autocast would compute the loss in f32 on the CPU, but round its logarithms to the narrow type on CUDA.
        loss = nn.functional.cross_entropy(scores.float(), self.labels)
        loss.backward()
        self.optimiser.step()
        return loss.item()
