"""The example for the tracking notebook: a short video of someone learning the cascade."""

from pathlib import Path

from motorskill.simulate.cascade import Session, simulate_session
from motorskill.simulate.cascade_video import Scene, render


def write(folder: Path, *, seed: int = 0) -> Session:
    """Write `practice.mp4`, and return what truly happens in it."""
    session = simulate_session(skill=0.3, catches=[3, 5, 8], endings=["miss", "fumble", "clean"], seed=seed)
    scene = Scene(size=(640, 360), view=(0.3, 2.1), shadows=True)
    render(
        folder / "practice.mp4", session.time, session.balls, session.body, scene=scene, rate=30, seed=seed
    )
    return session
