# Listing a task's checks without the submission, so that the maximum is the same for everyone.
#
# A task is run once with no student. Where that leaves checks unseen, as behind a condition on
# the student's result, each counts once, and of several branches the one with the most counts.

check_options <- c("hint", "points", "hidden", "final", "skipped")

plan_task <- function(task) {
  clear(running)
  running$task <- task
  is_plain <- vapply(seq_along(task$statements), function(index) {
    running$line <- task$lines[[index]]
    verify_checks(task$statements[[index]])
    is_plain_statement(task$statements[[index]])
  }, NA)
  if (all(is_plain)) {
    for (index in seq_along(task$statements)) {
      running$statement <- index
      running$line <- task$lines[[index]]
      plan_unseen(task$statements[[index]], baseenv())
    }
  } else {
    run_task(task, counting = TRUE)
  }
  list(
    name = task$name, origin = task$origin, points = task[["points"]],
    calls_function = task$calls_function, checks = as.list(running$planned)
  )
}

given_to_check <- function(call) as.list(match.call(check_functions[[head_of(call)]], call))[-1L]

forwards_dots <- function(call) {
  mentions(call, "...") && any(vapply(parts_of(call), identical, NA, quote(...)))
}

# Whether its checks can be listed without running it.
is_plain_statement <- function(code) {
  if (!head_of(code) %in% names(check_functions)) return(!mentions(code, grading$tests$checking))
  !any(vapply(as.list(code)[names(code) %in% check_options], is.language, NA))
}

plan_unseen <- function(code, frame) {
  calls <- if (head_of(code) %in% names(check_functions)) list(code) else unseen_checks(code)
  for (call in calls) {
    given <- if (!forwards_dots(call)) given_to_check(call)
    values <- lapply(given[names(given) %in% c("what", check_options)], function(value) {
      if (is.language(value)) quietly(eval(value, frame)) else value
    })
    plan_check(do.call(describe_check, c(list(call), Filter(length, values)), quote = TRUE))
  }
}

unseen_checks <- function(code, helpers = grading$tests$helpers) {
  head <- head_of(code)
  if (!is.call(code) || !mentions(code, grading$tests$checking)) return(list())
  if (head == "checkTrue" && isFALSE(code[[2L]])) return(list()) # No answer could earn this one.
  if (head %in% names(check_functions)) return(list(code))
  parts <- lapply(unname(calls_in(code)), unseen_checks, helpers)
  if (head %in% c("if", "switch", "tryCatch")) return(parts[[which.max(lengths(parts))]])
  used <- intersect(as.character(Filter(is.name, as.list(code))), names(helpers))
  others <- helpers[!names(helpers) %in% used]
  do.call(c, c(parts, lapply(unname(helpers[used]), unseen_checks, others)))
}

plan_check <- function(check) running$planned[[length(running$planned) + 1L]] <- check

quietly <- function(code) {
  tryCatch(code, error = function(error) NULL, runner_failure = function(failure) NULL)
}

describe_check <- function(call, what = NULL, hint = NULL, points = 1, hidden = FALSE,
                           final = FALSE, skipped = FALSE) {
  if (!is.numeric(points) || length(points) != 1L || !is.finite(points)) {
    test_mistake("points must be a number.")
  }
  is_flag <- function(x) isTRUE(x) || isFALSE(x)
  if (!is_flag(hidden) || !is_flag(final)) test_mistake("hidden and final must be TRUE or FALSE.")
  list(
    statement = running$statement,
    site = paste(all.names(call), collapse = " "),
    name = if (is.character(what)) paste(what, collapse = " ") else quietly(toString(what)),
    hint = if (!is.null(hint)) paste(hint, collapse = " "),
    points = points,
    hidden = hidden,
    status = if (isTRUE(skipped)) "skipped",
    left_out = final && !grading$settings$final
  )
}
