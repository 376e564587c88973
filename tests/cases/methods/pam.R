# Writes pam.json: small tables, and what R's cluster package finds in them. Run it in this folder.
library(cluster)
set.seed(1)

numbers <- function(values) paste0("[", paste(values, collapse = ","), "]")
case <- function(name, x, k, metric) {
  fit <- pam(x, k, metric = metric)
  sprintf(
    '"%s": {"k": %d, "metric": "%s", "cost": %.15g, "medoids": %s,\n "labels": %s,\n "table": %s}',
    name, k, metric, fit$objective[["swap"]], numbers(fit$id.med - 1),
    numbers(fit$clustering - 1), numbers(apply(x, 1, numbers))
  )
}
table_of <- function(values, columns) matrix(round(values, 2), ncol = columns)

cases <- c(
  case("uniform", table_of(runif(300, 0, 9), 2), 7, "euclidean"),
  case("skewed", table_of(rexp(360), 4), 5, "manhattan"),
  case("small clusters", table_of(rnorm(120), 3), 15, "euclidean"),
  case("ties", table_of(sample(0:5, 160, replace = TRUE), 2), 6, "manhattan")
)
writeLines(c("{", paste(cases, collapse = ",\n"), "}"), "pam.json")
