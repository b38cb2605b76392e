"""A dense network and an LSTM on learned word embeddings, in JAX.

Both minimise binary cross-entropy with Adam, and keep the epoch with the least loss on the latest periods.
Every array has a fixed shape, so that a process compiles each network once.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from newsvol.models.classifiers.documents import MOST_TERMS, Documents, Vocabulary
from newsvol.text.terms import Terms

# XLA reads these as it loads. One thread rounds alike on any machine, and leaves the cores to the workers.
os.environ["JAX_PLATFORMS"] = "cpu"
os.environ["PJRT_NPROC"] = "1"

import jax
import jax.numpy as jnp
import optax

EMBEDDING, HIDDEN, MEMORY = 16, (32, 16), 16
LATEST_TERMS = 200
BATCH, SCORING_BATCH = 32, 128
MOST_EPOCHS, PATIENCE, UNTUNED_EPOCHS = 20, 3, 4
_ADAM = optax.adam(0.01)

Params = dict[str, Any]


@dataclass(frozen=True)
class Architecture:
    """`encode` turns texts into rows of one width, and `odds` gives the log odds of such rows."""

    shapes: tuple[tuple[str, int, int], ...]
    encode: Callable[[Terms], np.ndarray]
    odds: Callable[[Params, Any], Any]


def term_shares(terms: Terms) -> np.ndarray:
    """Counts over their root sum of squares, so that long and short documents weigh alike."""
    counts = terms.counts().toarray()
    return counts / np.maximum(np.linalg.norm(counts, axis=1, keepdims=True), 1)


def latest_terms(terms: Terms) -> np.ndarray:
    """The last `LATEST_TERMS` of each text, in order, with -1 before a shorter one."""
    places = terms.offsets[1:, None] + np.arange(-LATEST_TERMS, 0)
    return np.append(terms.ids, -1)[np.where(places >= terms.offsets[:-1, None], places, -1)].astype(np.int32)


def dense_odds(params: Params, shares: Any) -> Any:
    """The pooled embeddings of all the words, through two ReLU layers."""
    hidden = shares @ params["embedding"]
    for layer in ("first", "second"):
        hidden = jax.nn.relu(_affine(params, layer, hidden))
    return _affine(params, "output", hidden)[:, 0]


def lstm_odds(params: Params, ids: Any) -> Any:
    """An LSTM with forget gates reads the words in order; the output layer sees each unit's highest state."""

    def read(state: tuple[Any, Any], word: tuple[Any, Any]) -> tuple[tuple[Any, Any], Any]:
        (memory, hidden), (pulse, present) = state, word
        enter, forget, leave, content = jnp.split(pulse + hidden @ params["recurrent"], 4, axis=1)
        # Padding comes first, and leaves the state at zero. The 1 makes remembering the starting habit.
        memory = present * (jax.nn.sigmoid(forget + 1) * memory + jax.nn.sigmoid(enter) * jnp.tanh(content))
        hidden = jax.nn.sigmoid(leave) * jnp.tanh(memory)
        return (memory, hidden), hidden

    blank = jnp.zeros((len(ids), MEMORY))
    pulses = _affine(params, "gates", params["embedding"][ids.T])
    _, states = jax.lax.scan(read, (blank, blank), (pulses, (ids.T >= 0)[..., None]))
    return _affine(params, "output", states.max(axis=0))[:, 0]


DENSE = Architecture(
    (("first", EMBEDDING, HIDDEN[0]), ("second", *HIDDEN), ("output", HIDDEN[1], 1)), term_shares, dense_odds
)
LSTM = Architecture(
    (("gates", EMBEDDING, 4 * MEMORY), ("recurrent", MEMORY, 4 * MEMORY), ("output", MEMORY, 1)),
    latest_terms,
    lstm_odds,
)


@dataclass(frozen=True, eq=False)
class Network:
    architecture: Architecture
    vocabulary: Vocabulary
    params: Params

    def scores(self, documents: Documents) -> np.ndarray:
        terms = self.vocabulary.known(documents.terms)
        batches = [
            _odds(self.architecture, self.params, self.architecture.encode(terms.take(rows)))
            for rows in _batches(np.arange(len(terms)), SCORING_BATCH)
        ]
        return np.concatenate(batches, dtype=float)[: len(terms)]


def fit_network(
    documents: Documents, labels: np.ndarray, seed: int, *, architecture: Architecture
) -> Network:
    random, late = np.random.default_rng(seed), documents.held_out(labels)
    early = np.arange(len(labels)) if late is None else np.flatnonzero(~late)
    vocabulary = Vocabulary.learn(documents.take(early))
    terms, targets = vocabulary.known(documents.terms), labels.astype(np.float32)
    params = initial_params(architecture, random, labels[early].mean())
    moments = _ADAM.init(params)
    epochs: list[tuple[float, Network]] = []
    for epoch in range(UNTUNED_EPOCHS if late is None else MOST_EPOCHS):
        for rows in _batches(random.permutation(early), BATCH):
            inputs = architecture.encode(terms.take(rows))
            params, moments = _step(architecture, params, moments, inputs, targets[rows])
        network = Network(architecture, vocabulary, params)
        if late is not None:
            odds = network.scores(documents.take(late))
            epochs.append((np.logaddexp(0, (1 - 2 * labels[late]) * odds).sum(), network))
            best = int(np.argmin([loss for loss, _ in epochs]))
            network = epochs[best][1]
            if epoch - best >= PATIENCE:
                break
    return network


fit_dense = partial(fit_network, architecture=DENSE)
fit_lstm = partial(fit_network, architecture=LSTM)


def initial_params(architecture: Architecture, random: np.random.Generator, base_rate: float) -> Params:
    """Keras's defaults, uniform embeddings and Glorot weights, with the output starting at the base rate."""
    params = {"embedding": random.uniform(-0.05, 0.05, (MOST_TERMS, EMBEDDING))}
    for layer, inputs, outputs in architecture.shapes:
        params[layer] = random.uniform(-1, 1, (inputs, outputs)) * np.sqrt(6 / (inputs + outputs))
        params[f"{layer}_bias"] = np.zeros(outputs)
    params["output_bias"] += np.log(base_rate / (1 - base_rate))
    return {name: values.astype(np.float32) for name, values in params.items()}


def _affine(params: Params, layer: str, inputs: Any) -> Any:
    return inputs @ params[layer] + params[f"{layer}_bias"]


def _batches(rows: np.ndarray, size: int) -> np.ndarray:
    """The last batch is filled up from the first rows."""
    return np.resize(rows, (-(-len(rows) // size), size))


@partial(jax.jit, static_argnums=0)
def _odds(architecture: Architecture, params: Params, inputs: Any) -> Any:
    return architecture.odds(params, inputs)


@partial(jax.jit, static_argnums=0)
def _step(
    architecture: Architecture, params: Params, moments: Any, inputs: Any, labels: Any
) -> tuple[Params, Any]:
    def loss(params: Params) -> Any:
        return optax.sigmoid_binary_cross_entropy(architecture.odds(params, inputs), labels).mean()

    updates, moments = _ADAM.update(jax.grad(loss)(params), moments)
    return optax.apply_updates(params, updates), moments
