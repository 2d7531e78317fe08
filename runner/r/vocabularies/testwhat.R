# testwhat's words.

steps <- c(
  mget(c(
    "check_object", "check_column", "check_element", "check_equal", "check_function",
    "check_operator", "check_arg", "check_result", "check_library", "check_cond", "check_if",
    "check_else", "check_body", "check_code", "check_fun_def", "check_arguments", "check_call",
    "check_expr", "check_output", "check_output_expr", "check_error", "check_wd", "check_or",
    "check_correct", "check_mc", "check_ggplot", "override_solution"
  )),
  check_if_else = check_control("if", "statement"),
  check_for = check_control("for", "loop"),
  check_while = check_control("while", "loop"),
  override_solution_code = function(state, code) override_solution(state, code),
  override_solution_env = function(state, ...) override_solution(state, NULL, ...),
  disable_highlighting = function(state) state
)

# A chain is named after its first step. %s is that step's first argument.
titles <- c(
  check_object = "the variable %s", check_function = "the call of %s()",
  check_operator = "the use of `%s`", check_fun_def = "the function %s()",
  check_library = "the package %s", check_wd = "the file %s", check_if_else = "the `if` statement",
  check_for = "the `for` loop", check_while = "the `while` loop", check_code = "the code",
  check_output = "the output", check_output_expr = "the output", check_error = "the errors",
  check_ggplot = "the plot"
)

first_step <- function(code) {
  has_step <- function(part) mentions(part, names(titles))
  is_step <- callee_of(code) %in% names(titles)
  if (is_step && !(length(code) > 1L && has_step(code[[2L]]))) return(code)
  if (is.name(code)) return(as.call(list(code)))
  inner <- Find(has_step, arguments_of(code))
  if (!is.null(inner)) first_step(inner)
}

title_of <- function(code) {
  step <- first_step(code)
  title <- titles[callee_of(step)][[1L]]
  if (is.na(title)) return(NULL)
  if (!grepl("%s", title, fixed = TRUE)) return(title)
  given <- Filter(function(each) !is.call(each) && !is_dot(each), arguments_of(step))
  if (length(given)) as.call(list(sprintf, title, given[[1L]]))
}

# What a step takes by way of its ... depends on the step before.
forwarded <- list(
  check_equal = comparers,
  check_output = list(check_script_output, check_run_output),
  check_error = list(check_script_error, check_run_error)
)

verify_options <- function(call, tests) {
  given <- Filter(nzchar, names(call))
  if (!length(given)) return()
  taken <- unlist(lapply(forwarded[[callee_of(call)]], function(step) names(formals(step))))
  if (length(taken) && !all(given %in% taken)) report_misfit(callee_of(call))
  messages <- as.character(Filter(is.name, as.list(call)[endsWith(labels_of(call), "_msg")]))
  if (!tests$loads_more) report_unknown(unknown_names(messages, tests))
}

# The first argument of these, after the state, is a name or code in quotes.
taking_text <- c(
  "check_object", "check_column", "check_element", "check_fun_def", "check_function", "check_arg",
  "check_library", "check_expr", "check_output_expr"
)

verify_chain <- function(code, tests) {
  names <- all.names(code)
  calls <- all_calls(with_inputs(code))
  pipes <- calls[vapply(calls, head_of, "") == "%>%"]
  piped <- vapply(pipes, function(pipe) head_of(pipe[[3L]]), "")
  called <- c(piped[nzchar(piped)], names[startsWith(names, "check_") | startsWith(names, "test_")])
  unknown <- unknown_names(called, tests)
  if (length(unknown) && !mentions(tests$code, "source")) report_unknown(unknown)
  for (call in verify_arguments(calls, steps)) {
    verify_options(call, tests)
    is_bare <- length(call) > 2L && is.name(call[[3L]]) && !nzchar(labels_of(call)[[3L]])
    if (is_bare && callee_of(call) %in% taking_text) verify_quoted(list(call[[3L]]), tests)
  }
  if (!tests$has_solution && any(c("check_equal", "check_arguments", "check_ggplot") %in% names)) {
    test_mistake("it compares with a solution, but none is set with --solution.")
  }
}

vocabulary <- list(
  words = function(names) c(steps, ex = ex, success_msg = success_msg),
  verbs = c("ex", names(steps)),
  claim = claiming_nothing,
  rewrite = identity,
  as_check = function(code) call("graded", code, title_of(code)),
  verify = verify_chain
)
