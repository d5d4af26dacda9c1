"""mllabs compare"""

import time
from argparse import Namespace
from typing import Any

from mllabs.cli import catalog, loading, scoring
from mllabs.cli.parser import Parser
from mllabs.evaluation.scorecard import METRICS, merit
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import json_text
from mllabs.reports.scores import missed_classes
from mllabs.support.errors import DataError, FileError, note, quoted

HEADINGS = {"model": "model", "accuracy": "accuracy", "std": "std over folds"} | METRICS


def add_arguments(parser: Parser) -> None:
    loading.add_file_and_columns(parser)
    parser.add_seed()
    scoring.add_arguments(parser)


def run(options: Namespace) -> None:
    trial, cards, unsuited = scoring.trial_of(options, searches=False), list[dict[str, Any]](), {}
    for name in catalog.MODELS:
        started = time.perf_counter()
        try:
            card, _ = scoring.scored(name, {}, trial, options)
        except FileError:
            raise
        except DataError as error:
            unsuited[name] = str(error)
            note(f"{name} does not suit this file: {error}")
        else:
            cards.append(card | {"model": name, "seconds": time.perf_counter() - started})
    if not cards:
        raise FileError(options.file, "no model suits this file")
    cards.sort(key=lambda card: -merit(card, options.metric))
    shown = [key for key in HEADINGS if key in cards[0]]
    if options.json:
        kept = *shown, "seconds", "fold_accuracy", "rarely_found"
        models = [{key: card[key] for key in kept if key in card} for card in cards]
        record = {
            "label": trial.label,
            "metric": options.metric,
            "folds": len(trial.splits) or None,
        }
        record |= {"baseline": trial.baseline(), "models": models, "unsuited": unsuited}
        print(json_text(record, 2))
        return
    method = f"Stratified {len(trial.splits)}-fold cross-validation" if trial.splits else "A test"
    task = f"on {len(trial.scored.labels.codes)} rows, predicting {quoted(trial.label)}"
    heading = (
        f"{method} {task}{catalog.spelled_goal(options)}\nMajority baseline: {trial.baseline():.4f}"
    )
    heading += f"\nRanked by {METRICS[options.metric]}" * (options.metric != "accuracy")
    rows = [[*(card[key] for key in shown), f"{card['seconds']:.2f}"] for card in cards]
    ranks = table([*(HEADINGS[key] for key in shown), "seconds"], rows)
    print(paragraphs(heading, ranks, missed_classes(cards[0], cards[0]["model"], options.balanced)))
