"""Pictures for the descent primer."""

import io
from collections.abc import Callable
from itertools import takewhile
from typing import Any

import numpy as np

from mllabs.reports.canvas import figure, label, png
from mllabs.support.arrays import Floats

FRAMES = 40
HUGE, WILD_STEPS = 1e100, 12  # a diverging path is drawn up to this size, and this many points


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
    tracks = {rate: path.reshape(len(path), -1) for rate, path in paths.items()}
    if next(iter(tracks.values())).shape[1] > 2:
        raise ValueError("only a function of one or two numbers can be animated")

    def height(w: Floats) -> float:
        with np.errstate(all="ignore"):
            return float(np.ravel(f(w))[0])

    wild = {rate for rate, track in tracks.items() if _diverges(track, height)}
    # The others share one range, which a diverging path would flatten.
    tame = np.vstack([track[:1] if rate in wild else track for rate, track in tracks.items()])
    with figure(4 * len(paths) + 0.6, 4, dpi=80) as drawing:
        drawing.suptitle("Gradient descent")
        panels, movers = drawing.subplots(1, len(paths), squeeze=False)[0], []
        for axes, (rate, track) in zip(panels, tracks.items(), strict=True):
            if rate in wild:
                track = np.array(
                    [
                        track[0],
                        *takewhile(
                            lambda w: np.abs([*w, height(w)]).max() < HUGE, track[1:WILD_STEPS]
                        ),
                    ]
                )
            _draw_surface(axes, height, track if rate in wild else tame, rate in wild)
            x, y = ("w", "f(w)") if track.shape[1] == 1 else ("w1", "w2")
            if track.shape[1] == 1:
                track = np.column_stack([track, list(map(height, track))])
            (trail,) = axes.plot([], [], ".-", linewidth=0.7, animated=True, label="path")
            (now,) = axes.plot([], [], "o", color="C3", animated=True, label="w now")
            counter = axes.text(0.97, 0.04, "", transform=axes.transAxes, ha="right", animated=True)
            axes.legend(loc="upper center", ncols=3, fontsize=8)
            scale = " (log scale)" * (rate in wild)
            label(
                axes,
                f"learning rate {rate:g}" + ": it diverges" * (rate in wild),
                x + scale,
                y + scale,
            )
            movers.append((track, trail, now, counter))
        return _gif(drawing, movers)


def _diverges(track: Floats, height: Callable[[Floats], float]) -> bool:
    """It ends far out, and higher than it began."""
    is_far = abs(track[-1]).max() > 30 * max(abs(track[0]).max(), 1)
    return bool(is_far and not -HUGE < height(track[-1]) <= height(track[0]))


def _draw_surface(
    axes: Any, height: Callable[[Floats], float], visited: Floats, is_wild: bool
) -> None:
    """f, or its contours, around these points."""
    squeezed, count = np.arcsinh(visited) if is_wild else visited, 300 // visited.shape[1] ** 2
    reach = max(float(np.ptp(squeezed, axis=0).max()) / (10 if is_wild else 4), 1)
    sides = [np.linspace(side.min() - reach, side.max() + reach, count) for side in squeezed.T]
    sides = list(np.sinh(sides)) if is_wild else sides
    heights = np.apply_along_axis(height, -1, np.stack(np.meshgrid(*sides), axis=-1))
    heights = np.where(abs(heights) < HUGE**2, heights, np.nan)
    if is_wild:
        axes.set(xscale="symlog", yscale="symlog")
        for axis in axes.xaxis, axes.yaxis:
            axis.get_major_locator().set_params(numticks=6)
            axis.set_major_formatter(lambda x, _: f"{x:g}" * bool(abs(x) != 1))  # which crowd 0
    if len(sides) == 1:
        axes.plot(sides[0], heights, color="grey", label="f")
    else:
        axes.contour(
            *sides, np.arcsinh(heights) if is_wild else heights, 15, colors="grey", linewidths=0.6
        )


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
