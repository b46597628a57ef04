"""Trains the gate and the judge, and writes assets/models/.

python training/train.py

Each finished epoch is kept in training/runs/, and a second run carries on from the last of them.
"""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from corpus import DENSE, people
from examples import epoch
from export import export, export_english
from fit import fit_epoch, optimiser_for
from network import pretrained

from mindgraph.language.backbone import BASE_FILES, BASE_REPOSITORY, ENCODER_ASSET, WordVectors
from mindgraph.language.english import WORDS_ASSET
from mindgraph.language.hub import fetch
from mindgraph.language.pieces import Vocabulary
from mindgraph.model.places import asset

SEED = 7
CHECKPOINT = Path(__file__).parent / "runs" / "last.pt"
TEMPERATURE = 1.2  # of the relations: the least log loss on the people held out


@dataclass(frozen=True)
class Epoch:
    sets: tuple[str, ...]  # of data files, by the first word of their names
    rates: tuple[float, float]  # at its start and its end
    easy_share: float  # how many of the examples already learnt are seen again
    rival_share: float = 0.0  # how many pairs have their names swapped


# The later sets were written for the kinds of case that the epochs before them got wrong.
FIRST = ("everyday", "technical", "life", "software", "work", "longer", "contrast")
LATER = ("second", "third", "fourth", "fifth")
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
]


def main() -> None:
    torch.set_num_threads(1)  # sums come out the same only in one order
    torch.manual_seed(SEED)
    base = fetch(BASE_REPOSITORY, BASE_FILES)
    vocabulary, words = Vocabulary(base / "tokenizer.json"), WordVectors(base / "model.safetensors")
    network = pretrained(base / "model.safetensors")
    optimiser = optimiser_for(network)
    done, errors = 0, {}
    if CHECKPOINT.exists():
        done, errors, weights, moments = torch.load(CHECKPOINT)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)

    for number, plan in enumerate(RECIPE[done:], done + 1):
        torch.manual_seed(SEED + number)
        random = Random(SEED + number)
        trained = [person for person in people(plan.sets) if not person.held_out]
        examples = [
            example
            for example in epoch(trained, vocabulary, random, plan.rival_share)
            if random.random() < plan.easy_share + 3 * errors.get(example.key, 1)
        ]
        print(
            f"epoch {number}: {len(examples)} examples, {sum(len(e.ids) for e in examples)} pieces",
            flush=True,
        )
        errors |= fit_epoch(network, optimiser, words, examples, plan.rates, random)
        CHECKPOINT.parent.mkdir(exist_ok=True)
        torch.save((number, errors, network.state_dict(), optimiser.state_dict()), CHECKPOINT)

    export(network, asset(ENCODER_ASSET), TEMPERATURE)
    export_english(base / "tokenizer.json", asset(WORDS_ASSET))


if __name__ == "__main__":
    main()
