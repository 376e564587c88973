# Freezes what R's cluster package (2.1.8) answers: Rscript hierarchical.R > hierarchical.json
library(cluster)
set.seed(5)

# Sixty-fourths and whole numbers print exactly. Tenths are read back as the same floats.
blobs <- function(rows, columns) {
  centers <- matrix(runif(4 * columns, -6, 6), 4)
  centers[sample(4, rows, TRUE), , drop = FALSE] + rnorm(rows * columns)
}
tables <- list(
  blobs = round(64 * blobs(50, 3)) / 64,
  skewed = round(64 * exp(blobs(40, 2))) / 64,
  tenths = round(blobs(60, 2), 1),
  grid = unname(as.matrix(expand.grid(0:5, 0:5))),
  repeats = matrix(sample(0:2, 50 * 3, TRUE), 50),
  equidistant = diag(6)
)

listed <- function(items) paste0("[", paste(items, collapse = ","), "]")
numbers <- function(values) listed(sprintf("%.14g", values))
lines <- function(table) listed(apply(table, 1, numbers))
named <- function(items) {
  paste0("{", paste0('"', names(items), '":', items, collapse = ",\n"), "}")
}
answer <- function(fit, coefficient) {
  named(c(
    coefficient = sprintf("%.14g", coefficient),
    order = numbers(fit$order - 1),
    heights = numbers(fit$height),
    cuts = lines(t(cutree(as.hclust(fit), 2:6)) - 1)
  ))
}

cat(named(sapply(names(tables), function(name) {
  x <- tables[[name]]
  answers <- c(table = lines(x))
  for (metric in c("euclidean", "manhattan")) {
    fit <- diana(x, metric = metric)
    answers[paste("diana", metric)] <- answer(fit, fit$dc)
  }
  if (name == "blobs") {
    for (linkage in c("single", "complete", "average", "ward")) {
      fit <- agnes(x, method = linkage)
      answers[paste("agnes", linkage)] <- answer(fit, fit$ac)
    }
  }
  named(answers)
})), "\n", sep = "")
