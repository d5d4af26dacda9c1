"""Pictures of classifiers and their results, each as PNG bytes."""

from collections.abc import Sequence

import numpy as np

from mllabs.estimators.classifier import Classifier
from mllabs.evaluation.metrics import area_under_roc, roc_curve
from mllabs.features.pca import COMPONENTS, principal_axes
from mllabs.models.linear import LinearFit, linear_scores
from mllabs.models.logistic import for_each_class
from mllabs.models.softmax import softmax
from mllabs.reports.canvas import MOST_IN_LEGEND, figure, label, png, scatter_groups, short
from mllabs.support.arrays import Floats, Ints, dense
from mllabs.tables.examples import Features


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


def roc_plot(actual: Ints, probabilities: Floats, classes: dict[int, str], title: str) -> bytes:
    """A curve for each of these classes against the rest."""
    with figure(7.4, 5) as drawing:
        axes = drawing.subplots()
        for code, name in list(classes.items())[:MOST_IN_LEGEND]:
            positive, scores = actual == code, probabilities[:, code]
            if (area := area_under_roc(positive, scores)) is not None:
                style, entry = "--" if code >= 10 else "-", f"{short(name)}, AUC {area:.3f}"
                axes.plot(*roc_curve(positive, scores), style, label=entry)
        axes.plot([0, 1], [0, 1], ":", color="grey", label="chance")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)
        title += f", first {MOST_IN_LEGEND} of {len(classes)} classes" * (
            len(classes) > MOST_IN_LEGEND
        )
        label(axes, title, "false positive rate", "true positive rate")
        return png(drawing)


def pca_plot(model: Classifier, rows: Features, y: Ints, classes: list[str], title: str) -> bytes:
    """The training rows on their first two principal components, over the model's decisions
    in that plane. With two classes, also the label and the fitted probability along the first."""
    X = dense(model.encoder_.transform(rows))
    center, axes_of_pca, count = X.mean(axis=0), principal_axes(X, 2), len(model.classes_)
    first, second = ((X - center) @ axes_of_pca).T

    def probabilities(in_plane: Floats) -> Floats:
        theta = for_each_class(model.learned.theta, count)
        folded = np.column_stack([theta[:, :-1] @ axes_of_pca, theta @ np.append(center, 1)])
        return softmax(linear_scores(folded, in_plane).T)

    with figure(11 if count == 2 else 7.5, 4.6) as drawing:
        drawing.suptitle(title)
        *line, plane = drawing.subplots(1, 1 + (count == 2), squeeze=False)[0]
        across, up = (np.linspace(v.min() - 0.3, v.max() + 0.3, 200) for v in (first, second))
        grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
        decided = model.classes_[probabilities(grid).argmax(axis=1)].reshape(200, 200)
        colors, names = [f"C{k}" for k in range(len(classes))], [f"class {c}" for c in classes]
        levels = np.arange(len(classes) + 1) - 0.5
        plane.contourf(across, up, decided, levels, colors=colors, alpha=0.12)
        scatter_groups(plane, first, second, y, names, 20)
        plane.legend(loc="upper left", bbox_to_anchor=(1, 1))
        label(plane, "Shaded by the prediction within this plane", *COMPONENTS)
        for axes in line:
            positive = model.classes_[1]
            scatter_groups(axes, first, 1.0 * (y == positive), y, names, 20)
            along = probabilities(np.column_stack([across, np.zeros_like(across)]))[:, 1]
            axes.plot(across, along, color="black", label="fitted probability")
            axes.legend(loc="best")
            label(axes, "Along the first component", COMPONENTS[0], f"p({names[positive]})")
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
