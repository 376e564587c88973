# docs/cluster.md explains these. Options on the command line override them.
executor: slurm
jobs: 100        # submissions in the queue at once
cores: 8         # the most CPUs that one submission asks for
retries: 2       # each with twice the memory and time of the one before
latency-wait: 60 # seconds for a file to appear on a shared file system
scheduler: greedy
slurm-init-seconds-before-status-checks: 15
