# Comparing a ggplot with the solution's, one part at a time.

plot_parts <- c(
  data = "data", aes = "aesthetics", geom = "layers", stat = "statistics", facet = "facets",
  scale = "scales", coord = "coordinates"
)

# The statements that start a plot, or that add to one which has a name.
plot_nodes <- function(root) {
  plots <- c("ggplot", "qplot")
  found <- list()
  for (index in seq_along(root$code)[-1L]) {
    node <- part_of(root, index)
    target <- target_of(node$code)
    if (length(target)) node$code <- node$code[[3L]]
    start <- operands_of(plain(unpipe(node$code)), "+")[[1L]]
    if (is.call(node$code) && any(c(callee_of(start), code_name(start)) %in% plots)) {
      plots <- c(plots, target)
      found <- c(found, list(node))
    }
  }
  found
}

is_equivalent <- function(expected, got) same_value(expected, got, check.attributes = FALSE)

# The student's plot may have more than the solution's, unless it must be `exact`.
covers <- function(expected, got, exact) {
  is_there <- function(name) name %in% names(got) && is_equivalent(expected[[name]], got[[name]])
  all(vapply(names(expected), is_there, NA)) && (!exact || length(got) == length(expected))
}

has_each <- function(expected, got, exact, fits) {
  for (wanted in expected) {
    index <- Position(function(each) fits(wanted, each), got)
    if (is.na(index)) return(FALSE)
    got <- got[-index]
  }
  !exact || !length(got)
}

has_plot_part <- function(part, expected, got, exact, parameters) {
  same_layer <- function(wanted, layer) {
    if (!is.null(parameters)) wanted$given <- wanted$given[names(wanted$given) %in% parameters]
    is_equivalent(wanted[c("geom", "position", "data")], layer[c("geom", "position", "data")]) &&
      covers(wanted$mapping, layer$mapping, exact) && covers(wanted$given, layer$given, FALSE)
  }
  same_stat <- function(wanted, layer) is_equivalent(wanted$stat, layer$stat)
  mappings <- function(plot) do.call(c, c(list(plot$mapping), lapply(plot$layers, `[[`, "mapping")))
  switch(part,
    data = is_equivalent(expected$data, got$data),
    aes = covers(mappings(expected), mappings(got), exact),
    geom = has_each(expected$layers, got$layers, exact, same_layer),
    stat = has_each(expected$layers, got$layers, exact, same_stat),
    facet = is_equivalent(expected$facets, got$facets),
    scale = has_each(expected$scales, got$scales, exact, is_equivalent),
    coord = is_equivalent(expected$coordinates, got$coordinates)
  )
}

# For each part it also takes check_PART, exact_PART and PART_fail_msg.
check_ggplot <- function(state, index = 1, all_fail_msg = NULL, ..., check = names(plot_parts),
                         check_geom_params = NULL) {
  expect_state(state, "root")
  options <- list(...)
  option <- function(form, part) options[[sprintf(form, part)]]
  known <- outer(c("check_%s", "exact_%s", "%s_fail_msg"), names(plot_parts), sprintf)
  fits <- all(labels_of(options) %in% known, check %in% names(plot_parts))
  if (!fits) report_misfit("check_ggplot")
  solution <- in_solution(state, nth(plot_nodes(state$solution), index))
  student <- nth(plot_nodes(state$student), index)
  if (is.null(student)) complain(state, lacking("use", "ggplot()", index), all_fail_msg, TRUE)
  state <- zoom(state, "call", student = student, solution = solution, subject = "your plot")
  expect_solution(state)
  run <- run_student(state)
  complain_of_error(state, run, all_fail_msg, TRUE)
  got <- likeness_of(run$value)$content
  expected <- likeness_of(succeeded(run_solution(state))$value)$content
  for (part in check) {
    if (isFALSE(option("check_%s", part))) next
    if (!has_plot_part(part, expected, got, isTRUE(option("exact_%s", part)), check_geom_params)) {
      custom <- or_else(option("%s_fail_msg", part), all_fail_msg)
      sentence <- sprintf("the %s of your plot are not right.", plot_parts[[part]])
      complain(state, sentence, custom, TRUE)
    }
  }
  invisible(state)
}
