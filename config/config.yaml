# config/README.md lists every key with its default.

lesson:
  enabled: true
  # Left alone, the lesson is the published one. To vary it:
  # seed: 7
  # candidates: 5000
  # eps: [0.6, 0.8, 1.0]
  # min_pts: [3, 5]

tables:
  # customers:                  # results go to results/customers/
  #   path: data/customers.csv  # the only required key
  #   columns: [spend, visits]
  #   eps: [0.3, 0.5]
  #   min_pts: [5, 10]
