"""Parts of the partitioning methods.

PAM, CLARA and CLARANS: `medoids`, `swaps`
k-means and the Gaussian mixture: `restarts`
"""
