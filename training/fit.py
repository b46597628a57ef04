"""The training loop."""

import time
from collections.abc import Iterable, Iterator
from random import Random

import numpy as np
import torch
from examples import IGNORED, UNTAGGED, Example
from network import LAYERS, Network
from torch import Tensor
from torch.nn import functional

from mindgraph.language.backbone import WordVectors

FROZEN_LAYERS = 3
BATCH_PIECES = 300  # a step takes two such batches
LAYER_DECAY = 0.92
HEAD_BOOST = 8
ROLE_WEIGHTS = torch.tensor([1.0, 2.0, 1.0, 1.5, 1.5])
TAGGING_WEIGHT = 2.0
SMOOTHING = 0.02


def optimiser_for(network: Network) -> torch.optim.Optimizer:
    """Each group's `share` scales the learning rate."""
    network.word_norm.requires_grad_(False)
    network.layers[:FROZEN_LAYERS].requires_grad_(False)
    shares = [(network.layers[n], LAYER_DECAY ** (LAYERS - 1 - n)) for n in range(FROZEN_LAYERS, LAYERS)]
    shares += [
        (network.pool, 1),
        *((head, HEAD_BOOST) for head in (network.relation, network.tag_hidden, network.tag)),
    ]
    groups = [{"params": module.parameters(), "share": share} for module, share in shares]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
    """Of like lengths, so that next to nothing is spent on padding."""
    batch: list[Example] = []
    for example in sorted(examples, key=lambda example: len(example.ids)):
        if batch and (len(batch) + 1) * len(example.ids) > BATCH_PIECES:
            yield batch
            batch = []
        batch.append(example)
    yield batch


def inputs(words: WordVectors, batch: list[Example]) -> tuple[Tensor, Tensor]:
    length = len(batch[-1].ids)
    ids = np.array([example.ids + [0] * (length - len(example.ids)) for example in batch])
    vectors = torch.from_numpy(words.rows(ids.ravel().tolist())).view(*ids.shape, -1)
    return vectors, torch.from_numpy(ids > 0)


def losses(network: Network, words: WordVectors, batch: list[Example]) -> tuple[Tensor, Tensor]:
    """For each example: what to descend, and how wrong the model still is about it."""
    relation, role, label, signal = network(*inputs(words, batch))
    is_pair = torch.tensor([example.relations is not None for example in batch])
    allowed = torch.tensor([example.relations or [True] * relation.shape[1] for example in batch])
    odds = relation.log_softmax(-1)
    judging = -odds.masked_fill(~allowed, -1e4).logsumexp(-1)
    placing, naming = tagging_losses(batch, role, label, signal)
    total = judging - SMOOTHING * odds.mean(-1) * is_pair + TAGGING_WEIGHT * (placing + naming)
    return total, (judging + placing + naming / 2).detach()


def tagging_losses(
    batch: list[Example], role: Tensor, label: Tensor, signal: Tensor
) -> tuple[Tensor, Tensor]:
    """For each example: of where its spans lie, and of their kinds and signals."""
    length = role.shape[1]
    tags = torch.tensor([((example.tags or []) + [UNTAGGED] * length)[:length] for example in batch])
    roles, labels, signals = tags[..., 0].long(), tags[..., 1].long(), tags[..., 2]
    in_span = labels != IGNORED
    placing = functional.cross_entropy(role.mT, roles, ROLE_WEIGHTS, reduction="none").sum(1)
    placing = placing / (4 * (roles != IGNORED).sum(1).clamp(min=1).sqrt())
    naming = functional.cross_entropy(label.mT, labels, reduction="none", label_smoothing=SMOOTHING)
    naming = 0.3 * naming + 2 * (signal.sigmoid() - signals) ** 2 * in_span
    return placing, naming.sum(1) / in_span.sum(1).clamp(min=1)


@torch.no_grad()
def errors_of(network: Network, words: WordVectors, examples: list[Example]) -> dict[tuple[str, ...], float]:
    """At a third of the cost of training on them."""
    network.eval()
    return {
        example.key: error
        for batch in batches(examples)
        for example, error in zip(batch, losses(network, words, batch)[1].tolist(), strict=True)
    }


def fit_epoch(
    network: Network,
    optimiser: torch.optim.Optimizer,
    words: WordVectors,
    examples: list[Example],
    rates: tuple[float, float],
    random: Random,
) -> dict[tuple[str, ...], float]:
    """Moves the learning rate from the first of `rates` to the second. Returns each example's error."""
    random.shuffle(examples)
    ordered = list(batches(examples))
    random.shuffle(ordered)
    steps = [ordered[n : n + 2] for n in range(0, len(ordered), 2)]
    errors: dict[tuple[str, ...], float] = {}
    began = time.process_time()
    network.train()
    for number, step in enumerate(steps, 1):
        rate = (rates[0] + (rates[1] - rates[0]) * number / len(steps)) * min(1, number / 20)
        for group in optimiser.param_groups:
            group["lr"] = rate * group["share"]
        for batch in step:
            total, error = losses(network, words, batch)
            (total.sum() / 24).backward()
            errors.update(zip((example.key for example in batch), error.tolist(), strict=True))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        if number % 40 == 0 or number == len(steps):
            recent = np.mean(list(errors.values())[-800:])
            print(
                f"step {number}/{len(steps)}  error {recent:.3f}  {time.process_time() - began:.0f} s",
                flush=True,
            )
    return errors
