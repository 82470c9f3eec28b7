"""Equal charges on a sphere, annealed until they are as far apart as they can be."""

import numpy as np
from _anneal import anneal
from _charges import cost, distances, move, start
from matplotlib.axes import Axes

import sagen

STEPS, FIRST, LAST = 12_000, 0.3, 1e-6
# The least known energies of 0, 1, 2 ... charges, from the published tables of the Thomson problem.
KNOWN = np.array([
    0, 0, 0.5, 1.732050808, 3.674234614, 6.474691495, 9.985281374, 14.452977414, 19.675287861,
    25.759986531, 32.716949460, 40.596450510, 49.165253058, 58.853230612, 69.306363297, 80.670244114,
    92.911655302, 106.050404829, 120.084467447, 135.089467557, 150.881568334,
])  # fmt: skip


def neighbours(points):
    """The pairs that are not much further apart than the loneliest charge is from its nearest."""
    apart = distances(points)
    return np.argwhere(np.triu(apart < 1.27 * apart.min(axis=1).max()))


def simulate(rng, count=sagen.slider(12, low=2, high=20, label="Charges")):
    temperatures = np.geomspace(FIRST, LAST, STEPS + 1)
    for step, (points, energy) in enumerate(anneal(start(rng, count), cost, move, temperatures, rng)):
        if step % 150 == 0:
            yield {
                "points": points,
                "edges": neighbours(points),
                "energy": energy,
                "known": KNOWN[count],
                "excess": max(energy - KNOWN[count], 1e-6),
                "step": step,
            }


def draw_sphere(scene: sagen.Scene, ax: Axes) -> None:
    turn = np.linspace(0, 2 * np.pi, 61)
    for latitude in np.radians([-60, -30, 0, 30, 60]):
        x, y = np.cos(latitude) * np.cos(turn), np.cos(latitude) * np.sin(turn)
        scene.path(ax, x, y, z=np.full_like(turn, np.sin(latitude)), color="faint", alpha=0.6, width=1)
    # Marks are painted from back to front, so a misty disc as wide as the sphere dims its far side.
    scene.points(ax, 0, 0, z=0, color="surface", alpha=0.72, size=252 if scene.narrow else 294)


def draw(scene, run):
    ax = scene.axes(projection="3d", turn=90, width=0.55, height=340, phone_height=280)
    ax.set(xlim=(-0.62, 0.62), ylim=(-0.62, 0.62), zlim=(-0.62, 0.62))
    ax.set_box_aspect((1, 1, 1))
    ax.set_axis_off()
    ax.view_init(elev=22, azim=-42)
    draw_sphere(scene, ax)
    x, y, z = (f"points[:,{axis}]" for axis in range(3))
    scene.segments(ax, x, y, "edges", z=z, color="orange", width=1.5)
    scene.points(ax, x, y, z=z, color="orange", size=15)

    ax = scene.axes(width=0.45, phone_height=160)
    ax.set(title="Energy above the least known", yscale="log", ylim=(5e-7, 100), yticks=[1e-6, 1e-3, 1])
    ax.set(xlim=(0, STEPS), xticks=[0, STEPS / 2, STEPS], xlabel="Steps")
    ax.minorticks_off()
    ax.xaxis.set_major_formatter("{x:,.0f}")
    scene.trace(ax, "excess", x="step", color="orange")


figure = sagen.Figure(simulate, draw, seed=1, fps=12, hold=3, live=True)
