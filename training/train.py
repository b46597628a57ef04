"""Trains the gate and the judge, and writes assets/models/.

python training/train.py

Each finished epoch is kept in training/runs/, and a second run carries on from the last of them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from corpus import DENSE, HISTORIES, people
from examples import epoch, gate_epoch
from export import export, export_english
from fit import errors_of, fit_epoch, optimiser_for
from gate_head import encoded, fit_gate_head
from network import pretrained

from mindgraph.language.backbone import BASE_FILES, BASE_REPOSITORY, ENCODER_ASSET, WordVectors
from mindgraph.language.english import WORDS_ASSET
from mindgraph.language.hub import fetch
from mindgraph.language.pieces import Vocabulary
from mindgraph.model.places import asset

SEED = 7
RUNS = Path(__file__).parent / "runs"
TEMPERATURE = 1.2  # of the relations: the least log loss on the people held out


@dataclass(frozen=True)
class Epoch:
    sets: tuple[str, ...]  # of data files, by the first word of their names
    rates: tuple[float, float]  # at its start and its end
    easy_share: float  # how many of the examples already learnt are seen again
    rival_share: float = 0.0  # how many pairs have their names swapped
    screened: bool = False  # new implied pairs are tried first, and those already right count as learnt
    from_mean_of: tuple[int, ...] = ()  # earlier epochs, from whose mean weights it starts


# The later sets were written for the kinds of case that the epochs before them got wrong.
FIRST = ("everyday", "technical", "life", "software", "work", "longer", "contrast")
LATER = ("second", "third", "fourth", "fifth")
EARLIER = FIRST + LATER + DENSE
RECIPE = [
    Epoch(FIRST, (1.4e-4, 1.3e-4), easy_share=1.0),
    Epoch(FIRST + LATER[:1], (1.3e-4, 1.1e-4), easy_share=0.2),
    Epoch(FIRST + LATER[:2], (1.1e-4, 9e-5), easy_share=0.15, rival_share=0.6),
    Epoch(FIRST + LATER[:3], (8e-5, 5e-5), easy_share=0.1, rival_share=0.6),
    Epoch(FIRST + LATER, (5e-5, 0), easy_share=0.15, rival_share=0.6),
    Epoch(FIRST + LATER + DENSE[:1], (8e-5, 5e-5), easy_share=0.12, rival_share=0.6),
    Epoch(FIRST + LATER + DENSE[:1], (5e-5, 0), easy_share=0.12, rival_share=0.6),
    Epoch(FIRST + LATER + DENSE[:2], (1e-4, 8e-5), easy_share=0.1, rival_share=0.4),
    Epoch(FIRST + LATER + DENSE, (8e-5, 4e-5), easy_share=0.1, rival_share=0.4),
    Epoch(FIRST + LATER + DENSE, (4e-5, 0), easy_share=0.15, rival_share=0.4),
    Epoch(EARLIER + HISTORIES[:1], (7e-5, 3e-5), 0.06, 0.25, screened=True, from_mean_of=(7, 10)),
    Epoch(EARLIER + HISTORIES, (6e-5, 3e-5), 0.04, 0.15, screened=True),
]
SHIPPED = {7: 3, 10: 3, 11: 4, 12: 8}  # the epochs whose mean weights ship, and the parts of each


def checkpoint(number: int) -> Path:
    return RUNS / f"epoch{number}.pt"


def mean_weights(parts: Mapping[int, int]) -> dict[str, torch.Tensor]:
    """Epochs err on different pairs, and their mean on fewer than any of them."""
    shares = [(torch.load(checkpoint(n))[2], part / sum(parts.values())) for n, part in parts.items()]
    return {name: sum(state[name] * share for state, share in shares) for name in shares[0][0]}


def main() -> None:
    torch.set_num_threads(1)  # sums come out the same only in one order
    torch.manual_seed(SEED)
    base = fetch(BASE_REPOSITORY, BASE_FILES)
    vocabulary, words = Vocabulary(base / "tokenizer.json"), WordVectors(base / "model.safetensors")
    network = pretrained(base / "model.safetensors")
    optimiser = optimiser_for(network)
    done, errors = max((n for n in range(1, len(RECIPE) + 1) if checkpoint(n).exists()), default=0), {}
    if done:
        _, errors, weights, moments = torch.load(checkpoint(done))
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)

    for number, plan in enumerate(RECIPE[done:], done + 1):
        torch.manual_seed(SEED + number)
        random = Random(SEED + number)
        if plan.from_mean_of:
            network.load_state_dict(mean_weights(dict.fromkeys(plan.from_mean_of, 1)))
        trained = [person for person in people(plan.sets) if not person.held_out]
        drawn = list(epoch(trained, vocabulary, random, plan.rival_share))
        if plan.screened:
            errors |= errors_of(network, words, [e for e in drawn if e.is_implied and e.key not in errors])
        examples = [e for e in drawn if random.random() < plan.easy_share + 3 * errors.get(e.key, 1)]
        pieces = sum(len(example.ids) for example in examples)
        print(f"epoch {number}: {len(examples)} of {len(drawn)} examples, {pieces} pieces", flush=True)
        errors |= fit_epoch(network, optimiser, words, examples, plan.rates, random)
        RUNS.mkdir(exist_ok=True)
        torch.save((number, errors, network.state_dict(), optimiser.state_dict()), checkpoint(number))

    network.load_state_dict(mean_weights(SHIPPED))
    torch.manual_seed(SEED)
    random = Random(SEED)
    examples = list(gate_epoch([person for person in people() if not person.held_out], vocabulary, random))
    fit_gate_head(network, encoded(network, words, examples), random)
    export(network, asset(ENCODER_ASSET), TEMPERATURE)
    export_english(base / "tokenizer.json", asset(WORDS_ASSET))


if __name__ == "__main__":
    main()
