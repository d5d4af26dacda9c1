"""Pictures of classifiers and their results, each as PNG bytes."""

import math
from collections.abc import Sequence

import numpy as np

from mllabs.estimators.classifier import Classifier
from mllabs.estimators.linear import RegularizedLogistic
from mllabs.evaluation.metrics import area_under_roc, roc_curve
from mllabs.features.pca import COMPONENTS, principal_axes
from mllabs.models.linear import LinearFit
from mllabs.reports.canvas import MOST_IN_LEGEND, figure, label, png, scatter_groups, short
from mllabs.support.arrays import Array, Floats, Ints
from mllabs.support.errors import printable
from mllabs.tables.examples import Features

MOST_MISREAD = 20


def confusion_plot(confusion: Ints, classes: Sequence[str], title: str) -> bytes:
    size, names = len(classes), [short(name) for name in classes]
    longest = max(map(len, names))
    side = min(3.4 + 0.3 * size, 12) + 0.06 * longest
    with figure(side + 1.2, side) as drawing:
        axes = drawing.subplots()
        image = axes.imshow(confusion, cmap="Blues", vmin=0)
        drawing.colorbar(image, label="rows", shrink=0.8).locator.set_params(integer=True)
        if size <= 40:
            slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
            axes.set_xticks(range(size), names, **(slant if longest > 4 else {}))
            axes.set_yticks(range(size), names)
            for (row, column), count in np.ndenumerate(confusion):
                if count or size <= 10:
                    ink = "white" if count > confusion.max() / 2 else "black"
                    points = 10 if size <= 10 else 8
                    axes.text(column, row, count, ha="center", va="center", color=ink, size=points)
        label(axes, title, "predicted class", "actual class")
        return png(drawing)


def roc_plot(curves: dict[str, tuple[Array, Floats]], title: str) -> bytes:
    """A curve for each name, from which rows are positive and their scores."""
    with figure(7.4, 5) as drawing:
        axes = drawing.subplots()
        for place, (name, (positive, scores)) in enumerate(list(curves.items())[:MOST_IN_LEGEND]):
            if (area := area_under_roc(positive, scores)) is not None:
                style, entry = "--" if place >= 10 else "-", f"{short(name)}, AUC {area:.3f}"
                axes.plot(*roc_curve(positive, scores), style, label=entry)
        axes.plot([0, 1], [0, 1], ":", color="grey", label="chance")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)
        title += f", first {MOST_IN_LEGEND} of {len(curves)} classes" * (
            len(curves) > MOST_IN_LEGEND
        )
        label(axes, title, "false positive rate", "true positive rate")
        return png(drawing)


def pca_plot(model: Classifier, rows: Features, y: Ints, classes: list[str], title: str) -> bytes:
    """The training rows on their first two principal components, over the decisions of a logistic
    fit to those two. With two classes, also the labels and a fit on the first component alone."""
    X, count = model.encoder_.transform(rows), len(model.classes_)
    components = X @ principal_axes(X, 2)
    first, second = (components := components - components.mean(axis=0)).T
    in_plane, on_line = (
        RegularizedLogistic(l2=0.01, scale=True).fit(components[:, :width], y) for width in (2, 1)
    )

    with figure(11 if count == 2 else 7.5, 4.6) as drawing:
        drawing.suptitle(title)
        *line, plane = drawing.subplots(1, 1 + (count == 2), squeeze=False)[0]
        across, up = (np.linspace(v.min() - 0.3, v.max() + 0.3, 200) for v in (first, second))
        grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
        decided = in_plane.predictAll(grid).reshape(200, 200)
        colors, names = [f"C{k}" for k in range(len(classes))], [f"class {c}" for c in classes]
        levels = np.arange(len(classes) + 1) - 0.5
        plane.contourf(across, up, decided, levels, colors=colors, alpha=0.12)
        scatter_groups(plane, first, second, y, names, 20)
        plane.legend(loc="upper left", bbox_to_anchor=(1, 1))
        label(
            plane,
            f"A fit on two components: {in_plane.score(components, y):.0%} of the rows right",
            *COMPONENTS,
        )
        for axes in line:
            positive = on_line.classes_[-1]
            scatter_groups(axes, first, 1.0 * (y == positive), y, names, 20)
            along = on_line.predict_proba(across[:, None])[:, -1]
            axes.plot(across, along, color="black", label="fitted probability")
            right = on_line.score(first[:, None], y)
            axes.legend(loc="best")
            label(
                axes,
                f"A fit on the first component: {right:.0%} of the rows right",
                COMPONENTS[0],
                f"p({names[positive]})",
            )
        return png(drawing)


def image_pairs_plot(
    left: Array, right: Array, captions: list[tuple[str, str]], title: str
) -> bytes:
    """Rows that are square images, two by two."""
    side, rows = math.isqrt(left.shape[1]), max(-(-len(left) // 4), 1)
    with figure(10, 1.4 * rows + 0.5, dpi=90) as drawing:
        drawing.suptitle(printable(title))
        for axes in (grid := drawing.subplots(rows, 8, squeeze=False).ravel()):
            axes.set_axis_off()
        for place, images in enumerate(zip(left, right, strict=True)):
            for axes, image, caption, colors in zip(
                grid[2 * place :], images, captions[place], ("Reds", "Greys"), strict=False
            ):
                axes.imshow(image.reshape(side, side), colors)
                axes.set_title(short(caption, 16), size=9)
        return png(drawing)


def learning_curve_plot(sizes: list[int], errors: Floats, title: str) -> bytes:
    order = np.argsort(sizes)
    with figure() as drawing:
        axes = drawing.subplots()
        means, deviations = errors.mean(axis=1)[order], errors.std(axis=1)[order]
        legend = f"mean of {errors.shape[1]} draws ± one standard deviation"
        axes.errorbar(np.sort(sizes), means, deviations, marker="o", ms=4, capsize=4, label=legend)
        axes.set_ylim(bottom=0)
        axes.legend()
        axes.grid(alpha=0.3)
        label(axes, title, "training rows", "test error rate")
        return png(drawing)


def early_stopping_plot(fit: LinearFit) -> bytes:
    with figure() as drawing:
        axes, kept = drawing.subplots(), fit.best_epoch
        epochs = range(1, len(fit.validation_losses) + 1)
        axes.plot(epochs, fit.costs[1:], label="training cost, with its penalty")
        axes.plot(epochs, fit.validation_losses, label="validation loss")
        axes.axvline(kept, color="grey", linestyle=":", label=f"kept: epoch {kept}")
        axes.legend()
        label(axes, "Early stopping", "epoch", "mean cross-entropy")
        return png(drawing)
