"""The annotator: code scenes from match videos in a notebook."""

import functools
from collections.abc import Callable, Iterable
from html import escape
from pathlib import Path

import ipywidgets as widgets
from natsort import natsorted

from motorskill import video as videos
from motorskill.errors import InputError, count, listing
from motorskill.judo import advice
from motorskill.judo.annotations import add_scene, read_annotations, remove_scene, time_text
from motorskill.judo.evaluation import MIN_SCENES, is_enough
from motorskill.judo.model import Model, train
from motorskill.judo.model_file import load_model
from motorskill.judo.player import Player
from motorskill.judo.postures import VARIABLES, WHICH_FRAME
from motorskill.judo.scenes import read_scenes
from motorskill.judo.suggest import suggest
from motorskill.judo.throws import GROUPS, TECHNIQUES, read_throw
from motorskill.report.blocks import paragraphs

_FIELD = {"style": {"description_width": "55%"}, "layout": {"width": "auto"}}
_COLUMNS = {"grid_template_columns": "repeat(2, minmax(0, 1fr))", "grid_gap": "2px 12px"}


class Annotator(widgets.VBox):
    """Steps through videos, and adds each coded scene to the table at `path`.

    It offers `video`, and those in the table's folder. The prediction comes from the saved `model`
    or else from the scenes coded so far, together with the tables in `learn_from`.
    """

    def __init__(
        self,
        path: str | Path = "annotations.csv",
        *,
        video: str | Path | None = None,
        model: str | Path | None = None,
        learn_from: Iterable[str | Path] = (),
    ) -> None:
        self.path = Path(path).absolute()
        self._learn_from = [Path(table).absolute() for table in learn_from]
        self._given = load_model(model) if model else None
        self._model: Model | str = ""  # Or why there is none.
        self._saved: list[dict[str, str]] = []  # In this sitting: only these can be taken back.
        wanted = [Path(video).absolute()] if video else []
        if video:
            videos.probe(Path(video))  # Refuses what is not a video.
        beside = [each for each in self.path.parent.glob("*") if each.suffix.casefold() in videos.SUFFIXES]
        self.player = Player(natsorted({*wanted, *beside}))
        self.fields = _fields()
        self.status, self.prediction = widgets.HTML(), widgets.HTML()
        self._suggesting = widgets.HBox(
            [
                self._button(f"Suggest: Tori is on the {side}", functools.partial(self.suggest, side))
                for side in ("left", "right")
            ]
        )
        self._take_back = self._button("Take back the last scene", self.take_back)
        super().__init__(
            [
                widgets.HTML(f"<b>{WHICH_FRAME}</b>"),
                self.player,
                self._suggesting,
                widgets.GridBox(list(self.fields.values()), layout=_COLUMNS),
                widgets.HBox([self._button("Save scene", self.save, "primary"), self._take_back]),
                self.status,
                self.prediction,
            ],
            layout={"max_width": "960px"},
        )
        for variable in VARIABLES:
            self.fields[variable.name].observe(lambda _: self._predict(), "value")
        self.player.choice.observe(lambda _: self._new_video(), "value")
        self._new_video()
        self._resume(wanted[0] if wanted else None)

    def save(self) -> str:
        """Add the scene on screen to the table, and clear the form for the next."""
        scene = {name: " ".join(field.value.split()) for name, field in self.fields.items()}
        if not scene["throw"] or not any(self._posture().values()):
            raise InputError("scene", "Not saved. Give the throw and at least one part of the posture.")
        throw, frame = read_throw(scene["throw"]), self.player.frame
        scene["throw"] = throw.technique or throw.group
        scene["video"] = self.player.choice.value.name if frame else ""
        scene["time"] = time_text(frame.time) if frame else ""
        add_scene(self.path, scene)
        self._saved.append(scene)
        for name in self.fields.keys() - {"match", "gender"}:
            self.fields[name].value = ""
        return f"Saved. {self._refresh()}"

    def take_back(self) -> str:
        """Move the scene saved last out of the table and back into the form, to correct it."""
        scene = self._saved[-1]
        remove_scene(self.path, scene)
        self._saved.pop()
        self._go_to(scene["video"], float(scene["time"] or 0))
        for name, field in self.fields.items():
            field.value = scene[name]
        return f"Taken back: correct it and save it again. {self._refresh()}"

    def suggest(self, tori_side: str) -> str:
        """Fill those blank choices that body pose can tell from the frame on screen."""
        if self.player.frame is None:
            return "Choose a video first."
        with videos.pose_finder(people=2) as find:
            found = suggest(find(self.player.frame.image, 0.0), tori_on_left=tori_side == "left")
        self.player.outline(found.trunks)
        blank = [name for name in found.levels if not self.fields[name].value]
        for name in blank:
            self.fields[name].value = found.levels[name]
        filled = listing(self.fields[name].description for name in blank)
        return f"Suggested: {filled or 'nothing'}. {found.reason}"

    def _button(self, label: str, action: Callable[[], str], style: str = "") -> widgets.Button:
        def clicked(_: object) -> None:
            try:
                self.status.value = escape(action())
            except InputError as error:
                self._complain(" ".join(error.problems))
            except OSError as error:
                self._complain(f"{self.path.name} cannot be changed ({error.strerror}). Close it elsewhere.")

        button = widgets.Button(description=label, button_style=style, layout={"flex": "1"})
        button.on_click(clicked)
        return button

    def _complain(self, problem: str) -> None:
        self.status.value = f'<b style="color: #d55e00">{escape(problem)}</b>'

    def _posture(self) -> dict[str, str | None]:
        return {variable.name: self.fields[variable.name].value or None for variable in VARIABLES}

    def _new_video(self) -> None:
        chosen = self.player.choice.value
        self.fields["match"].value = chosen.stem if chosen else ""
        self.fields["gender"].value = ""
        self._suggesting.layout.display = None if chosen else "none"

    def _go_to(self, name: str, seconds: float) -> None:
        if path := dict(self.player.choice.options).get(name):
            self.player.choice.value = path
            if self.player.frame and seconds > 0:
                self.player.go_to(seconds)

    def _resume(self, wanted: Path | None) -> None:
        """Open the wanted video, or else the one coded last, at its latest scene."""
        rows, times = read_annotations(self.path)
        offered = [label for label, path in self.player.choice.options if path]
        coded = [name for name in rows["video"] if name in offered]
        for name in [wanted.name] if wanted else coded[-1:] or offered[:1]:
            earlier = (rows["video"] == name).to_numpy()
            self._go_to(name, times[earlier][-1] if earlier.any() else 0.0)
            for last in rows[earlier].tail(1).itertuples():
                self.fields["match"].value = last.match
                self.fields["gender"].value = last.gender if last.gender in ("men", "women") else ""
        self.status.value = escape(self._refresh())

    def _refresh(self) -> str:
        """Learn from the table as it now is, and say what it holds."""
        rows, _ = read_annotations(self.path)
        self.fields["athlete"].options = sorted(set(rows["athlete"]) - {""})
        self._take_back.disabled = not self._saved
        self._model = self._given or self._learn()
        self._predict()
        return f"{self.path.name} holds {count(len(rows), 'scene')}."

    def _learn(self) -> Model | str:
        tables = [table for table in (self.path, *self._learn_from) if table.exists()]
        try:
            if tables and is_enough(scenes := read_scenes(*tables)):
                return train(scenes)
        except InputError as error:
            return f"No prediction. {error}"
        return f"A prediction appears here once there are {MIN_SCENES} scenes from two groups of throws."

    def _predict(self) -> None:
        if isinstance(self._model, str):
            lines = [self._model]
        else:
            lines = [*advice.for_posture(self._model, self._posture()), advice.track_record(self._model)]
        self.prediction.value = f'<div style="line-height: 1.5">{paragraphs(lines)}</div>'


def _fields() -> dict[str, widgets.ValueWidget]:
    """The form, by the column that each field fills."""
    posture = {
        variable.name: widgets.Dropdown(
            options=[
                ("not seen", ""),
                *((level.replace("tori", "Tori"), level) for level in variable.levels),
            ],
            description=variable.label,
            tooltip=variable.rule,
            **_FIELD,
        )
        for variable in VARIABLES
    }
    throws = [*GROUPS, *sorted(TECHNIQUES)]
    genders = [("not given", ""), ("men", "men"), ("women", "women")]
    return posture | {
        "throw": widgets.Combobox(options=throws, description="Throw, or its group", **_FIELD),
        "athlete": widgets.Combobox(description="Tori's name", **_FIELD),
        "gender": widgets.Dropdown(options=genders, description="Gender", **_FIELD),
        "match": widgets.Text(description="Match", **_FIELD),
    }
