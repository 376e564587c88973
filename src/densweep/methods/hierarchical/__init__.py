"""Parts of the hierarchical methods.

AGNES and DIANA: `dendrogram`, `single_linkage`, `medoid_linkage`
BIRCH: `features`, `cf_tree`, `weighted_ward`
CHAMELEON: `neighbor_graph`, `bisection`
ROCK: `items`, `links`
"""
