# checkr2's words.

steps <- c(
  mget(c(
    "for_checkr", "line_where", "lines_after", "line_calling", "line_binding", "line_chaining",
    "call_to", "arg_calling", "named_arg", "arg_number", "first_arg", "if_matches", "check_blanks",
    "misconception"
  )),
  argument_finders,
  check = check_line,
  check_binding = line_binding,
  test_binding = line_binding,
  expand_chain = expand_chains,
  expand_all_chains = expand_chains
)

# R's own function of this name, but for the student's code.
reader <- function(name, read = function(x, ...) get(name, baseenv())(x$code, ...)) {
  function(x, ...) {
    if (!missing(x) && is_wrapped(x)) return(read(x, ...))
    call <- sys.call()
    call[[1L]] <- get(name, running$vocabulary, mode = "function")
    if (!missing(x)) call[[2L]] <- call("quote", x)
    eval(call, parent.frame())
  }
}

readers <- c(
  sapply(
    c("deparse", "deparse1", "all.vars", "all.names", "class", "is.call", "is.name", "is.symbol"),
    reader
  ),
  eval = reader("eval", function(x, ...) value_in(x$line, x$code)),
  eval_tidy = function(x) if (is_wrapped(x)) value_in(x$line, x$code) else x,
  identical = reader("identical", function(x, y, ...) identical(x$code, unwrapped(y))),
  `%in%` = reader("%in%", function(x, table) any(vapply(table, same_as, NA, e1 = x))),
  n_args = function(ex) length(arguments_of(unwrapped(ex))),
  func_of = function(ex) if (is_wrapped(ex) && is.call(ex$code)) ex[[1L]]
)

expression_methods <- list(
  as.character.runner_expression = function(x, ...) as.character(x$code),
  length.runner_expression = function(x) length(x$code),
  `[[.runner_expression` = function(x, i) wrapped(x$code[[i]], x$line),
  as.list.runner_expression = function(x, ...) lapply(as.list(x$code), wrapped, x$line),
  `==.runner_expression` = same_as,
  `!=.runner_expression` = not_same_as
)

logic <- list(
  passed = passed,
  failed = failed,
  ok = function(t) t$action == "ok",
  not = function(res1) result(if (failed(res1)) "ok" else "fail", res1$message, res1$lines),
  `%or%` = function(res1, res2) if (rank_of(res2) > rank_of(res1)) res2 else res1,
  `%and%` = function(res1, res2) if (rank_of(res2) < rank_of(res1)) res2 else res1,
  `%same_as%` = same_as,
  `%not_same_as%` = not_same_as
)

# Of several if_matches() in a function, the first that passes or fails gives its result.
deciding <- function(code) {
  if (!is.call(code) || !mentions(code, "if_matches")) return(code)
  code <- map_calls(code, deciding)
  if (head_of(code) != "function" || head_of(code[[3L]]) != "{") return(code)
  body <- code[[3L]]
  for (i in which(vapply(as.list(body), head_of, "")[-length(body)] == "if_matches")) {
    body[[i]] <- as.call(list(decide, body[[i]], quote(return(.found))))
  }
  code[[3L]] <- body
  code
}

decide <- function(found, leave) {
  assign(".found", found, parent.frame())
  if (found$action != "ok") leave
}

# The code that is evaluated: not what is quoted, nor a pattern.
evaluated <- function(code) {
  head <- head_of(code)
  if (!is.call(code) || head %in% c("quote", "~", "::")) return(if (!is.call(code)) code)
  has_pattern <- head %in% c("if_matches", "check_blanks") || endsWith(head, "_binding")
  if (head %in% c("line_calling", "arg_calling", "call_to")) return(NULL)
  if (has_pattern && length(code) > 2L) code <- code[-3L]
  map_calls(code, evaluated)
}

always_bound <- c("V", "F", "EX", "Z", "expression_string", "...", ".", "sandbox")

# The names that the patterns in this code bind.
bound_in <- function(code) {
  calls <- all_calls(code)
  wildcards <- Filter(is_wildcard, calls[vapply(calls, head_of, "") %in% c(".", "..")])
  labels <- as.character(unlist(lapply(calls, names)))
  c(
    blank_name(blanks_in(code)),
    vapply(wildcards, function(wildcard) code_name(wildcard[[2L]]), ""),
    label_name(labels[is_label_wildcard(labels)])
  )
}

verify_patterns <- function(code, tests) {
  if (mentions(code, "USER_CODE") && mentions(code, c("parse", "str2lang", "str2expression"))) {
    test_mistake("the student's code must not run in a test. Give USER_CODE to for_checkr().")
  }
  code <- with_inputs(code)
  verify_arguments(all_calls(code), c(steps, test_functions))
  if (tests$loads_more) return()
  is_mixed <- mentions(code, c(names(r_checker_functions), "test_that"))
  own <- if (is_mixed) find_calls(code, c(names(steps), names(test_functions))) else list(code)
  names <- all.names(without_fields(evaluated(as_code(own))), unique = TRUE)
  unknown <- setdiff(unknown_names(names, tests), always_bound)
  if (length(unknown)) unknown <- setdiff(unknown, bound_in(code))
  may_unquote <- length(unknown) && mentions(code, "!")
  report_unknown(if (may_unquote) setdiff(unknown, bound_in(tests$code)) else unknown)
}

vocabulary <- list(
  words = function(names) c(steps, test_functions, logic, readers),
  variables = list(USER_CODE = user_code),
  verbs = c(names(steps), "USER_CODE"),
  claim = claiming_nothing,
  rewrite = deciding,
  as_check = function(code) call("graded", code),
  verify = verify_patterns
)
