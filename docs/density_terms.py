"""Draw density_terms.png, beside this file: python docs/density_terms.py"""

from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib.patches import Circle

from densweep.report.figures.style import new_figure, save
from densweep.report.palette import BLUE, GREY, RED

EPS, MIN_PTS = 1.0, 4
NAMED = {"p": (-2.3, 0.25), "o": (0, 0), "q": (2.3, -0.2), "n": (3.2, 1.1)}
BETWEEN = [(-1.5, -0.1), (-0.75, 0.2), (0.75, -0.25), (1.5, 0.15)]
OTHERS = [(-1.2, 0.65), (-1.05, -0.75), (-0.15, 0.75), (0.1, -0.75), (1.05, 0.7), (1.35, -0.7)]
ROWS = np.array([*NAMED.values(), *BETWEEN, *OTHERS])
P, O, Q, N = range(4)  # noqa: E741
CHAINS = [[O, 5, 4, P], [O, 6, 7, Q]]

is_near = np.linalg.norm(ROWS[:, None] - ROWS, axis=2) <= EPS
is_core = is_near.sum(axis=1) >= MIN_PTS
is_border = ~is_core & is_near[:, is_core].any(axis=1)
ROLES = [
    ("core", is_core, {"marker": "o", "color": BLUE}),
    ("border", is_border, {"marker": "o", "color": BLUE, "mfc": "white"}),
    ("noise", ~is_core & ~is_border, {"marker": "x", "color": GREY}),
]

figure, ((roles, chains),) = new_figure(f"DBSCAN's terms, at MinPts {MIN_PTS}", [], 3.15, (1, 2))
for axes in roles, chains:
    for role, chosen, look in ROLES:
        axes.plot(*ROWS[chosen].T, ls="", ms=8, mew=1.6, label=role, **look)
    for name, place in NAMED.items():
        axes.annotate(name, place, (-13, -13), textcoords="offset points", size=12, style="italic")
    axes.set(xlim=(-3.4, 4.3), ylim=(-1.2, 2.2), aspect="equal", xticks=[], yticks=[])
    axes.spines[:].set_visible(False)

for row in P, O, N:
    roles.add_patch(Circle(ROWS[row], EPS, fill=False, ec=GREY, ls="--"))
roles.plot(*np.array([ROWS[N], ROWS[N] + (0, EPS)]).T, color=GREY, lw=1)
roles.text(*ROWS[N] + (0.08, EPS / 2), "eps", va="center")
roles.legend(loc="upper left", ncols=3, fontsize=10, handletextpad=0, columnspacing=1)
roles.set_title("Core, border and noise")
roles.set_xlabel(
    f"o is core: its circle holds at least {MIN_PTS} rows, o included.\n"
    "p is border: not core, but within eps of a core row.\n"
    "n is noise: neither core nor border.",
    loc="left",
    ma="left",
)

for chain in CHAINS:
    for start, end in pairwise(chain):
        assert is_core[start]
        assert is_near[start, end]
        arrow = {"arrowstyle": "-|>", "color": RED, "lw": 1.6, "shrinkA": 5, "shrinkB": 5}
        chains.annotate("", ROWS[end], ROWS[start], arrowprops=arrow)
chains.set_title("Density-reachable and density-connected")
chains.set_xlabel(
    "An arrow leads from a core row to a row within eps.\n"
    "p and q are density-reachable from o: arrows lead there.\n"
    "So p and q are density-connected, and in one cluster.",
    loc="left",
    ma="left",
)
assert is_core[O]
assert is_border[[P, Q]].all()
assert is_near[N].sum() == 1
save(figure, [Path(__file__).with_suffix(".png")])
