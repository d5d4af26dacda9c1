"""Pictures of data and of its clusters, each as PNG bytes."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from mllabs.features.pca import COMPONENTS, principal_axes
from mllabs.reports.canvas import figure, label, png, scatter_groups, short
from mllabs.support.arrays import Floats, Ints
from mllabs.support.errors import printable

MOST_PAIRED = 6


class ClusterPanel(NamedTuple):
    title: str
    points: Floats
    labels: Ints
    centers: Floats
    covariances: Floats | None = None


def class_bar_plot(classes: Sequence[str], counts: Sequence[int], title: str) -> bytes:
    with figure(5, 4) as drawing:
        axes = drawing.subplots()
        colors = [f"C{code}" for code in range(len(classes))]
        names = list(map(short, classes))
        axes.bar_label(axes.bar(range(len(classes)), counts, color=colors, tick_label=names))
        axes.margins(y=0.1)
        label(axes, title, "class", "messages")
        return png(drawing)


def word_cloud_plot(counts: dict[str, float], title: str) -> bytes:
    from wordcloud import STOPWORDS, WordCloud

    counts = {word: count for word, count in counts.items() if word not in STOPWORDS}
    with figure(8, 4.4) as drawing:
        axes = drawing.subplots()
        if counts:
            colors = {"background_color": "white", "colormap": "Dark2"}
            cloud = WordCloud(scale=2, max_words=100, random_state=0, **colors)
            axes.imshow(cloud.generate_from_frequencies(counts).to_array())
        axes.set(xticks=[], yticks=[])
        label(axes, title, "a larger word is in more messages", "")
        return png(drawing)


def pair_plot(X: Floats, names: list[str], y: Ints, classes: list[str], title: str) -> bytes:
    """Each feature against each other one, with histograms on the diagonal."""
    size = min(X.shape[1], MOST_PAIRED)
    with figure(2 * size + 2.5, 2 * size + 1) as drawing:
        drawing.suptitle(title + f" (the first {size} features)" * (size < X.shape[1]))
        grid = drawing.subplots(size, size, sharex="col", squeeze=False)
        for row, column in product(range(size), repeat=2):
            axes, present = grid[row, column], ~np.isnan(X[:, column])
            if row == column:
                edges = np.histogram_bin_edges(X[present, column], 15)
                for code, name in enumerate(classes):
                    cells = X[present & (y == code), column]
                    axes.hist(cells, edges, color=f"C{code}", alpha=0.6, label=short(name))
            else:
                scatter_groups(axes, X[:, column], X[:, row], y, classes, 10)
            named = column == 0 or (row, column) == (0, 1)
            vertical = "rows" if row == column else short(names[row]) * named
            label(axes, "", short(names[column]) * (row == size - 1), vertical)
        drawing.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right center")
        return png(drawing)


def cluster_plot(panels: list[ClusterPanel], title: str, names: Sequence[str] = ()) -> bytes:
    """Points in more than two dimensions are drawn on their first two principal components."""
    columns = min(len(panels), 3)
    rows = -(-len(panels) // columns)
    with figure(4 * columns + 2.4, 3.8 * rows + 0.8, dpi=90) as drawing:
        drawing.suptitle(title)
        grid = drawing.subplots(rows, columns, squeeze=False).ravel()
        entries: dict[str, Any] = {}
        for axes, panel in zip(grid, panels, strict=False):
            _draw_clusters(axes, panel, names)
            handles, texts = axes.get_legend_handles_labels()
            entries.update(zip(texts, handles, strict=True))
        for unused in grid[len(panels) :]:
            unused.remove()
        texts = sorted(entries, key=lambda text: not text.startswith("cluster"))
        drawing.legend([entries[text] for text in texts], texts, loc="outside right center")
        return png(drawing)


def _draw_clusters(axes: Any, panel: ClusterPanel, names: Sequence[str]) -> None:
    width = panel.points.shape[1]
    view = principal_axes(panel.points, 2) if width > 2 else np.eye(width, 2)
    clusters = [f"cluster {number}" for number in range(1, len(panel.centers) + 1)]
    x, y = (panel.points @ view).T
    scatter_groups(axes, x, y, panel.labels, clusters, 14)
    axes.scatter(*(panel.centers @ view).T, 70, "black", marker="x", label="centre")
    if panel.covariances is not None:
        circle = [wave(np.linspace(0, 2 * np.pi, 100)) for wave in (np.cos, np.sin)]
        for center, covariance in zip(panel.centers, panel.covariances, strict=True):
            variances, directions = np.linalg.eigh(view.T @ covariance @ view)
            outline = (2 * directions * np.sqrt(variances.clip(min=0))) @ circle
            outline += (center @ view)[:, None]
            axes.plot(*outline, color="black", linewidth=1, label="two deviations")
    axes.set_aspect("equal", "datalim")
    own = [*(names or ["x1", "x2"][:width]), "(one dimension only)"][:2]
    label(axes, panel.title, *(COMPONENTS if width > 2 else own))


def choice_plot(ks: range, curves: dict[str, list[float | None]], chosen: int, title: str) -> bytes:
    """A panel for each measure, over the numbers of clusters."""
    with figure(4.2 * len(curves), 3.8) as drawing:
        drawing.suptitle(printable(title))
        panels = drawing.subplots(1, len(curves), squeeze=False)[0]
        for axes, (name, values) in zip(panels, curves.items(), strict=True):
            axes.plot(ks, np.array(values, float), marker="o")
            axes.axvline(chosen, color="grey", linestyle=":", label=f"chosen: k = {chosen}")
            axes.xaxis.get_major_locator().set_params(integer=True)
            axes.legend()
            label(axes, "", "clusters, k", name)
        return png(drawing)
