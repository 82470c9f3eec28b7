"""The four-way race."""

import numpy as np
from _race import BUDGET, COLORS, DASHES, NAMES, PLAN, RACERS, SEED, add_city, live
from _style import percent_axis

import sagen


def draw_maps(scene: sagen.Scene) -> None:
    for row, (value, name, color) in enumerate(RACERS):
        panel = scene.panel(width=0.25, height=200, phone_width=0.25, phone_height=112)
        # The usual margins would take half of so small a panel.
        ax = panel.add_axes((0.03, 0.02, 0.94, 0.77)) if scene.narrow else panel.add_subplot()
        ax.set(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[], aspect="equal", facecolor="surface")
        ax.spines[:].set_visible(False)
        scene.path(
            ax, "x", "y", order=f"best_tours[{row}]", count="count", closed=True, color=color, width=1.5
        )
        scene.points(ax, "x", "y", count="count", color="text", size=2.5 if scene.narrow else 4)
        title = name.removesuffix(" search") if scene.narrow else f"{name}: {{{value}:.2f}}"
        scene.text(ax, title, at="above left", color=color, bold=True, size=12 if scene.narrow else 13.5)
        scene.pointer(ax, add_city)


def draw_charts(scene: sagen.Scene) -> None:
    best, heat = scene.stack(3, 1, width=0.67, height=320, phone_height=215)
    best.set(title="Best length so far", xlim=(0, BUDGET))
    scene.axis(best, "y", "bottom", "top")
    for (value, name, color), dash in zip(RACERS, DASHES, strict=True):
        # Random search is soon off the top of the chart, so its label says where it is.
        label = f"Random, at {{{value}:.0f}}" if name == "Random search" else name
        scene.trace(best, value, x="evaluations", steps=True, color=color, dash=dash, label=label)

    percent_axis(heat, 2)
    scene.text(heat, "λ = {factor:.6f}", at="above right", color="red", size=12)
    heat.set_xticks([0, BUDGET // 2, BUDGET], [0, f"{BUDGET // 2:,} evaluations", f"{BUDGET:,}"])
    scene.path(heat, np.linspace(0, BUDGET, PLAN), "plan", color="red", alpha=0.25)
    scene.trace(heat, "heat", x="evaluations", color="red", label="Temperature")
    scene.trace(heat, "uphill_accepted", x="evaluations", color="yellow", dash="dotted", label="Uphill taken")

    lines = ["After {evaluations:,d} evaluations", *(f"{name} {{{value}:.3f}}" for value, name, _ in RACERS)]
    lines += ["Temperature {temperature:.3g}", "Uphill taken {uphill_accepted:.1%}"]
    for ax in (best, heat):
        scene.tooltip(ax, lines, x="evaluations", colors=["text", *COLORS, "red", "yellow"])


def draw_leaderboard(scene: sagen.Scene) -> None:
    panel = scene.panel(width=0.33, phone_height=116)
    ax = panel.add_axes((0.04, 0, 0.92, 0.76) if scene.narrow else (0.08, 0.36, 0.9, 0.5))
    rows = [[name, f"{{{value}:.2f}}", f"{{gap[{row}]:+.1%}}"] for row, (value, name, _) in enumerate(RACERS)]
    scene.table(ax, ["", "Length", "Gap"], rows, rank="rank", colors=COLORS, columns=[0.7, 1])
    for finished, verb, tie in ((0, "leads", "Level at the front"), (1, "wins", "A tie for first")):
        words = {"leader": [*(f"{name} {verb}" for name in NAMES), tie]}
        scene.text(
            ax, "{leader}", at="above left", labels=words, bold=True, size=16, when=("finished", finished)
        )


def draw(scene: sagen.Scene, run: sagen.Run) -> None:
    draw_maps(scene)
    draw_charts(scene)
    draw_leaderboard(scene)


figure = sagen.Figure(live, draw, seed=SEED, fps=20, hold=3)
