"""Parts of the density methods. DBSCAN's are in `densweep.engine`.

OPTICS: `defaults`, `reachability`, `seed_list`, `tournament`, `plot_cuts`, `steep_areas`
HDBSCAN: `defaults`, `condensed_tree`
DENCLUE: `kernel_density`, `attractors`, `passes`
"""
