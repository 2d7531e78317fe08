# Running a test so that a failure costs only the checks that depend on it.
#
# Each statement becomes a step, also inside loops, branches and functions that hold checks.
# When a step fails, the variable that it was to set fails in turn whenever it is read.

catching <- c("try", "tryCatch", "withCallingHandlers", "repeat")

run_statements <- function(block, frame, numbered) {
  steps <- lapply(seq_along(block$statements), function(index) {
    enter <- function() {
      running$statement <- if (numbered) index else 0L
      running$code <- block$statements[[index]]
      running$line <- block$lines[[index]]
    }
    list(as.call(list(enter)), guard(block$statements[[index]]))
  })
  eval(as_code(do.call(c, steps)), frame)
}

guard <- function(code) as.call(list(step_for(code), guard_inside(code)))

guard_inside <- function(code) {
  head <- head_of(code)
  if (head %in% c(catching, names(check_functions)) || !is.call(code)) return(code)
  if (!mentions(code, grading$tests$checking)) return(code)
  if (head == "while" && mentions(code, "break")) return(code)
  blocks <- blocks_of(code)
  for (i in seq_along(code)[-1L]) {
    if (is.call(code[[i]])) code[[i]] <- (if (i %in% blocks) guard else guard_inside)(code[[i]])
  }
  code
}

step_for <- function(code) {
  force(code)
  function(run) {
    frame <- parent.frame()
    before <- list(calls = length(running$calls), checks = length(running$planned))
    failed <- function(condition) step_failed(condition, code, frame, before)
    value <- tryCatch(run, error = failed, runner_failure = failed)
    note_origin(code, before$calls)
    invisible(value)
  }
}

note_origin <- function(code, since) {
  for (target in target_of(code)) running$origins[[target]] <- origin_of(code[[3L]], since)
}

step_failed <- function(condition, code, frame, before) {
  failure <- if (running$counting) list(message = "") else as_failure(condition, code, before$calls)
  if (running$counting && length(running$planned) == before$checks) plan_unseen(code, frame)
  if (!running$counting) {
    failure$calls <- origin_of(code, before$calls)$calls
    running$accident <- failure
    where <- list(statement = running$statement, site = "", calls = as.list(failure$calls))
    where$after <- length(running$calls)
    send(kind = "accident", finding = c(where, failure[names(failure) != "calls"]))
  }
  is_simple <- is_assignment(code) || !mentions(code, grading$tests$checking)
  spoiled <- if (is_assignment(code)) target_of(code) else if (is_simple) assigned_in(code)
  for (name in spoiled) spoil(name, failure, frame)
}

spoil <- function(name, failure, frame) {
  force(failure)
  delayedAssign(name, do.call(fail, failure[names(failure) != "calls"]), assign.env = frame)
}

# The requests to the worker on which the value of `code` rests, and whether it is the very
# result of the last of them. Those after the first `since` were made while it was evaluated.
origin_of <- function(code, since) {
  known <- running$origins[names(running$origins) %in% all.vars(code)]
  made <- since + seq_len(length(running$calls) - since)
  calls <- c(unlist(lapply(known, `[[`, "calls"), use.names = FALSE), made)
  name <- if (is.name(code)) as.character(code) else head_of(code)
  direct <- if (is.name(code) && length(known)) {
    known[[1L]]$direct
  } else {
    length(made) && nzchar(name) && startsWith(running$calls[[max(made)]]$subject, name)
  }
  list(calls = unique(calls), direct = direct)
}

# What to tell the student, unless it is the teacher who must be told.
as_failure <- function(condition, code, since) {
  if (inherits(condition, "runner_failure")) return(condition[names(condition) != "undefined"])
  raised <- attr(condition, "raised")
  error <- shorten(conditionMessage(condition), 500L)
  if (!is.null(raised)) {
    place <- if (length(raised$line)) sprintf(" at %s:%d", grading$sources[[1L]]$name, raised$line)
    message <- paste0(raised$by, " stopped with an error", place, ": ", error)
    return(list(message = message, status = "error", error = error, line = raised$line))
  }
  package <- if (inherits(condition, "packageNotFoundError")) condition$package
  if (any(package %in% spelled_names(grading$tests))) report_mistake(package = package)
  origin <- origin_of(code, since)
  if (!length(origin$calls) && is_independent(code)) {
    test_mistake("it stopped with an error.", detail = error)
  }
  lacks_file <- startsWith(error, "cannot open")
  list(message = if (lacks_file) no_file_text else unusable_text(origin), status = "failed")
}

is_independent <- function(code) {
  task <- running$task
  dependent <- dependent_names(task, grading$tests, c(task$owned, task$borrowed))
  in_helper <- !head_of(running$code) %in% names(check_functions)
  !mentions(code, dependent) && !(in_helper && mentions(running$code, dependent))
}

# `problem` is shown to students, so only `detail` may quote the test.
test_mistake <- function(problem, detail = NULL) {
  origin <- running$task$origin
  report_mistake(origin = origin, line = running$line, problem = problem, detail = detail)
}

report_solutions_error <- function(error) {
  test_mistake("what it compares with stops with an error.", conditionMessage(error))
}
