"""Give modules one order and one sign across models, which a singular value decomposition leaves free."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from motorskill.modules.decomposition import Basis, Modules

MAX_ROUNDS = 20  # The order usually settles in two or three.


def match_task(modules: Modules, *, trusted: np.ndarray | None = None) -> Modules:
    """Match the task-relevant modules of many models, stacked on the first axis, to their consensus.

    Only the `trusted` models (default: all) shape the consensus. It knows nothing of conditions, and does
    not depend on the signs or on the order of the models. A spatial module is flipped together with its
    temporal one, so contributions keep their sign.
    """
    order, sign = _match(modules.strength, [modules.spatial, modules.temporal], trusted)
    return _arranged(modules, order, sign)


def match_motion(basis: Basis, *, trusted: np.ndarray | None = None) -> Basis:
    """As `match_task`, for stacked motion-relevant modules."""
    order, sign = _match(np.sqrt(basis.share), [basis.vectors], trusted)
    return Basis(_take(basis.share, order), _take(basis.vectors, order) * sign[..., None])


def match_to(modules: Modules, reference: Modules) -> Modules:
    """Match stacked task-relevant modules to the order and signs of one `reference`."""
    parts, templates = [modules.spatial, modules.temporal], [reference.spatial, reference.temporal]
    order = _best_order(modules.strength, parts, reference.strength, templates)
    return _arranged(modules, order, _signs(_take(modules.spatial, order), reference.spatial))


def _match(
    strength: np.ndarray, parts: list[np.ndarray], trusted: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Alternate between the consensus and each model's best order. Returns order and sign (model, module)."""
    voters = trusted if trusted is not None and trusted.any() else slice(None)
    strength = strength / np.linalg.norm(strength, axis=1, keepdims=True)
    order = np.argsort(-strength, axis=1, kind="stable")
    for _ in range(MAX_ROUNDS):
        templates = [_consensus(_take(part, order)[voters]) for part in parts]
        typical = _take(strength, order)[voters].mean(axis=0)
        previous, order = order, _best_order(strength, parts, typical, templates)
        if np.array_equal(order, previous):
            break
    sign = _signs(_take(parts[0], order), templates[0])
    strongest_first = np.argsort(-typical, kind="stable")
    return order[:, strongest_first], sign[:, strongest_first]


def _consensus(vectors: np.ndarray) -> np.ndarray:
    """For each module, the axis that the models' vectors lie closest to, with its largest entry positive."""
    axes = np.linalg.svd(vectors.swapaxes(0, 1), full_matrices=False).Vh[:, 0]
    return axes * np.sign(np.take_along_axis(axes, np.abs(axes).argmax(axis=1, keepdims=True), axis=1))


def _best_order(
    strength: np.ndarray, parts: list[np.ndarray], typical: np.ndarray, templates: list[np.ndarray]
) -> np.ndarray:
    """Pair modules with templates by |cosine| times both strengths: near-equal ones swap, faint ones stay."""
    likeness = typical[:, None] * strength[:, None, :]
    for part, template in zip(parts, templates, strict=True):
        likeness = likeness * np.abs(template @ part.swapaxes(1, 2))
    return np.array([linear_sum_assignment(one, maximize=True)[1] for one in likeness])


def _signs(vectors: np.ndarray, template: np.ndarray) -> np.ndarray:
    return np.where(np.sum(vectors * template, axis=-1) < 0, -1.0, 1.0)


def _take(values: np.ndarray, order: np.ndarray) -> np.ndarray:
    return values[np.arange(len(order))[:, None], order]


def _arranged(modules: Modules, order: np.ndarray, sign: np.ndarray) -> Modules:
    return Modules(
        _take(modules.strength, order),
        _take(modules.spatial, order) * sign[..., None],
        _take(modules.temporal, order) * sign[..., None],
    )
