# Writes rock.json: small tables of items, and the partitions of R's cba. Run it in this folder.
library(cba)
set.seed(1)

quoted <- function(values) paste0('"', paste(values, collapse = ""), '"')
listed <- function(values) paste0("[", paste(values, collapse = ","), "]")
case <- function(name, codes, items, theta) {
  cuts <- sapply(c(2, 6, 15, 40), function(k) {
    sprintf('"%d": %s', k, listed(as.integer(rockCluster(items, k, theta = theta)$cl) - 1))
  })
  sprintf(
    '"%s": {"theta": %g, "rows": %s,\n "labels": {%s}}',
    name, theta, listed(apply(ifelse(is.na(codes), "?", codes), 1, quoted)),
    paste(cuts, collapse = ",\n  ")
  )
}
groups <- function(rows, columns, levels, changed) {
  codes <- matrix(sample(levels, 3 * columns, TRUE), 3)[sample(3, rows, TRUE), ]
  ifelse(runif(codes) < changed, sample(levels, length(codes), TRUE), codes) + 0 * codes
}
as_items <- function(codes) do.call(cbind, lapply(2:5, function(v) !is.na(codes) & codes == v))

categories <- groups(90, 9, 2:5, 0.35)
gaps <- groups(70, 12, 2:4, 0.3)
gaps[runif(gaps) < 0.1] <- NA
flags <- groups(80, 14, 0:1, 0.3)
repeats <- groups(80, 4, 2:4, 0.25)

cases <- c(
  case("categories", categories, as_items(categories), 0.37),
  case("missing values", gaps, as_items(gaps), 0.41),
  case("yes or no", flags, flags == 1, 0.53),
  case("ties", repeats, as_items(repeats), 0.59)
)
writeLines(c("{", paste(cases, collapse = ",\n"), "}"), "rock.json")
