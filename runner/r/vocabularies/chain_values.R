# The steps that look at what the code does. Each side's code runs in its own worker.
#
# Such a state has a `subject` for its sentences. After a run it has what it `got`, by `request`.

run_kinds <- c("call", "expression")

request_to <- function(to, state, prepare = identity) {
  seeded(prepare(state[[to]]$code), to, c(state$inputs, if (to == "solution") state$overrides))
}

run_student <- function(state, request = request_to("student", state), is_call = FALSE) {
  attempt(ask(request, state$subject, isTRUE(state$has_input), is_call))
}

run_solution <- function(state, request = request_to("solution", state)) {
  attempt(ask(request, "The solution"))
}

# A request to each side that there is, already answered.
both_asked <- function(state, prepare = identity) {
  requests <- list(student = request_to("student", state, prepare))
  if (!is.null(state$solution)) requests$solution <- request_to("solution", state, prepare)
  with_answers(requests)
}

succeeded <- function(run) if (is.null(run$error)) run else report_solutions_error(run$error)

complain_of_error <- function(state, run, custom, append) {
  if (is.null(run$error)) return()
  error <- shorten(conditionMessage(run$error), 500L)
  complain(state, paste(state$subject, "stopped with an error:", error), custom, append, run$error)
}

zoom_on_variable <- function(state, kind, name) {
  if (!is.character(name) || length(name) != 1L) test_mistake("it needs one name, in quotes.")
  is_defined <- function() {
    name %in% c(names(state$overrides), grading$solution$defines) ||
      isTRUE(ask(list(action = "exists", name = name, mode = "any", to = "solution"), name))
  }
  variable <- list(code = as.name(name))
  solution <- in_solution(state, if (is_defined()) variable)
  student <- c(variable, line = definition_node(grading$sources[[1L]], name)$line)
  zoom(state, kind, student = student, solution = solution, name = name, subject = name)
}

if_defined <- function(state, custom, append) {
  if (student_has(state$name)) return(state)
  complain(state, problem_text(list(problem = "missing"), name = state$name), custom, append)
}

check_object <- function(state, name, undefined_msg = NULL, append = TRUE) {
  expect_state(state, code_kinds)
  if_defined(zoom_on_variable(state, "object", name), undefined_msg, append)
}

zoom_on_element <- function(state, name, noun, custom, append) {
  labels <- function(run) if (is.character(run$value)) as.vector(run$value)
  element <- function(node) list(code = call("[[", node$code, name), line = node$line)
  asked <- both_asked(state, function(object) in_worker(function(x) names(x), object))
  is_expected <- function() name %in% labels(run_solution(state, asked$solution))
  solution <- in_solution(state, if (is_expected()) element(state$solution))
  if (!name %in% labels(run_student(state, asked$student))) {
    complain(state, sprintf("%s has no %s %s.", state$subject, noun, name), custom, append)
  }
  subject <- paste0(state$subject, "$", name)
  zoom(state, "object", student = element(state$student), solution = solution, subject = subject)
}

check_column <- function(state, col, col_missing_msg = NULL, append = TRUE) {
  expect_state(state, "object")
  zoom_on_element(state, col, "column", col_missing_msg, append)
}

check_element <- function(state, el, el_missing_msg = NULL, append = TRUE) {
  expect_state(state, "object")
  zoom_on_element(state, el, "element", el_missing_msg, append)
}

check_fun_def <- function(state, name, undefined_msg = NULL, no_fundef_msg = NULL, append = TRUE) {
  expect_state(state, code_kinds)
  state <- zoom_on_variable(state, "definition", name)
  if (student_has(name, "function")) return(state)
  if_defined(state, undefined_msg, append)
  complain(state, paste(name, "is not a function."), no_fundef_msg, append)
}

check_arguments <- function(state, incorrect_number_arguments_msg = NULL, append = TRUE) {
  expect_state(state, "definition")
  expect_solution(state)
  asked <- both_asked(state, function(name) in_worker(function(f) length(formals(args(f))), name))
  expected <- succeeded(run_solution(state, asked$solution))$value
  if (identical(run_student(state, asked$student)$value, expected)) return(invisible(state))
  sentence <- sprintf("%s() should have %s.", state$name, counted(expected, "argument"))
  complain(state, sentence, incorrect_number_arguments_msg, append)
}

zoom_on_expression <- function(state, code, ...) {
  student <- list(code = code, line = state$student$line)
  solution <- if (!is.null(state$solution)) list(code = code)
  zoom(state, "expression", student = student, solution = solution, ...)
}

# The state is the first argument whatever its name, so that `s = 1` goes to the function.
check_call <- function(...) {
  state <- ..1
  expect_state(state, "definition")
  inputs <- list(...)[-1L]
  names <- sprintf("argument%d", seq_along(inputs))
  call <- as.call(c(as.name(state$name), structure(lapply(names, as.name), names = names(inputs))))
  subject <- call_text(state$name, inputs, as.list(substitute(list(...)))[-(1:2)])
  zoom_on_expression(
    state, call,
    inputs = structure(inputs, names = names), has_input = length(inputs) > 0L, subject = subject
  )
}

check_expr <- function(state, expr) {
  expect_state(state, code_kinds)
  code <- teachers_code(expr)
  subject <- if (shows_nothing()) "the expression checked" else shorten(expr, longest_value)
  has_input <- length(arguments_of(code)) && !length(all.vars(code))
  zoom_on_expression(state, code, has_input = has_input, subject = subject)
}

printing <- function(code) {
  show <- function(code) {
    result <- withVisible(code)
    if (result$visible) eval(quote(base::print(value)), result, globalenv())
    NULL
  }
  in_worker(show, code)
}

# Runs the state's code on both sides, compared or not, since a call may change what the next gives.
zoom_on_run <- function(state, kind, prepare = identity, is_call = TRUE) {
  if (state$kind == "call") state$subject <- shorten(code_text(state$student$code), longest_input)
  noting <- if (kind == "output") with_output else identity
  asked <- both_asked(state, prepare)
  if (!is.null(state$solution)) {
    state$solution$code <- prepare(state$solution$code)
    state$solution$run <- noting(run_solution(state, asked$solution))
  }
  got <- noting(run_student(state, asked$student, is_call))
  zoom(state, kind, got = got, request = length(running$calls))
}

# An override since then calls for another run.
solutions_run <- function(state) or_else(state$solution$run, with_output(run_solution(state)))

check_result <- function(state, error_msg = NULL, append = TRUE) {
  expect_state(state, run_kinds)
  state <- zoom_on_run(state, "result")
  complain_of_error(state, state$got, error_msg, append)
  state
}

check_output <- function(state, ...) {
  expect_state(state, c("root", run_kinds))
  if (state$kind == "root") check_script_output(state, ...) else check_run_output(state, ...)
}

check_run_output <- function(state, error_msg = NULL, append = TRUE) {
  state <- zoom_on_run(state, "output", printing)
  complain_of_error(state, state$got, error_msg, append)
  state
}

check_error <- function(state, ...) {
  expect_state(state, c("root", run_kinds))
  if (state$kind == "root") check_script_error(state, ...) else check_run_error(state, ...)
}

check_run_error <- function(state, no_error_msg = NULL, append = TRUE) {
  state <- zoom_on_run(state, "error")
  if (!is.null(state$got$error)) return(state)
  got <- list(value = state$got$value, calls = state$request, direct = TRUE)
  complain(state, no_error_text(got), no_error_msg, append)
}

task_transcript <- function() {
  lines <- task_lines(grading$sources[[1L]])
  Filter(function(statement) statement$line %in% lines, grading$transcript)
}

script_output <- function(only_printed) {
  parts <- lapply(task_transcript(), function(statement) {
    others <- if (!only_printed) c(statement$said, statement$error)
    c(statement$printed, sprintf("%s\n", others[nzchar(others)]))
  })
  paste(unlist(parts), collapse = "")
}

check_script_error <- function(state, incorrect_msg = NULL) {
  failed <- Find(function(statement) nzchar(statement$error), task_transcript())
  if (is.null(failed)) return(invisible(state))
  sentence <- paste("Your code stopped with an error:", failed$error)
  text <- paste(c(sentence, incorrect_msg), collapse = "\n")
  fail(at_line(text, failed$line), line = as.integer(failed$line), error = failed$error)
}

check_script_output <- function(state, regex, fixed = FALSE, trim = FALSE, times = 1,
                                output_only = FALSE, missing_msg = NULL, append = TRUE) {
  output <- script_output(output_only)
  if (trim) output <- gsub("\\s", "", output, perl = TRUE)
  if (hits(regex, c(output, trimws(output)), fixed) >= times) return(invisible(state))
  complain(state, lacking_output(regex[[1L]], times), missing_msg, append)
}

# The expression is the answer, so it runs beside the solution. Where there is none, one that names
# a variable can only be about the student's.
check_output_expr <- function(state, expr, times = 1, missing_msg = NULL, append = TRUE) {
  expect_state(state, "root")
  code <- printing(teachers_code(expr))
  run <- with_output(run_solution(state, seeded(code, "solution", state$overrides)))
  if (!is.null(run$error) && !isTRUE(running$is_one_way)) {
    if (grading$tests$has_solution) succeeded(run)
    run <- with_output(run_student(zoom(state, "root", subject = "Your output"), seeded(code)))
  }
  tidy <- function(text) { # The marks keep 2 from being found in 12.
    gsub("(\\w++(?:[.]\\d++)?)", "\001\\1\002", gsub("[ \t]+\n", "\n", text), perl = TRUE)
  }
  is_found <- is.null(run$error) && nzchar(trimws(run$printed)) &&
    hits(tidy(run$printed), tidy(script_output(TRUE)), fixed = TRUE) >= times
  if (!is_found) complain(state, lacking_output(expr, times), missing_msg, append)
  invisible(state)
}

lacking_output <- function(wanted, times) {
  what <- if (grading$settings$show_values == "all") dQuote(wanted) else "what this check looks for"
  lacking("print", what, times)
}

expect_solution <- function(state) {
  if (is.null(state$solution)) test_mistake("the solution has nothing to compare this with.")
}

# What comes first without a name depends on the step before.
check_equal <- function(state, ...) {
  expect_state(state, names(comparers))
  expect_solution(state)
  comparers[[state$kind]](state, ...)
  invisible(state)
}

comparers <- list(
  object = function(state, incorrect_msg = NULL, append = TRUE, eq_condition = "equivalent",
                    eq_fun = NULL) {
    compare_values(state, equality(eq_condition, eq_fun), incorrect_msg, append)
  },
  argument = function(state, incorrect_msg = NULL, eval = TRUE, eq_condition = "equivalent",
                      eq_fun = NULL, append = TRUE) {
    if (isTRUE(eval)) compare_values(state, equality(eq_condition, eq_fun), incorrect_msg, append)
    if (isFALSE(eval)) compare_code(state, eq_fun, incorrect_msg, append)
  },
  result = function(state, eq_condition = "equivalent", eq_fun = NULL, incorrect_msg = NULL,
                    append = TRUE) {
    compare_values(state, equality(eq_condition, eq_fun), incorrect_msg, append)
  },
  output = function(state, eq_fun = NULL, incorrect_msg = NULL, append = TRUE) {
    printed <- list(state$got$printed, succeeded(solutions_run(state))$printed)
    lines <- lapply(printed, function(text) trimws(lines_of(text), "right"))
    compare_texts(state, lines, "printed", eq_fun, incorrect_msg, append)
  },
  error = function(state, eq_fun = NULL, incorrect_msg = NULL, append = TRUE) {
    expected <- solutions_run(state)$error
    if (is.null(expected)) test_mistake("the solution does not stop with an error.")
    messages <- lapply(list(state$got$error, expected), conditionMessage)
    compare_texts(state, messages, "stopped with", eq_fun, incorrect_msg, append)
  }
)

equality <- function(condition, custom) {
  if (!is.null(custom)) return(function(got, expected) custom_equality(custom, got, expected))
  switch(paste(condition, collapse = " "),
    equivalent = function(got, expected) same_value(expected, got, check.attributes = FALSE),
    equal = function(got, expected) same_value(expected, got),
    identical = stand_ins$identical,
    test_mistake("eq_condition must be \"equivalent\", \"equal\" or \"identical\".")
  )
}

# Data of a student's class would be handed to their methods, and the solution's along with it.
custom_equality <- function(custom, got, expected) {
  classes <- grading$own_classes
  grading$own_classes <- intersect(classes, "runner_handle")
  on.exit(grading$own_classes <- union(classes, grading$own_classes))
  tryCatch(isTRUE(custom(got, expected)), error = function(error) {
    if (is.null(quietly(list(custom(expected, expected))))) {
      test_mistake("its eq_fun stops with an error.", conditionMessage(error))
    }
    FALSE
  })
}

compare_values <- function(state, same, custom, append) {
  if (is.null(state$got)) state <- zoom_on_run(state, "result", is_call = FALSE)
  expected <- succeeded(solutions_run(state))$value
  complain_of_error(state, state$got, custom, append)
  if (same(state$got$value, expected)) return()
  readable <- function(value) list(value = or_else(formula_code(value), value))
  got <- c(readable(state$got$value), calls = state$request, direct = TRUE)
  complain(state, mismatch_text(got, readable(expected)), custom, append)
}

compare_code <- function(state, eq_fun, custom, append) {
  codes <- list(state$student$code, state$solution$code)
  texts <- lapply(codes, code_text)
  is_same <- if (is.null(eq_fun)) {
    same_code(codes[[1L]], codes[[2L]])
  } else {
    custom_equality(eq_fun, texts[[1L]], texts[[2L]])
  }
  sentence <- paste(state$subject, "is not written as it should be.")
  if (!is_same) complain(state, sentence, custom, append)
}

compare_texts <- function(state, texts, verb, eq_fun, custom, append) {
  if (equality("identical", eq_fun)(texts[[1L]], texts[[2L]])) return()
  shown <- vapply(texts, function(text) if (length(text)) value_text(text) else "nothing", "")
  is_shown <- shows_expected(list(calls = state$request))
  ending <- if (is_shown) paste(", expected", shown[[2L]]) else ", which is not what was expected."
  if (shows_nothing()) shown[[1L]] <- "something"
  complain(state, paste0(state$subject, " ", verb, " ", shown[[1L]], ending), custom, append)
}

check_mc <- function(state, correct, no_selection_msg = NULL, feedback_msgs = NULL) {
  expect_state(state, "root")
  if (length(feedback_msgs) && length(feedback_msgs) < max(correct, 2L)) {
    test_mistake("check_mc needs a message for each option.")
  }
  choice <- if (student_has("DM.result")) fetch("DM.result")
  if (!is_count(choice)) {
    complain(state, "Assign the number of your answer to DM.result.", no_selection_msg, TRUE)
  }
  said <- if (choice <= length(feedback_msgs)) feedback_msgs[[choice]]
  if (!choice %in% correct) complain(state, "This is not the right answer.", said, TRUE)
  if (!is.null(said)) success_msg(said)
  invisible(state)
}

check_wd <- function(state, path, missing_msg = NULL) {
  expect_state(state)
  if (stand_ins$file.exists(path)) return(invisible(state))
  complain(state, sprintf("your code does not write the file %s.", path), missing_msg, TRUE)
}
