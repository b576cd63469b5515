"""The commands that print or write. Notes wait for success, so that a refusal is one line."""

import io
import json
import sys
from argparse import Namespace
from functools import partial

import numpy as np

from explorer.cli.evaluate import evaluation, evaluation_json
from explorer.cli.evaluate_text import evaluation_text
from explorer.cli.model_flags import what_it_is
from explorer.cli.scenes import load_data, load_flagged_scene, second_table
from explorer.cli.sources import output_path, picture_path
from explorer.cli.terminal import say, watched
from explorer.cli.truth import against_truth, check_resamples
from explorer.core.errors import InputError
from explorer.scene.edits.remedies import with_flag
from explorer.scene.edits.second_table import with_new_rows
from explorer.scene.scene import Scene
from explorer.scene.stages.fit import Fit, fit_scene
from explorer.tables.columns.missing import codes_flag, codes_notices, likely_codes
from explorer.tables.writing import csv_text, write_atomically, write_csv


def run_command(flags: Namespace) -> None:
    commands = {
        "describe": _describe,
        "explain": _explain,
        "evaluate": _evaluate,
        "predict": _predict,
        "render": _render,
        "report": _render,
        "script": _script,
    }
    commands[flags.command](flags, [])


def _as_json(entries: object) -> str:
    return json.dumps(entries, indent=2, allow_nan=False)


def _finish(output: str, notes: list[str]) -> None:
    say(notes)
    print(output.rstrip("\n"), flush=True)


def _scene(flags: Namespace, notes: list[str]) -> Scene:
    return watched("Reading", lambda progress: load_flagged_scene(flags, notes, progress))


def _fits(scene: Scene, notes: list[str]) -> tuple[Fit, ...]:
    fits = watched("Fitting", lambda progress: fit_scene(scene, (), progress))
    for fit in fits:
        if fit.model is None:
            raise InputError(with_flag(fit.hint, fit.remedy))
        if reason := fit.problem.target.why_unlearnable(fit.problem.labels[fit.problem.train]):
            raise InputError(reason)
        # A projection's notice comes last. It is about the picture, and here there is none.
        about_picture = fit.problem.notices[-1:] if fit.problem.project is not None else ()
        for notice in fit.notices():
            if notice in about_picture:
                continue
            notes.append(with_flag(notice.text, notice.remedy, scene))
    return fits


def _note_idle_folds(flags: Namespace, notes: list[str]) -> None:
    for flag, value in (("--folds", flags.folds), ("--max-train-size", flags.max_train_size)):
        if value is not None:
            notes.append(f"{flag} affects cross-validation only, not the model that is shown.")


def _describe(flags: Namespace, notes: list[str]) -> None:
    from explorer.tables.description import describe, description_text

    data, shape = watched("Reading", lambda progress: load_data(flags, notes, progress))
    notes += [notice.text for notice in data.notices]
    for notice in codes_notices(data, () if shape else data.names("number")):
        notes.append(f"{notice.text} Try {codes_flag(data, likely_codes(data.columns))}.")
    _finish(_as_json(describe(data, shape)) if flags.json else description_text(data, shape), notes)


def _explain(flags: Namespace, notes: list[str]) -> None:
    from explorer.cli.explain import explain

    scene = _scene(flags, notes)
    if flags.row is None:
        if scene.probe is None:
            wanted = scene.features.kind.probe_flag
            raise InputError(f"explain needs something to predict: give {wanted} or --row N.")
        _note_idle_folds(flags, notes)
    fits = _fits(scene, notes)
    _finish(watched("Explaining", partial(explain, scene, flags.json, fits, flags.row)), notes)


def _evaluate(flags: Namespace, notes: list[str]) -> None:
    out = picture_path(flags.plot) if flags.plot else None
    scene = _scene(flags, notes)
    check_resamples(scene, flags.resamples)
    if flags.cm and not scene.data.classes:
        raise InputError(f"--cm does not apply here: {what_it_is(scene.data)}.")
    fits = _fits(scene, notes)
    results = watched(
        "Cross-validating",
        lambda progress: evaluation(fits, scene, flags.sweep, flags.values, notes, progress),
    )
    if scene.recipe is not None:
        results = watched(
            "Working out the true errors",
            lambda progress: against_truth(results, scene, flags.resamples, notes, progress),
        )

    def plot() -> None:
        from explorer.cli.plot import plot_confusion, plot_curves

        if flags.sweep is None:
            plot_confusion([result.scores for result in results], out)
        else:
            plot_curves([(r.scores.fit, r.curve, r.verdict) for r in results if r.curve], out)

    if out is not None:
        plot()
    if flags.json:
        _finish(_as_json(evaluation_json(results, scene.validation)), notes)
    else:
        _finish(evaluation_text(results, scene.validation, flags.cm), notes)
    if flags.plot == "":  # last, so that the numbers can be read while the window is open
        plot()


def _predict(flags: Namespace, notes: list[str]) -> None:
    out = output_path(flags.output) if flags.output else None
    scene = _scene(flags, notes)
    if len(scene.models) > 1:
        raise InputError("predict takes one algorithm; name it with --algorithms.")
    _note_idle_folds(flags, notes)
    new = watched("Reading", partial(second_table, scene, flags, "new"))
    (fit,) = _fits(with_new_rows(scene, new), notes)
    rows = np.arange(len(scene.data), len(fit.problem.data))
    names = watched("Predicting", partial(fit.predicted_names, rows=rows))
    if out is not None:
        write_csv(out, new, names)
    if flags.json:
        read = str if fit.regressor is None else float
        _finish(_as_json({"predictions": [read(name) if name else None for name in names]}), notes)
    elif out is None:
        _finish(csv_text(new, names), notes)
    else:
        say(notes)


def _render(flags: Namespace, notes: list[str]) -> None:
    report = flags.command == "report"
    out = (
        output_path(flags.output, (".pdf", ".html"), "report")
        if report
        else picture_path(flags.output)
    )
    scene = _scene(flags, notes)
    if len(scene.models) > 2:
        raise InputError(f"{flags.command} draws one algorithm, or two side by side.")
    if not report:
        _note_idle_folds(flags, notes)
    from explorer.cli.render import render, write_report

    if report:
        notices = write_report(scene, out, flags)
    else:
        notices = render(scene, out, flags.size, flags.layers, flags.theme == "dark")
    say(notes + [notice.text for notice in notices])


def _script(flags: Namespace, notes: list[str]) -> None:
    from explorer.script.program import python_script

    out = output_path(flags.output) if flags.output else None
    scene = _scene(flags, notes)
    fits = _fits(scene, notes)
    source = watched("Writing the script", lambda progress: python_script(scene, fits, progress))
    if out is not None:
        write_atomically(out, source.encode())
        say(notes)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as Python reads source files
    _finish(source, notes)
