# Results, and the tests that a teacher puts to what a pattern has bound.
#
# A result has an `action` (pass, ok or fail), a `message`, and the `lines` for the next step.
# It `is_open` if it could have passed but nothing decided so: as a check, that earns nothing.

result <- function(action, message = "", lines = list(), is_open = FALSE, lacking = NULL) {
  line <- if (length(lines) == 1L) lines[[1L]]$line
  fields <- list(
    action = action, message = message, lines = lines, line = line, is_open = is_open,
    lacking = lacking
  )
  structure(fields, class = "checkr_result")
}

is_result <- function(x) inherits(x, "checkr_result")
passed <- function(t) t$action == "pass"
failed <- function(t) t$action == "fail"

# The student's code reaches a test only in this wrapping, so that nothing can evaluate it here.
# With `names_function` it also equals the function that it names.
wrapped <- function(code, line, names_function = FALSE) {
  if (!is.language(code)) return(code)
  held <- list2env(list(code = code, line = line, names_function = names_function))
  structure(held, class = "runner_expression")
}

is_wrapped <- function(x) inherits(x, "runner_expression")

unwrapped <- function(x) if (is_wrapped(x)) x$code else x

# In a test, a name such as `mean` or `plot` gives the judge's stand-in for that function.
standing_for <- function(x) {
  if (!is.function(x) || is_handle(x)) return(x)
  used <- intersect(grading$tests$names, c(accessors, names(stand_ins), names(handle_queries)))
  name <- names(Filter(function(each) identical(each, x), mget(used, running$vocabulary)))
  if (length(name)) get0(name[[1L]], globalenv(), "function", ifnotfound = x) else x
}

same_as <- function(e1, e2) {
  e1 <- standing_for(e1)
  e2 <- standing_for(e2)
  if (is_wrapped(e2) && !is_wrapped(e1)) return(same_as(e2, e1))
  if (is_wrapped(e1)) return(is_spelled(e1, unwrapped(e2)))
  is_code <- function(x) is.language(x) && !is.object(x)
  if (is_code(e1) && !is_handle(e2) || is_code(e2) && !is_handle(e1)) return(same_code(e1, e2))
  same_value(e2, e1, check.attributes = FALSE)
}

is_spelled <- function(expression, other) {
  code <- expression$code
  if (is.function(other)) {
    named <- if (expression$names_function) function_named(code)
    return(identical(named, other))
  }
  if (is.character(other)) return(identical(other, code_text(code)))
  same_code(code, if (is.call(other)) as.call(as.list(other)) else other)
}

function_named <- function(code) {
  name <- callee_of(as.call(list(code)))
  if (nzchar(name) && is_known(name)) get0(name, globalenv(), "function")
}

not_same_as <- function(e1, e2) !same_as(e1, e2)

value_in <- function(line, code) {
  whole <- if (length(line$prelude)) as_code(c(line$prelude, list(code))) else code
  subject <- shorten(code_text(code), longest_input)
  ask(seeded(whole, before = line$before), subject)
}

value_of_line <- function(line) {
  if (!isTRUE(line$is_whole)) return(value_in(line, assigned_code(line$code)))
  subject <- sprintf("Line %d of your file", line$line)
  error <- grading$transcript[[as.character(line$before)]]$error
  if (any(nzchar(error))) {
    fail(paste(subject, "stopped with an error:", error), line = line$line, error = error)
  }
  ask(list(action = "result", index = line$before), subject)
}

# The pronouns of a line and the bindings of a reading. A value is asked for when it is read.
test_scope <- function(line, frame, reading = list(), names_function = FALSE) {
  statement <- plain(line$code)
  code <- assigned_code(statement)
  called <- unpipe(code)
  scope <- list2env(parent = frame, list(
    EX = wrapped(code, line),
    F = if (is.call(called)) wrapped(called[[1L]], line, names_function = TRUE),
    Z = c(target_of(statement), "")[[1L]],
    expression_string = shorten(code_text(line$code), longest_value),
    `==` = same_as,
    `!=` = not_same_as,
    .bound = reading
  ))
  delayedAssign("V", value_of_line(line), assign.env = scope)
  Map(names(reading), reading, f = function(name, binding) {
    if (!binding$is_value) return(assign(name, wrapped(binding$code, line, names_function), scope))
    is_line <- identical(binding$code, called)
    delayedAssign(name, if (is_line) scope$V else value_in(line, binding$code), assign.env = scope)
  })
  scope
}

find_moustaches <- function(texts) gregexpr("(?s)\\{\\{(?!\\{).+?\\}\\}", texts, perl = TRUE)

moustaches_in <- function(texts) unlist(regmatches(texts, find_moustaches(texts)))

templates_in <- function(code) {
  strings <- unique(strings_in(code))
  list(strings = strings, moustaches = moustaches_in(strings))
}

# A message may have been pasted together from the student's text, so only those {{ }} are filled
# in that the teacher wrote into it: `written` is its code. What they give is not looked at again.
filled_in <- function(message, written, scope) {
  message <- paste(message, collapse = " ")
  if (!grepl("{{", message, fixed = TRUE)) return(message)
  if (is.null(grading$templates)) grading$templates <- templates_in(grading$tests$code)
  strings <- grading$templates$strings
  bound <- intersect(sprintf("{{%s}}", names(scope)), grading$templates$moustaches)
  trusted <- c(moustaches_in(c(strings_in(written), intersect(message, strings))), bound)
  places <- find_moustaches(message)
  regmatches(message, places) <- lapply(regmatches(message, places), vapply, function(moustache) {
    if (!moustache %in% trusted) return(moustache)
    or_else(quietly(shown(str2lang(substr(moustache, 3L, nchar(moustache) - 2L)), scope)), "...")
  }, "")
  message
}

shown <- function(code, scope) {
  value <- eval(code, scope)
  if (is.function(value)) value <- or_else(scope$.bound[[code_name(code)]]$code, value)
  value <- or_else(formula_code(value), unwrapped(value))
  if (is.name(value)) return(shorten(code_name(value), longest_value))
  if (!is.atomic(value) || length(value) != 1L) return(value_text(value))
  shorten(format(if (is.numeric(value)) as.vector(value) else as.character(value)), longest_value)
}

# `action` is what follows if the test gives `trigger`. One that gives no answer lets nothing pass.
test_function <- function(action, trigger, default) {
  function(test, message = default) {
    answer <- if (is.logical(test) && length(test) == 1L) as.vector(test) else NA
    if (is.na(answer) && action == "fail" && trigger) stop("the test gave neither TRUE nor FALSE")
    if (isTRUE(answer) != trigger) return(NULL)
    result(action, filled_in(message, substitute(message), parent.frame()))
  }
}

not_right <- "This is not right yet."

test_functions <- list(
  passif = test_function("pass", TRUE, ""),
  okif = test_function("accept", TRUE, ""),
  noteif = test_function("note", TRUE, ""),
  failif = test_function("fail", TRUE, not_right),
  insist = test_function("fail", FALSE, not_right)
)

# The code of the tests. A text after one is taken for its message.
tests_in <- function(...) {
  tests <- as.list(substitute(list(...)))[-1L]
  is_text <- vapply(tests, is.character, NA) & seq_along(tests) > 1L
  for (i in which(is_text)) tests[[i - 1L]]$message <- tests[[i]]
  tests[!is_text]
}

can_pass <- function(tests) mentions(as_code(tests), c("passif", "okif"))

run_tests <- function(tests, scope, line) {
  notes <- character()
  said <- function(...) paste(Filter(nzchar, c(notes, ...)), collapse = "\n")
  for (test in tests) {
    found <- eval(test, scope)
    if (is.null(found) || isTRUE(found)) next
    if (!is_result(found)) found <- result("fail", not_right)
    if (found$action %in% c("pass", "fail", "accept")) {
      return(result(sub("accept", "ok", found$action), said(found$message), list(line)))
    }
    notes <- c(notes, found$message)
  }
  lacking <- if (nzchar(said())) said() else not_right
  result("ok", said(), list(line), is_open = can_pass(tests), lacking = lacking)
}

rank_of <- function(found) if (passed(found)) 3L else if (failed(found)) 0L else 2L - found$is_open

# The best reading counts. Of those that fail, the first tells why.
best_result <- function(candidates, run) {
  best <- NULL
  for (candidate in candidates) {
    found <- tryCatch(run(candidate), error = function(error) {
      if (length(candidates) == 1L) stop(error)
      result("fail", not_right)
    })
    if (is.null(best) || rank_of(found) > rank_of(best)) best <- found
    if (passed(best)) break
  }
  best
}
