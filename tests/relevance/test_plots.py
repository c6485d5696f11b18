import numpy as np
import pytest

from motorskill.relevance import plots, text
from motorskill.relevance.plots import figurine
from motorskill.report import theme
from motorskill.simulate import body
from tests.relevance.studies import analyse, design_from, design_of, planted

HOSTILE = ["<script>$x$", "手首", "a" * 80]


def channels_only():
    motion, table = planted()
    return design_from(motion[..., 1], table, names=HOSTILE, channels=HOSTILE)


def yes_no_in_one_bin():
    motion, table = planted(axes=2, markers=1, people=2)
    return design_from(motion, table | {"linked": table["linked"] > 0}, names=HOSTILE[:1], bins=1)


@pytest.mark.parametrize("make", [channels_only, yes_no_in_one_bin])
def test_every_figure_is_drawn_and_read(make):
    design = make()
    weights = analyse(design)
    subjects = {"trajectories": design, "scores": weights.group, "predictions": weights.group}
    subjects |= dict.fromkeys(["marker_map", "weights", "stability", "similarity"], weights)
    drawn = {name: theme.svg(getattr(plots, name)(subject)) for name, subject in subjects.items()}
    captions = " ".join(getattr(text, name)(subject) for name, subject in subjects.items())
    assert "&lt;script&gt;$x$" in drawn["marker_map"] and "noise: not predicted" in drawn["scores"]
    assert "<script>$x$" in captions and "nan" not in captions


@pytest.mark.parametrize(
    "sizes", [{"markers": 1}, {"markers": 2, "axes": 2}, {"markers": 60, "trials": 300, "frames": 3}]
)
def test_the_arrow_starts_at_the_darkest_marker(sizes):
    (axes, _) = plots.body(analyse(design_of(permutations=39, **sizes))).axes
    dots = axes.collections[-1]
    arrow = next(note for note in axes.texts if not note.get_text())
    np.testing.assert_allclose(arrow.xyann, dots.get_offsets()[dots.get_array().argmax()])
    assert "M0" in [note.get_text() for note in axes.texts]


@pytest.mark.parametrize(("up", "words", "rise"), [("y", "downwards|lower", -1), ("-y", "upwards|higher", 1)])
def test_directions_follow_the_vertical_axis(up, words, rise):
    weights = analyse(design_from(*planted(), up=up))
    arrow = next(note for note in plots.body(weights).axes[0].texts if not note.get_text())
    assert np.sign(arrow.xy[1] - arrow.xyann[1]) == rise and arrow.xy[0] == pytest.approx(arrow.xyann[0])
    assert any(word in " ".join(text.findings(weights)) for word in words.split("|"))


def test_nothing_is_marked_where_nothing_is_predicted():
    motion, table = planted()
    (axes,) = plots.body(analyse(design_from(motion, {"noise": table["noise"]}))).axes
    assert axes.get_title("left") == "Nothing is predicted"
    assert all(collection.get_array() is None for collection in axes.collections)


def joined(names, labels):
    swing = np.linspace(0, 1.5, 20)
    positions = body.pose({"RShoulder": swing, "LShoulder": -swing, "RElbow": swing}).stack(names)
    return {frozenset(names[end] for end in bone) for bone in figurine.bones(labels, positions)}


def test_limbs_are_joined_on_their_own_side_whatever_the_spelling():
    names = ["LWrist", "RWrist", "LElbow", "RElbow", "LShoulder", "RShoulder"]
    limbs = {
        frozenset([side + a, side + b])
        for side in "LR"
        for a, b in [("Wrist", "Elbow"), ("Elbow", "Shoulder")]
    }
    for labels in (
        names,
        ["LWRA", "RWRA", "LELB", "RELB", "LSHO", "RSHO"],
        ["m1", "m2", "m3", "m4", "m5", "m6"],
    ):
        assert joined(names, labels) == limbs | {frozenset(["LShoulder", "RShoulder"])}
