"""The models that the data commands offer, with a practitioner's defaults."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

from mllabs.cli.parser import Parser
from mllabs.estimators import ESTIMATORS, estimator_class
from mllabs.estimators.classifier import Classifier
from mllabs.evaluation.scorecard import METRICS
from mllabs.evaluation.validation import Goal, SettingsGrid
from mllabs.support.errors import UsageError, quoted
from mllabs.tables.examples import Examples

MODELS = {listing.command: name for name, listing in ESTIMATORS.items() if listing.command}
PYTHON_ONLY = "categorical", "tree"  # --type does the one, and the other changes no answer
OWN_OPTIONS = "metric", "seed"  # settings that are given as --metric and --seed
SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def add_model(parser: Parser) -> None:
    names = ", ".join(MODELS)
    parser.add_argument("model", type=str.lower, choices=MODELS, metavar="MODEL", help=names)
    settable = {name: settable_in(name) for name in MODELS}
    settings = "; ".join(f"{name}: {', '.join(own)}" for name, own in settable.items() if own)
    searched = f"a setting; several values are searched inside the training rows ({settings})"
    parser.add_option("--set", "NAME=VALUE[,VALUE...]", searched, default=[])
    parser.add_seed()


def add_goal(parser: Parser) -> None:
    steering = f"what ranks the models and steers any search: {', '.join(METRICS)}"
    parser.add_argument(
        "--metric",
        type=str.lower,
        choices=METRICS,
        default="accuracy",
        metavar="METRIC",
        help=steering,
    )
    parser.add_switch("--balanced", "in training, weigh every class equally")


def goal_of(options: Namespace) -> Goal:
    return Goal(options.metric, options.balanced)


def spelled_goal(options: Namespace) -> str:
    return ", with the classes weighed equally" if options.balanced else ""


def settable_in(name: str) -> list[str]:
    return [
        setting
        for setting in default_model(name).get_params()
        if setting not in PYTHON_ONLY + OWN_OPTIONS
    ]


def default_model(name: str) -> Classifier:
    model: Classifier = estimator_class(MODELS[name])(**ESTIMATORS[MODELS[name]].defaults)
    return model


def model_for(name: str, examples: Examples, options: Namespace) -> Classifier:
    model = default_model(name)
    # Pixels share a unit, and scaling would magnify the dark edges.
    if name == "knn" and getattr(examples.X, "dtype", None) == np.uint8:
        model.set_params(scale=False)
    return model.set_params(
        **{key: getattr(options, key) for key in OWN_OPTIONS if hasattr(model, key)}
    )


def settings_grid(options: Namespace) -> SettingsGrid:
    model, settable = default_model(options.model), settable_in(options.model)
    grid: SettingsGrid = {}
    for assignment in options.set:
        name, _, texts = assignment.partition("=")
        name = "smoothing" if name == "alpha" and "smoothing" in settable else name
        if name not in settable:
            listed = ", ".join(settable) or "none, since it chooses its own"
            raise UsageError(f"{options.model} has no setting {quoted(name)}; it has {listed}")
        values = [_value(name, text, type(getattr(model, name))) for text in texts.split(",")]
        for value in values:
            replace(model, **{name: value}).check_settings()
        grid[name] = [*grid.get(name, []), *values]
    return grid


def _value(name: str, text: str, kind: type) -> Any:
    try:
        return SWITCHES[text.strip().lower()] if kind is bool else kind(text)
    except KeyError, ValueError:
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
        raise UsageError(f"{name} takes {wanted}, not {quoted(text)}") from None


def spelled_settings(settings: dict[str, Any]) -> str:
    spelled = [
        f"{name}={str(value).lower()}" for name, value in settings.items() if name != "members"
    ]
    return ", ".join(
        [*spelled, *filter(None, [" + ".join(map(_spelled_member, settings.get("members", [])))])]
    )


def _spelled_member(member: dict[str, Any]) -> str:
    (_, model), (setting, value), (_, share) = member.items()
    return f"{share:.0%} {model} ({setting}={value:g})"
