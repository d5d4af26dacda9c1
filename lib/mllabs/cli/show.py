"""mllabs show"""

from argparse import Namespace
from pathlib import Path

from mllabs.cli import catalog
from mllabs.cli.parser import Parser, existing_file, whole_number
from mllabs.estimators import ESTIMATORS
from mllabs.estimators.model_file import read_model
from mllabs.evaluation.findings import findings
from mllabs.reports.console import paragraphs
from mllabs.reports.files import json_text, write_results
from mllabs.reports.findings import findings_plot, findings_table
from mllabs.support.errors import printable, quoted

LEGEND = """\
A weight is the log odds that a feature adds for its class, against the others. For a number, the
weight is what one more unit adds, and the strength is what one standard deviation adds."""
LEGENDS = {
    "knn": "Neighbours have no weights. These show how each class's mean differs from the others'.",
    "auto": f"{LEGEND}\nThis is a summary of the linear models in its mix.",
}


def add_arguments(parser: Parser) -> None:
    parser.add_argument("model", type=existing_file, metavar="MODEL_FILE", help="from mllabs train")
    parser.add_option("--top", "N", "the features for each class (default 10)", whole_number(1), 10)
    parser.add_switch("--json", "print JSON")
    parser.add_switch("--plot", "draw them in output/show/")


def run(options: Namespace) -> None:
    model, source, _ = read_model(options.model)
    name = ESTIMATORS[type(model).__name__].command or type(model).__name__
    label, found = source.label if source else None, findings(model, options.top)
    settings = model.get_params() | getattr(model, "choices_", {})
    title = name + f" predicting {quoted(label)}" * bool(label)
    if options.plot:
        picture = Path("output", "show", f"{options.model.stem}.png")
        write_results({picture: findings_plot(found, title)})
    if options.json:
        record = {"model": name, "label": label, "settings": settings, "classes": list(found)}
        print(json_text(record | {"per_class": found}, 2))
        return
    heading = [printable(title), f"Settings: {catalog.spelled_settings(settings)}"]
    heading.append(LEGENDS.get(name, LEGEND))
    print(paragraphs("\n".join(heading), *(findings_table(*pair) for pair in found.items())))
