# R-Checker's check functions. Each also takes `hint`, `points`, `hidden` and `final`.

default_tolerance <- sqrt(.Machine$double.eps)

# Records one check. `verdict` gives NULL if it passes, else what is wrong, or a whole outcome.
# It is evaluated here, so that whatever goes wrong in it costs this check alone.
check <- function(call, what, verdict, ...) {
  since <- length(running$calls)
  finding <- describe_check(call, quietly(what), ...)
  if (running$counting) {
    plan_check(finding)
    return(invisible(TRUE))
  }
  if (isTRUE(running$in_check)) return(inner_check(finding, verdict))
  running$in_check <- TRUE
  on.exit(running$in_check <- FALSE)
  failed <- function(condition) as_failure(condition, call, since)
  outcome <- if (!finding$left_out) {
    tryCatch(as_outcome(verdict), error = failed, runner_failure = failed)
  }
  calls <- origin_of(call, since)$calls
  after <- if (head_of(call) == "checkSourceContains") 0L else length(running$calls)
  if (!length(calls) && after && head_of(call) != "graded") {
    calls <- setdiff(seq_len(after), running$claimed) # It may look at files that they wrote.
    outcome <- with_likely_cause(outcome)
  }
  running$claimed <- union(running$claimed, calls)
  finding[names(outcome)] <- outcome
  send(kind = "check", finding = c(finding, list(calls = as.list(calls), after = after)))
  invisible(identical(outcome$status, "passed"))
}

# One inside another, as in a test_that() block, was not counted: it is a part of the outer one.
inner_check <- function(finding, verdict) {
  is_secret <- finding$hidden || finding$left_out
  if (is_secret) test_mistake("hidden and final belong on the block around this check.")
  outcome <- as_outcome(verdict)
  if (outcome$status != "passed") do.call(fail, outcome)
  invisible(TRUE)
}

as_outcome <- function(problem) {
  if (is.list(problem)) return(problem)
  list(status = if (is.null(problem)) "passed" else "failed", message = or_else(problem, ""))
}

with_likely_cause <- function(outcome) {
  accident <- running$accident
  is_recent <- length(running$calls) %in% accident$calls
  if (!identical(outcome$status, "failed") || !is_recent) return(outcome)
  accident[names(accident) != "calls"]
}

# One side of a check: its code, its value and where that came from.
operand <- function(code, value) {
  since <- length(running$calls)
  withCallingHandlers(value, error = function(error) {
    if (is.null(attr(error, "raised"))) do.call(fail, as_failure(error, code, since))
  })
  c(list(code = code, value = value), origin_of(code, since))
}

# Teachers put the student's value on either side.
compare <- function(first, second, same) {
  force(first)
  force(second)
  if (isTRUE(tryCatch(same(first$value, second$value), error = function(e) FALSE))) return(NULL)
  is_swapped <- !length(first$calls) && length(second$calls)
  if (is_swapped) mismatch_text(second, first) else mismatch_text(first, second)
}

check_equals <- function(obj1, obj2, what = NULL, tolerance = default_tolerance,
                         checkNames = TRUE, ...) {
  same <- function(a, b) {
    if (!isTRUE(checkNames) && !is_handle(a) && !is_handle(b)) names(a) <- names(b) <- NULL
    differences(a, b, tolerance = tolerance)
  }
  check(sys.call(), what, ..., verdict = {
    compare(operand(substitute(obj1), obj1), operand(substitute(obj2), obj2), same)
  })
}

check_equals_numeric <- function(obj1, obj2, what = NULL, tolerance = default_tolerance, ...) {
  same <- function(a, b) all.equal.numeric(as.vector(a), as.vector(b), tolerance = tolerance)
  check(sys.call(), what, ..., verdict = {
    compare(operand(substitute(obj1), obj1), operand(substitute(obj2), obj2), same)
  })
}

check_identical <- function(obj1, obj2, what = NULL, ...) {
  check(sys.call(), what, ..., verdict = {
    compare(operand(substitute(obj1), obj1), operand(substitute(obj2), obj2), stand_ins$identical)
  })
}

# Code is never data, so only the teacher's own can be evaluated here.
check_true <- function(expr, what = NULL, ...) {
  frame <- parent.frame()
  check(sys.call(), what, ..., verdict = {
    condition <- operand(substitute(expr), eval(expr, frame))
    if (!identical(as.vector(condition$value), TRUE)) unmet_text(condition, frame)
  })
}

check_error <- function(expr, what = NULL, silent = TRUE, ...) {
  frame <- parent.frame()
  check(sys.call(), what, ..., verdict = {
    since <- length(running$calls)
    result <- tryCatch(list(value = eval(expr, frame)), error = function(error) NULL)
    code <- substitute(expr)
    if (!is.null(result)) no_error_text(c(result, list(code = code), origin_of(code, since)))
  })
}

check_variable_exists <- function(var_name, what = NULL, ...) {
  check(sys.call(), what, ..., verdict = {
    if (!student_has(var_name)) problem_text(list(problem = "missing"), name = var_name)
  })
}

check_source_contains <- function(expr, what = NULL, fname = NULL, f = NULL, fixed = TRUE,
                                  perl = FALSE, negate = FALSE, ...) {
  check(sys.call(), what, ..., verdict = {
    lines <- searched_lines(fname, f, asks_for_comment(expr))
    found <- tryCatch(has_pattern(lines, expr, fixed, perl, negate), error = function(error) {
      test_mistake("its pattern is not a regular expression.", conditionMessage(error))
    })
    if (found == negate) source_text(fname, if (fixed) expr, negate)
  })
}

# A teacher's own check function in an R-Checker file reports by printing.
special_print <- function(what, ...) {
  label <- sub("^@(OK|FAIL)@", "", what)
  check(sys.call(), label, ..., verdict = if (!startsWith(what, "@OK@")) "")
}

# A test file that uses a vocabulary has one more in its `check_functions`.
check_functions <- r_checker_functions <- list(
  checkEquals = check_equals,
  checkEqualsNumeric = check_equals_numeric,
  checkIdentical = check_identical,
  checkTrue = check_true,
  checkError = check_error,
  checkVariableExists = check_variable_exists,
  checkSourceContains = check_source_contains,
  special_print = special_print
)
