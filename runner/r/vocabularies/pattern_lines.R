# Finding lines, calls and arguments in the submission. Each step passes a failure on unchanged.
#
# A line has `code`, its `line` in the file, and the number of the statement `before` which its
# parts are evaluated, after any `prelude`. It `is_whole`, with its `place`, if it is that
# very statement.

user_code <- function() {
  if (running$counting) fail("There is no submission.")
  task_text(grading$sources[[1L]], with_comments = TRUE)
}

for_checkr <- function(exprs) {
  if (is_result(exprs)) return(exprs)
  if (is_wrapped(exprs)) return(result("ok", lines = list(line_of_part(exprs$line, exprs$code))))
  list2env(expression_methods, globalenv())
  lines <- if (identical(exprs, user_code())) submitted_lines() else trial_lines(exprs)
  if (length(lines)) result("ok", lines = lines) else result("fail", "There is no code to check.")
}

submitted_lines <- function() {
  source <- grading$sources[[1L]]
  lapply(task_statements(source), function(index) {
    place <- source$places[[index]]
    code <- source$statements[[index]]
    list(code = code, line = place[[7L]], before = index, is_whole = TRUE, place = place)
  })
}

# Code that stands in for a submission, as when a teacher tries a check out.
trial_lines <- function(code) {
  if (is.character(code)) code <- str2expression(code)
  statements <- if (is.expression(code)) as.list(code) else list(code)
  if (head_of(code) == "{") statements <- as.list(code)[-1L]
  lapply(seq_along(statements), function(index) {
    list(code = statements[[index]], prelude = statements[seq_len(index - 1L)])
  })
}

line_of_part <- function(line, code) {
  list(code = code, line = line$line, before = line$before, prelude = line$prelude)
}

line_where <- function(ex, ..., message = "") {
  locate(ex, conditions_in(...), message, substitute(message), parent.frame(), identity)
}

lines_after <- function(ex, ..., message = "") {
  onwards <- function(index) index:length(for_checkr(ex)$lines)
  locate(ex, conditions_in(...), message, substitute(message), parent.frame(), onwards)
}

conditions_in <- function(...) {
  conditions <- as.list(substitute(list(...)))[-1L]
  if (any(vapply(conditions, is.character, NA))) {
    test_mistake("a text is no condition. Compare with ==, and name a message with message =.")
  }
  conditions
}

# A line on which a condition cannot be evaluated is not the one that is looked for.
locate <- function(ex, conditions, message, written, frame, keep) {
  ex <- for_checkr(ex)
  if (failed(ex)) return(ex)
  for (index in seq_along(ex$lines)) {
    scope <- test_scope(ex$lines[[index]], frame)
    unmet <- Position(function(condition) !isTRUE(quietly(holds(condition, scope))), conditions)
    if (is.na(unmet)) return(result("ok", lines = ex$lines[keep(index)]))
  }
  missed(ex, filled_in(message, written, scope), "No line of your code does what is asked for.")
}

# A condition may also be written as a test. One that only objects gives NULL where it does not.
holds <- function(condition, scope) {
  found <- eval(condition, scope)
  if (head_of(condition) %in% c("insist", "failif")) return(is.null(found))
  if (head_of(condition) %in% c("passif", "okif")) return(!is.null(found))
  is.logical(found) && length(found) > 0L && all(as.vector(found))
}

missed <- function(ex, message, default) {
  result("fail", if (nzchar(message)) message else default, ex$lines)
}

# The `n`th of what `find` gives for the lines, put to any tests.
select <- function(ex, find, n, message, default, tests = list()) {
  frame <- parent.frame(2L)
  ex <- for_checkr(ex)
  if (failed(ex)) return(ex)
  found <- list()
  for (line in ex$lines) if (length(found) < n) found <- c(found, find(line))
  if (length(found) >= n) return(run_tests(tests, test_scope(found[[n]], frame), found[[n]]))
  missed(ex, filled_in(message, NULL, test_scope(line, frame)), default)
}

function_names <- function(...) {
  vapply(as.list(substitute(list(...)))[-1L], function(each) callee_of(as.call(list(each))), "")
}

calls_on <- function(line, names) {
  code <- if ("%>%" %in% names) line$code else unpipe(line$code)
  lapply(nodes_in(list(code = code), names), function(node) line_of_part(line, node$code))
}

not_calling <- function(names) {
  if (shows_nothing()) return(not_right)
  sprintf("Your code does not use `%s` where it should.", paste(names, collapse = "` or `"))
}

line_calling <- function(ex, ..., n = 1L, message = "", just_the_fun = FALSE) {
  names <- function_names(...)
  find <- function(line) {
    calls <- calls_on(line, names)
    if (!length(calls)) list() else if (just_the_fun) calls[1L] else list(line)
  }
  select(ex, find, n, message, not_calling(names))
}

call_to <- function(ex, ..., n = 1L, message = "") {
  given <- tests_in(...)
  is_test <- vapply(given, head_of, "") %in% names(test_functions)
  names <- do.call(function_names, given[!is_test])
  select(ex, function(line) calls_on(line, names), n, message, not_calling(names), given[is_test])
}

# What is no call counts as its own only argument.
arguments_on <- function(line, by_name = FALSE) {
  code <- plain(unpipe(assigned_code(plain(line$code))))
  arguments <- if (is.call(code)) arguments_of(code) else list(code)
  if (by_name) arguments <- matched_arguments(code, parameters_of(code, before = line$before))
  lapply(arguments, function(argument) line_of_part(line, argument))
}

arg_calling <- function(ex, ..., n = 1L, message = "") {
  names <- function_names(...)
  find <- function(line) Filter(function(each) length(calls_on(each, names)), arguments_on(line))
  select(ex, find, n, message, not_calling(names))
}

named_arg <- function(ex, nm, ..., message = "") {
  find <- function(line) {
    arguments <- arguments_on(line, by_name = TRUE)
    arguments[grepl(sprintf("^(%s)$", nm), labels_of(arguments))]
  }
  select(ex, find, 1L, message, sprintf("The argument %s is missing.", nm), tests_in(...))
}

arg_number <- function(ex, n = 1L, ..., message = "") {
  select(ex, arguments_on, n, message, sprintf("There is no argument number %s.", n), tests_in(...))
}

first_arg <- function(ex, ..., message = "") {
  select(ex, arguments_on, 1L, message, "An argument is missing.", tests_in(...))
}

argument_finder <- function(noun, fits) {
  function(ex, ..., n = 1L, message = "") {
    is_wanted <- function(argument) isTRUE(quietly(fits(value_of_line(argument))))
    find <- function(line) Filter(is_wanted, arguments_on(line))
    select(ex, find, n, message, sprintf("An argument that is %s is missing.", noun), tests_in(...))
  }
}

argument_finders <- list(
  formula_arg = argument_finder("a formula", function(x) handle_queries$inherits(x, "formula")),
  data_arg = argument_finder("a data frame", function(x) handle_queries$inherits(x, "data.frame")),
  matrix_arg = argument_finder("a matrix", is.matrix),
  vector_arg = argument_finder("a vector", is.vector),
  character_arg = argument_finder("text", is.character),
  numeric_arg = argument_finder("a number", is.numeric),
  list_arg = argument_finder("a list", handle_queries$is.list),
  function_arg = argument_finder("a function", is.function),
  table_arg = argument_finder("a table", is.table)
)

# Each link as a line in which . is its input. R's parser has turned any |> into nested calls.
links_of <- function(line) {
  code <- assigned_code(plain(line$code))
  pipes <- sum(unlist(gregexpr("|>", as.character(line$place), fixed = TRUE)) > 0L)
  steps <- list()
  while (head_of(code) == "%>%" && length(code) == 3L || pipes > 0L && length(arguments_of(code))) {
    is_native <- head_of(code) != "%>%"
    pipes <- pipes - is_native
    step <- if (is_native) `[[<-`(code, 2L, quote(.)) else piped_into(code[[3L]], quote(.))
    code <- code[[2L]]
    link <- line_of_part(line, step)
    link$prelude <- c(link$prelude, call("<-", quote(.), unpipe(code)))
    steps <- c(list(link), steps)
  }
  if (!length(steps)) return(list(line))
  if (is_assignment(line$code)) {
    steps[[length(steps)]]$code <- call("<-", line$code[[2L]], steps[[length(steps)]]$code)
  }
  c(list(line_of_part(line, code)), steps)
}

line_chaining <- function(ex, n = 1L, message = "") {
  find <- function(line) if (length(links_of(line)) > 1L) list(line)
  select(ex, find, n, message, "Your code has no pipe where it should.")
}

expand_chains <- function(ex) {
  ex <- for_checkr(ex)
  if (failed(ex)) ex else result("ok", lines = do.call(c, lapply(ex$lines, links_of)))
}

check_line <- function(ex, ..., message = "") {
  ex <- for_checkr(ex)
  if (failed(ex)) return(ex)
  line <- ex$lines[[length(ex$lines)]]
  scope <- test_scope(line, parent.frame())
  found <- run_tests(tests_in(...), scope, line)
  if (!found$is_open) return(found)
  missed(found, filled_in(message, substitute(message), scope), found$lacking)
}

misconception <- function(ex, pattern, message = not_right) {
  ex <- for_checkr(ex)
  if (failed(ex) || failed(pattern) || pattern$is_open) return(ex)
  scope <- test_scope(pattern$lines[[1L]], parent.frame())
  missed(pattern, filled_in(message, substitute(message), scope), not_right)
}

no_match <- "Your code does not have the form that is asked for."

# The first line that fits all patterns decides, unless a later one does better. Where the tests
# look for mistakes, it takes a pass to make up for one. NULL if no line fits.
matching <- function(ex, patterns, tests, frame, names_function) {
  best <- NULL
  seeks_mistakes <- mentions(as_code(tests), "failif")
  for (line in ex$lines) {
    readings <- list(list())
    for (pattern in patterns) readings <- line_readings(pattern, line, readings)
    if (!length(readings)) next
    found <- best_result(readings, function(reading) {
      run_tests(tests, test_scope(line, frame, reading, names_function), line)
    })
    if (passed(found)) return(found)
    if (is.null(best) || !seeks_mistakes && rank_of(found) > rank_of(best)) best <- found
  }
  best
}

line_binding <- function(ex, keys, ..., message = "") {
  ex <- for_checkr(ex)
  if (failed(ex)) return(ex)
  frame <- parent.frame()
  found <- matching(ex, patterns_in(substitute(keys), frame), tests_in(...), frame, TRUE)
  scope <- test_scope(ex$lines[[length(ex$lines)]], frame)
  or_else(found, missed(ex, filled_in(message, substitute(message), scope), no_match))
}

# Code that does not fit is no failure. It is all that is wanted if the pattern describes a mistake.
if_matches <- function(ex, keys, ...) {
  ex <- for_checkr(ex)
  if (failed(ex)) return(ex)
  frame <- parent.frame()
  tests <- tests_in(...)
  found <- matching(ex, patterns_in(substitute(keys), frame), tests, frame, FALSE)
  is_mistake <- length(tests) && !can_pass(tests) && head_of(tests[[length(tests)]]) == "failif"
  or_else(found, result("ok", lines = ex$lines, is_open = !is_mistake, lacking = no_match))
}

check_blanks <- function(ex, pat, ...) {
  ex <- for_checkr(ex)
  if (failed(ex)) return(ex)
  frame <- parent.frame()
  templates <- patterns_in(substitute(pat), frame)
  for (line in ex$lines) {
    left <- blanks_in(line$code)
    left <- left[left %in% blanks_in(as_code(templates)) | grepl("^[.]+$", left)]
    sentence <- sprintf("The blank %s is still to be filled in.", left[1L])
    if (length(left)) return(result("fail", sentence, list(line)))
  }
  readings <- list(list())
  for (pattern in lapply(templates, blanks_as_wildcards)) {
    fits <- function(line) length(line_readings(pattern, line, readings)) > 0L
    line <- Find(fits, ex$lines, right = TRUE)
    if (is.null(line)) return(missed(ex, "", "Fill in the blanks, and leave the rest as it was."))
    readings <- line_readings(pattern, line, readings)
  }
  tests <- tests_in(...)
  best_result(readings, function(reading) run_tests(tests, test_scope(line, frame, reading), line))
}
