# The state that a chain passes along, and the steps that combine chains.
#
# A state has a `kind`, a node of the `student` and one of the `solution`, which is NULL where
# there is none to compare with. `where` has the phrases that lead to it, innermost first.

code_kinds <- c("root", "code", "argument")
ordinals <- c("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")

ex <- function() {
  if (running$counting) fail("There is no submission.")
  if (is.null(running$root)) {
    solution <- if (grading$tests$has_solution) grading$solution
    state <- list(kind = "root", student = root_node(grading$sources[[1L]]), overrides = list())
    running$root <- structure(c(state, solution = list(root_node(solution))), class = "chain_state")
  }
  running$root
}

root_node <- function(source) {
  if (is.null(source)) return(NULL)
  own <- task_statements(source)
  code <- as_code(as.list(source$statements)[own])
  attr(code, "srcref") <- c(list(NULL), source$places[own])
  list(code = code, source = source)
}

zoom <- function(state, kind, ...) {
  changes <- list(kind = kind, ...)
  state[names(changes)] <- changes
  state
}

expect_state <- function(state, kinds = state$kind) {
  step <- head_of(sys.call(-1L))
  if (!inherits(state, "chain_state")) test_mistake(paste(step, "needs ex() or a . before it."))
  if (!state$kind %in% kinds) test_mistake(paste(step, "cannot follow the step before it."))
}

ordinal <- function(index) if (index <= length(ordinals)) ordinals[[index]] else paste0(index, "th")

lacking <- function(verb, what, times) {
  often <- if (times <= 1L) "" else if (times == 2L) " twice" else sprintf(" %s times", times)
  sprintf("your code does not %s %s%s.", verb, what, often)
}

is_count <- function(x) is.numeric(x) && length(x) == 1L && isTRUE(x >= 1 && x == round(x))

# Ends the chain. The teacher's `custom` message takes the place of the sentence.
complain <- function(state, sentence, custom, append, error = NULL) {
  text <- paste(or_else(custom, sentence), collapse = " ")
  if (length(state$where) && isTRUE(append)) {
    joint <- if (is.null(custom)) ", " else ": "
    text <- paste0("In ", paste(state$where, collapse = " in "), joint, text)
  } else if (is.null(custom)) {
    text <- sub("^(?=(?:the|there|your) )(.)", "\\U\\1", text, perl = TRUE)
  }
  line <- state$student$line
  if (is.null(error)) fail(at_line(text, line), "failed", line = line)
  line <- or_else(attr(error, "raised")$line, line)
  fail(at_line(text, line), line = line, error = conditionMessage(error))
}

# What the solution lacks is a mistake of the chain, unless that is one of several ways.
in_solution <- function(state, found) {
  if (is.null(state$solution)) return(NULL)
  if (is.null(found) && !isTRUE(running$is_one_way)) {
    test_mistake("it looks for something that the solution does not have.")
  }
  found
}

with_dot_as <- function(state, chain, frame) outcome_of(eval(chain, list(. = state), frame))

# The failure of a chain, or NULL.
failure_of <- function(...) {
  tryCatch(if (is.null(with_dot_as(...))) NULL, runner_failure = unclass)
}

# Older tests give no state, and start each chain from ex().
branches <- function(call, frame) {
  chains <- as.list(call)[-1L]
  if (length(chains) < 2L) test_mistake(sprintf("%s needs two chains.", head_of(call)))
  is_state <- is.name(chains[[1L]]) || identical(chains[[1L]], quote(ex())) ||
    !mentions(chains[[2L]], "ex")
  state <- if (is_state) eval(chains[[1L]], frame) else ex()
  if (!inherits(state, "chain_state")) test_mistake(sprintf("%s lacks its ex().", head_of(call)))
  list(state = state, chains = if (is_state) chains[-1L] else chains)
}

check_or <- function(...) {
  frame <- parent.frame()
  given <- branches(sys.call(), frame)
  before <- running$is_one_way
  running$is_one_way <- TRUE
  on.exit(running$is_one_way <- before)
  first <- NULL
  for (chain in given$chains) {
    failure <- failure_of(given$state, chain, frame)
    if (is.null(failure)) return(invisible(given$state))
    first <- or_else(first, failure)
  }
  do.call(fail, first)
}

check_correct <- function(...) {
  frame <- parent.frame()
  given <- branches(sys.call(), frame)
  if (length(given$chains) != 2L) test_mistake("check_correct needs two chains.")
  failure <- failure_of(given$state, given$chains[[1L]], frame)
  if (is.null(failure)) return(invisible(given$state))
  with_dot_as(given$state, given$chains[[2L]], frame)
  do.call(fail, failure)
}

success_msg <- function(msg, praise = FALSE) {
  if (running$counting) return()
  if (inherits(msg, "chain_state")) test_mistake("success_msg cannot be a step of a chain.")
  send(kind = "praise", text = paste(msg, collapse = " "))
}

override_solution <- function(state, code = NULL, ...) {
  expect_state(state)
  if (!is.null(code)) state$solution <- list(code = teachers_code(code))
  state$solution$run <- NULL
  values <- list(...)
  state$overrides[names(values)] <- values
  state
}

teachers_code <- function(text) {
  code <- quietly(as.list(str2expression(text)))
  if (is.null(code)) test_mistake("R cannot read the code in one of its strings.")
  if (length(code) == 1L) code[[1L]] else as_code(code)
}
