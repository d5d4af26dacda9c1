"""What a model has learned, as a table and as a picture."""

from typing import Any

import numpy as np

from mllabs.reports.canvas import figure, label, png, short
from mllabs.reports.console import table

MOST_PANELS = 24


def findings_table(name: str, features: list[dict[str, Any]]) -> str:
    rows = [
        [f["feature"], _remark(f), f"{f['weight']:+.4g}", f"{f['strength']:.3g}"] for f in features
    ]
    return table([f"for {name}", "", "weight", "strength"], rows, 2)


def _remark(feature: dict[str, Any]) -> str:
    if "mean" in feature:
        return f"{feature['mean']:.4g} ± {feature['std']:.2g}"
    return _tendency(feature)


def _tendency(feature: dict[str, Any]) -> str:
    """Which values of a number or a pair speak for the class, in a few words."""
    if curve := feature.get("curve"):
        x, scores = np.transpose(curve)
        ends, clearly = scores[[0, -1]], feature["strength"] / 2
        if scores.max() - ends.max() > clearly:
            return f"near {x[scores.argmax()]:.4g}"
        if ends.min() - scores.min() > clearly:
            return f"far from {x[scores.argmin()]:.4g}"
    ways = {"number": ("low", "high"), "pair": ("only one", "both or neither")}
    return ways.get(feature["kind"], ("", ""))[bool(feature["weight"] > 0)]


def findings_plot(found: dict[str, list[dict[str, Any]]], title: str) -> bytes:
    """A panel of bars for each of the first classes."""
    shown = list(found.items())[:MOST_PANELS]
    bars, across = min(max(len(features) for _, features in shown), 20), min(len(shown), 3)
    down = -(-len(shown) // across)
    with figure(5 * across, 0.5 + down * (1 + 0.24 * bars)) as drawing:
        drawing.suptitle(
            title + f", first {len(shown)} of {len(found)} classes" * (len(found) > len(shown))
        )
        for place, (name, features) in enumerate(shown):
            axes, features = drawing.add_subplot(down, across, place + 1), features[:bars]
            names = [f"{short(f['feature'], 36)} {_tendency(f)}".strip() for f in features]
            axes.barh(range(len(names)), [f["strength"] for f in features], color=f"C{place}")
            axes.set_yticks(range(len(names)), names, size=9)
            axes.set_ylim(max(bars, 1) - 0.4, -0.6)
            label(axes, f"for {short(name)}", "strength", "feature")
        return png(drawing)
