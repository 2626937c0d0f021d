"""Times a training step of each model on both of PyTorch's paths, in turns."""

import statistics
import time

import models

WARM_UP_SECONDS, ROUNDS, STEPS = 2, 5, 10
# Both paths' threads spin for a while after their work.
SECONDS_TO_SETTLE = 0.25


def milliseconds(training):
    time.sleep(SECONDS_TO_SETTLE)
    training.step()
    start = time.perf_counter()
    for _ in range(STEPS):
        training.step()
    return (time.perf_counter() - start) / STEPS * 1000


for make_model in models.mlp, models.cnn, models.transformer:
    trainings = [models.Training(make_model, device) for device in ("cuda", "cpu")]
    for training in trainings:
        training.step()
        end = time.perf_counter() + WARM_UP_SECONDS
        while time.perf_counter() < end:
            training.step()
    rounds = [[milliseconds(training) for training in trainings] for _ in range(ROUNDS)]
    heddle, own = map(statistics.median, zip(*rounds))
    print(f"{make_model.__name__}: {heddle:.2f} ms on Heddle, {own:.2f} ms on PyTorch's CPU path, ratio {own / heddle:.2f}")
