"""Pictures for the descent primer."""

import io
from collections.abc import Callable
from typing import Any

import numpy as np

from mllabs.reports.canvas import figure, label, png
from mllabs.support.arrays import Floats

FRAMES = 40


def derivative_plot(x: Floats, f: Floats, manual: Floats, automatic: Floats) -> bytes:
    with figure(7, 4.8) as drawing:
        axes = drawing.subplots()
        axes.plot(x, f, label="f(x)")
        axes.plot(x, manual, label="f′(x) by hand")
        every = max(len(x) // 30, 1)
        axes.plot(x[::every], automatic[::every], "k.", label="f′(x) by autograd")
        axes.set_yscale("symlog")  # the values span eleven orders of magnitude, of both signs
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.get_major_locator().set_params(numticks=12)
        axes.legend(loc="lower left")
        axes.grid(alpha=0.3)
        title = "f(x) = exp(x²) sin x + ln(x + 1) / (x² + 1)"
        label(axes, title, "x", "value (symmetric log scale)")
        return png(drawing)


def descent_animation(f: Callable[[Floats], Any], paths: dict[float, Floats]) -> bytes:
    """A GIF with a panel a learning rate: f against w, or f's contours if w has two numbers."""
    visited = np.vstack([path.reshape(len(path), -1) for path in paths.values()])
    if visited.shape[1] > 2:
        raise ValueError("only a function of one or two numbers can be animated")
    reach = max(float(np.ptp(visited, axis=0).max()) / 4, 1)
    count = 300 // len(visited.T) ** 2
    sides = [np.linspace(side.min() - reach, side.max() + reach, count) for side in visited.T]
    grid = np.stack(np.meshgrid(*sides), axis=-1)
    heights = np.apply_along_axis(lambda w: np.ravel(f(w))[0], -1, grid)
    with figure(4 * len(paths) + 0.6, 4, dpi=80) as drawing:
        drawing.suptitle("Gradient descent")
        panels, movers = drawing.subplots(1, len(paths), sharey=True, squeeze=False)[0], []
        for axes, (rate, path) in zip(panels, paths.items(), strict=True):
            track = path.reshape(len(path), -1)
            if len(sides) == 1:
                axes.plot(sides[0], heights, color="grey", label="f")
                track = np.column_stack([track, [np.ravel(f(w))[0] for w in track]])
            else:
                axes.contour(*sides, heights, 15, colors="grey", linewidths=0.6)
            (trail,) = axes.plot([], [], ".-", linewidth=0.7, animated=True, label="path")
            (now,) = axes.plot([], [], "o", color="C3", animated=True, label="w now")
            counter = axes.text(0.97, 0.04, "", transform=axes.transAxes, ha="right", animated=True)
            axes.legend(loc="upper center", ncols=3, fontsize=8)
            x, y = ("w", "f(w)") if len(sides) == 1 else ("w1", "w2")
            label(axes, f"learning rate {rate:g}", x, y)
            movers.append((track, trail, now, counter))
        return _gif(drawing, movers)


def _gif(drawing: Any, movers: list[tuple[Floats, Any, Any, Any]]) -> bytes:
    """The axes are drawn once, and each frame adds only what moves. Later frames skip steps."""
    from PIL import Image

    drawing.canvas.draw()
    background, frames = drawing.canvas.copy_from_bbox(drawing.bbox), []
    longest = max(len(mover[0]) for mover in movers)
    for shown in np.unique(np.geomspace(1, longest, FRAMES).round().astype(int)):
        drawing.canvas.restore_region(background)
        for track, trail, now, counter in movers:
            trail.set_data(*track[:shown].T)
            now.set_data(*track[:shown][-1:].T)
            counter.set_text(f"step {len(track[:shown]) - 1}")
            for artist in trail, now, counter:
                drawing.draw_artist(artist)
        frame = Image.fromarray(np.asarray(drawing.canvas.buffer_rgba())).convert("RGB")
        frames.append(frame.quantize(128, Image.Quantize.FASTOCTREE))
    content = io.BytesIO()
    timing = {"duration": [200] * (len(frames) - 1) + [2000], "loop": 0}
    frames[0].save(content, "GIF", save_all=True, append_images=frames[1:], **timing)
    return content.getvalue()
