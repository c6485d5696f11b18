"""Three experiments with false feedback, and a learner who adapts to it. Heights are % of a best jump."""

import numpy as np

TARGETS = np.array([40.0, 45.0, 50.0, 55.0, 60.0])
TRAINED = 50.0
FALSE_FEEDBACK = 5.0
N_BASELINE = 30
RAMP = np.r_[np.zeros(10), np.linspace(0.1, 1, 10), np.ones(10)]  # Slow enough to go unnoticed.

# The direction in which each experiment falsifies the height shown. The first does so at random.
EXPERIMENTS = {"random": 0, "shown higher": 1, "shown lower": -1}


def schedule(rng: np.random.Generator, experiment: str, n_trials: int) -> tuple[np.ndarray, np.ndarray]:
    """Each trial's target, and the perturbation that is added to the height shown.

    Every experiment opens with baseline trials at all targets. In "random" the target then stays at 50, and
    one trial in five is shown too high or too low. In the other two the feedback is falsified gradually and
    stays so, and after that every third trial is a probe at any target.
    """
    target, perturbation = np.full(n_trials, TRAINED), np.zeros(n_trials)
    order = np.random.default_rng(0)  # Everyone meets the targets in the same order.

    def in_blocks(size: int) -> np.ndarray:
        return order.permuted(np.tile(TARGETS, (size // len(TARGETS) + 1, 1)), axis=1).ravel()[:size]

    baseline, learning = target[:N_BASELINE], perturbation[N_BASELINE:]
    baseline[:] = in_blocks(len(baseline))
    if direction := EXPERIMENTS[experiment]:
        learning[:] = direction * FALSE_FEEDBACK
        learning[: len(RAMP)] *= RAMP[: len(learning)]
        probes = target[N_BASELINE + len(RAMP) + 2 :: 3]
        probes[:] = in_blocks(len(probes))
    else:
        learning[4::5] = FALSE_FEEDBACK * rng.choice([-1, 1], len(learning[4::5]))
    return target, perturbation


def adapt(surprise: np.ndarray, *, retention: float, rate: float) -> np.ndarray:
    """The state-space learner's correction before each trial: x ← retention·x − rate·error.

    `surprise` is what each trial's error would be without a correction: the perturbation plus motor noise.
    """
    correction = np.zeros(len(surprise))
    for trial in range(len(surprise) - 1):
        correction[trial + 1] = retention * correction[trial] - rate * (surprise[trial] + correction[trial])
    return correction
