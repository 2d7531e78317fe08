# Finding the checks in a test that uses a vocabulary, and wrapping each in graded().
#
# Each vocabulary's last file defines `vocabulary`, a list of:
#   words      a function of the test file's names that gives the functions to bind
#   variables  functions that give a variable's value whenever it is read
#   verbs      the words that make a statement a check
#   claim      a function that adds to a task what decides which of R's names are the student's
#   rewrite    a function that prepares each statement
#   as_check   a function that gives the graded() call for a statement
#   verify     a function that reports the mistakes in a statement

replaced_packages <- c("testwhat", "checkr2", "testthat", "magrittr")
no_checks <- c("success_msg", "cat", "message", "ex", "for_checkr", "function")

with_vocabularies <- function(tests, request) {
  used <- lapply(setdiff(names(request$vocabularies), "core"), function(name) {
    load_vocabulary(name, request)$vocabulary
  })
  check_functions <<- c(r_checker_functions, graded = graded)
  tests$code <- all_code(tests)
  tests$has_solution <- request$has_solution
  tests$has_sections <- length(request$tasks) > 0L
  names <- all.names(tests$code, unique = TRUE)
  tests$words <- do.call(c, c(list(`%>%` = pipe), lapply(used, function(each) each$words(names))))
  tests$variables <- do.call(c, lapply(used, `[[`, "variables"))
  ours <- c(tests$words, tests$variables, check_functions)
  tests$defined <- union(names(ours), assigned_in(tests$code))
  tests$loads_more <- mentions(without_packages(tests$code, tests), loading)
  tests$setup$statements <- lapply(tests$setup$statements, without_packages, tests)
  tests$tasks <- lapply(seq_along(tests$tasks), function(number) {
    task <- c(tests$tasks[[number]], number = number)
    task$statements <- lapply(task$statements, without_packages, tests)
    for (each in used) task <- marked_task(task, each, tests)
    task
  })
  tests
}

# The packages that the words come from need not be installed, and are never attached.
without_packages <- function(code, tests) {
  if (!is.call(code) || !mentions(code, c("library", "require", "::"))) return(code)
  is_loading <- head_of(code) %in% c("library", "require") && length(code) > 1L
  if (is_loading && code_name(code[[2L]]) %in% replaced_packages) return(TRUE)
  is_word <- head_of(code) == "::" && code_name(code[[2L]]) %in% c(replaced_packages, "withr") &&
    code_name(code[[3L]]) %in% names(tests$words)
  if (is_word) code[[3L]] else map_calls(code, without_packages, tests)
}

marked_task <- function(task, vocabulary, tests) {
  running$task <- task
  verbs <- spreading(vocabulary$verbs, as_code(c(tests$setup$statements, task$statements)))
  task <- vocabulary$claim(task, tests, verbs)
  statements <- Map(task$statements, task$lines, f = function(code, line) {
    running$line <- line
    if (mentions(code, verbs)) vocabulary$verify(code, tests)
    vocabulary$rewrite(code)
  })
  everything <- as_code(c(tests$setup$statements, statements))
  marking <- list(
    verbs = verbs,
    checking = c(names(check_functions), names(checking_functions(everything))),
    as_check = vocabulary$as_check
  )
  task$statements <- marked_statements(statements, marking, character())
  task
}

# Chains and patterns name R's functions only to look for them in the student's code.
claiming_nothing <- function(task, tests, verbs) {
  is_own <- function(code) {
    mentions(code, verbs) && !mentions(code, c(names(r_checker_functions), "test_that"))
  }
  task$about_code <- union(task$about_code, which(vapply(task$statements, is_own, NA)))
  task
}

# These names, and those of the variables and functions that are made from them.
spreading <- function(names, code) {
  assignments <- find_calls(code, c("<-", "="))
  repeat {
    made <- Filter(function(assignment) mentions(assignment[[3L]], names), assignments)
    more <- union(names, vapply(made, target_of, ""))
    if (all(more %in% names)) return(names)
    names <- more
  }
}

# `later` are the names that are read afterwards: an assignment to one only prepares a check.
marked_statements <- function(statements, marking, later) {
  for (index in rev(seq_along(statements))) {
    code <- statements[[index]]
    if (mentions(code, marking$verbs)) statements[[index]] <- marked(code, marking, later)
    later <- union(later, all.names(if (nzchar(defined_name(code))) code[[3L]] else code))
  }
  statements
}

marked <- function(code, marking, later) {
  head <- head_of(code)
  if (head == "%>%" && head_of(code[[3L]]) == "graded") return(piped_into(code[[3L]], code[[2L]]))
  has_checks <- mentions(code, marking$checking)
  if (is_definition(code) && has_checks) {
    code[[3L]] <- marked(code[[3L]], marking, character())
  } else if (head %in% c("{", "if", "for", "while") || head == "function" && has_checks) {
    blocks <- blocks_of(code)
    code[blocks] <- marked_statements(as.list(code)[blocks], marking, later)
  } else if (!has_checks && is_check(code, later)) {
    code <- marking$as_check(code)
  }
  code
}

is_check <- function(code, later) {
  if (!is_assignment(code)) return(!head_of(code) %in% no_checks)
  !target_of(code) %in% later && is.call(code[[3L]]) && is_check(code[[3L]], later)
}

# A chain or a block of expectations fails where it goes wrong. A pattern gives a result.
graded <- function(code, what = NULL, ...) check(sys.call(), what, ..., verdict = outcome_of(code))

outcome_of <- function(value) {
  if (is.logical(value) && !identical(as.vector(value), TRUE)) fail("", "failed")
  if (is.list(value) && !is.object(value)) lapply(value, outcome_of)
  if (!inherits(value, "checkr_result")) return(NULL)
  if (value$action == "fail" || value$is_open) {
    fail(at_line(or_else(value$lacking, value$message), value$line), "failed", line = value$line)
  }
  list(status = "passed", message = value$message)
}

at_line <- function(text, line) {
  if (is.null(line)) text else sprintf("%s\nSee %s:%d.", text, grading$sources[[1L]]$name, line)
}

pipe <- function(lhs, rhs) {
  step <- substitute(rhs)
  if (head_of(step) != "{") step <- piped_into(step, quote(.))
  eval(step, list(. = lhs), parent.frame())
}

# Calls whose arguments do not fit are mistakes, also where no submission gets as far as them.
# Gives the calls to these words.
verify_arguments <- function(calls, words) {
  names(calls) <- vapply(calls, callee_of, "")
  calls <- Filter(Negate(forwards_dots), calls[names(calls) %in% names(words)])
  tryCatch(
    for (i in seq_along(calls)) match.call(words[[names(calls)[[i]]]], calls[[i]]),
    error = function(error) report_misfit(names(calls)[[i]])
  )
  calls
}

# With a . wherever a pipe supplies an argument.
with_inputs <- function(code) {
  is_piped <- head_of(code) == "%>%" && head_of(code[[3L]]) != "{"
  if (is_piped) code[[3L]] <- piped_into(code[[3L]], quote(.))
  if (is.call(code) && mentions(code, "%>%")) map_calls(code, with_inputs) else code
}

# An unknown name would be taken for the student's, and so cost them the check.
unknown_names <- function(names, tests) {
  names <- names[!names %in% c(tests$defined, running$task$name)]
  if (length(names)) names[!is_known(names)]
}

report_unknown <- function(names) {
  if (length(names)) test_mistake(sprintf("%s is not defined.", names[[1L]]))
}
