"""Torch modules that are no plain chain of dense layers. Each takes two inputs."""

import torch
from torch import nn
from torch.nn import functional


class Residual(nn.Module):
    def __init__(self, outputs=1):
        super().__init__()
        self.first, self.block, self.last = nn.Linear(2, 8), nn.Linear(8, 8), nn.Linear(8, outputs)

    def forward(self, x):
        x = torch.tanh(self.first(x))
        return self.last(x + functional.relu(self.block(x), inplace=True))


class Normalised(nn.Module):
    def __init__(self, dropout=0.0):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(2, 6), nn.BatchNorm1d(6), nn.ELU(), nn.Dropout(dropout), nn.Linear(6, 1))

    def forward(self, x):
        return self.body(x).squeeze(1)


class Counting(Residual):
    """It replaces its buffer instead of changing it."""

    def __init__(self):
        super().__init__()
        self.register_buffer("seen", torch.zeros(()))

    def forward(self, x):
        if self.training:
            self.seen = self.seen + 1
        return super().forward(x) + self.seen / 100


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.rnn, self.last, self.scale = nn.LSTM(1, 3, batch_first=True), nn.Linear(3, 1), nn.Parameter(torch.ones(()))

    def forward(self, x):
        return self.scale * self.last(self.rnn(x[:, :, None])[0][:, -1])


def chain(spoil=lambda model: None, *after):
    model = nn.Sequential(nn.Linear(2, 2), nn.Tanh(), nn.Linear(2, 2), nn.Tanh(), nn.Linear(2, 1), *after)
    spoil(model)
    return model


MODULES = {
    "residual": Residual,
    "batch norm": Normalised,
    "replaced buffer": Counting,
    "LSTM": Recurrent,
    "convolution": lambda: nn.Sequential(nn.Unflatten(1, (1, 2)), nn.Conv1d(1, 3, 2), nn.Flatten(), nn.Linear(3, 1)),
    "frozen": lambda: chain(lambda m: m[0].requires_grad_(False)),
    "tied": lambda: chain(lambda m: setattr(m[2], "weight", m[0].weight)),
    "hook": lambda: chain(lambda m: m[1].register_forward_hook(lambda _, __, y: 2 * y)),
    "sigmoid at the end": lambda: nn.Sequential(Residual(), nn.Sigmoid()),
    "other slope": lambda: nn.Sequential(nn.Linear(2, 4), nn.LeakyReLU(0.3), nn.Linear(4, 1)),
}
