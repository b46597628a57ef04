"""The last step of training: the gate's head alone, on the finished encoder. The judge stays as it is."""

from random import Random

import torch
from examples import Example
from fit import batches, inputs, tagging_losses
from network import DROPOUT, Network
from torch import Tensor
from torch.nn import functional

from mindgraph.language.backbone import WordVectors

PASSES = 3
RATE = 3e-4
BATCHES_A_STEP = 8  # each has examples of one length

Encoded = list[tuple[list[Example], Tensor]]


@torch.no_grad()
def encoded(network: Network, words: WordVectors, examples: list[Example]) -> Encoded:
    network.eval()
    return [(batch, network.encode(*inputs(words, batch))[1].half()) for batch in batches(examples)]


def fit_gate_head(network: Network, examples: Encoded, random: Random) -> None:
    optimiser = torch.optim.AdamW([*network.tag_hidden.parameters(), *network.tag.parameters()], RATE)
    order = [batch for _ in range(PASSES) for batch in random.sample(examples, len(examples))]
    for start in range(0, len(order), BATCHES_A_STEP):
        optimiser.param_groups[0]["lr"] = RATE * (1 - start / len(order))
        for batch, pieces in order[start : start + BATCHES_A_STEP]:
            tags = network.tags(functional.dropout(pieces.float(), DROPOUT))
            placing, naming = tagging_losses(batch, *tags)
            (placing + naming).sum().backward()
        optimiser.step()
        optimiser.zero_grad()
