"""DeBERTa-v3-xsmall with the gate's and the judge's heads, cut down to what short inputs need."""

from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from mindgraph.language.backbone import MOST_PIECES

WIDTH, HEADS, LAYERS, EPSILON = 384, 6, 12, 1e-7
HEAD_WIDTH = WIDTH // HEADS
SCALE = (3 * HEAD_WIDTH) ** -0.5  # three scores are summed: content, content-position, position-content
RELATIONS, ROLES, LABELS = 6, 5, 8
DROPOUT = 0.1

# How each relation starts out from the base model's contradiction, entailment and neutral.
_FROM_INFERENCE = [[0, 1, 0], [1, 0, 0], [0.5, 0, 0.3], [0, 0.4, 0.6], [0, 0.2, 0.7], [0.2, 0, 0.8]]


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attend = nn.Linear(WIDTH, 3 * WIDTH)  # query, key and value
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mix_norm = nn.LayerNorm(WIDTH, EPSILON)
        self.widen = nn.Linear(WIDTH, 4 * WIDTH)
        self.narrow = nn.Linear(4 * WIDTH, WIDTH)
        self.narrow_norm = nn.LayerNorm(WIDTH, EPSILON)
        # The base model projects the relative positions on every pass. Here that is done once.
        self.register_buffer("position_queries", torch.empty(HEADS, HEAD_WIDTH, 2 * MOST_PIECES - 1))
        self.register_buffer("position_keys", torch.empty(HEADS, HEAD_WIDTH, 2 * MOST_PIECES - 1))

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        batch, length, _ = states.shape
        heads = self.attend(states).view(batch, length, 3, HEADS, HEAD_WIDTH).permute(2, 3, 0, 1, 4)
        query, key, value = heads.contiguous()
        places = torch.arange(length)
        distance = (places[:, None] - places + length - 1).expand(HEADS, batch, -1, -1)
        reach = slice(MOST_PIECES - length, MOST_PIECES + length - 1)

        def against(content: Tensor, positions: Tensor) -> Tensor:
            return (content.flatten(1, 2) @ positions[..., reach]).view(HEADS, batch, length, -1)

        scores = query @ key.mT + against(query, self.position_keys).gather(-1, distance)
        scores = scores + against(key, self.position_queries).gather(-1, distance.mT).mT
        attended = (scores * SCALE + padding).softmax(-1) @ value
        mixed = self.mix(attended.permute(1, 2, 0, 3).flatten(2))
        states = self.mix_norm(states + self._drop(mixed))
        return self.narrow_norm(states + self._drop(self.narrow(functional.gelu(self.widen(states)))))

    def _drop(self, states: Tensor) -> Tensor:
        return functional.dropout(states, DROPOUT, self.training)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.word_norm = nn.LayerNorm(WIDTH, EPSILON)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.pool = nn.Linear(WIDTH, WIDTH)
        self.relation = nn.Linear(WIDTH, RELATIONS)
        self.tag_hidden = nn.Linear(2 * WIDTH, WIDTH)
        self.tag = nn.Linear(WIDTH, ROLES + LABELS + 1)

    def forward(self, words: Tensor, present: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Logits of relation, role, label and signal."""
        whole, pieces = self.encode(words, present)
        return self.relation(functional.gelu(self.pool(whole))), *self.tags(pieces)

    def encode(self, words: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """What the judge's head reads of each input, and the gate's of each piece."""
        padding = torch.where(present, 0.0, -1e4)[None, :, None, :]
        states = [self.word_norm(words)]
        for layer in self.layers:
            states.append(layer(states[-1], padding))
        return states[-1][:, 0], torch.cat([states[n] for n in TAGGED_LAYERS], -1)

    def tags(self, pieces: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        role, label, signal = self.tag(functional.gelu(self.tag_hidden(pieces))).split([ROLES, LABELS, 1], -1)
        return role, label, signal[..., 0]


# The top layers of an inference model know little about single words, so tagging reads lower ones.
TAGGED_LAYERS = (8, 11)


def pretrained(safetensors: Path) -> Network:
    network = Network()
    state = network.state_dict()
    with safe_open(safetensors, "pt") as base:

        def take(ours: str, *theirs: str) -> None:
            for part in ("weight", "bias"):
                state[f"{ours}.{part}"] = torch.cat([base.get_tensor(f"{name}.{part}") for name in theirs])

        take("word_norm", "deberta.embeddings.LayerNorm")
        take("pool", "pooler.dense")
        take("relation", "classifier")
        for part in ("relation.weight", "relation.bias"):
            state[part] = 0.5 * torch.tensor(_FROM_INFERENCE) @ state[part]
        # Within 128 pieces, every distance has a row of its own; row 256 is distance zero.
        positions = functional.layer_norm(
            base.get_tensor("deberta.encoder.rel_embeddings.weight")[257 - MOST_PIECES : 256 + MOST_PIECES],
            [WIDTH],
            base.get_tensor("deberta.encoder.LayerNorm.weight"),
            base.get_tensor("deberta.encoder.LayerNorm.bias"),
            EPSILON,
        )
        for number in range(LAYERS):
            ours, theirs = f"layers.{number}", f"deberta.encoder.layer.{number}"
            take(f"{ours}.attend", *(f"{theirs}.attention.self.{n}_proj" for n in ("query", "key", "value")))
            take(f"{ours}.mix", f"{theirs}.attention.output.dense")
            take(f"{ours}.mix_norm", f"{theirs}.attention.output.LayerNorm")
            take(f"{ours}.widen", f"{theirs}.intermediate.dense")
            take(f"{ours}.narrow", f"{theirs}.output.dense")
            take(f"{ours}.narrow_norm", f"{theirs}.output.LayerNorm")
            projected = functional.linear(
                positions, state[f"{ours}.attend.weight"], state[f"{ours}.attend.bias"]
            )
            queries, keys, _ = projected.T.reshape(3, HEADS, HEAD_WIDTH, -1)
            state[f"{ours}.position_queries"], state[f"{ours}.position_keys"] = queries, keys
    network.load_state_dict(state)
    return network
