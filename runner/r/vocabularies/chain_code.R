# The steps that look at how the code is written.

nth <- function(nodes, index) {
  if (!is_count(index)) test_mistake("index must be 1 or more.")
  if (index <= length(nodes)) nodes[[index]]
}

check_control <- function(keyword, noun) {
  function(state, index = 1, not_found_msg = NULL, append = TRUE) {
    expect_state(state, code_kinds)
    find <- function(node) nth(nodes_in(node, keyword, nested = FALSE), index)
    solution <- in_solution(state, find(state$solution))
    student <- find(state$student)
    name <- sprintf("`%s` %s", keyword, noun)
    if (is.null(student)) {
      which <- if (index > 1L) paste(ordinal(index), name) else name
      complain(state, sprintf("there is no %s.", which), not_found_msg, append)
    }
    where <- c(paste("the", ordinal(index), name), state$where)
    zoom(state, keyword, student = student, solution = solution, where = where)
  }
}

zoom_on_part <- function(state, part, find) {
  state$where[[1L]] <- paste(part, "of", state$where[[1L]])
  solution <- in_solution(state, find(state$solution))
  zoom(state, "code", student = find(state$student), solution = solution)
}

part_at <- function(index) function(node) if (index <= length(node$code)) part_of(node, index)

check_cond <- function(state) {
  expect_state(state, c("if", "while", "for"))
  loop_head <- function(node) {
    c(part_of(node, 3L), text = paste(code_text(node$code[[2L]]), "in", code_text(node$code[[3L]])))
  }
  zoom_on_part(state, "the condition", if (state$kind == "for") loop_head else part_at(2L))
}

check_if <- function(state) {
  expect_state(state, "if")
  zoom_on_part(state, "the body", part_at(3L))
}

check_else <- function(state, not_found_msg = NULL, append = TRUE) {
  expect_state(state, "if")
  zoomed <- zoom_on_part(state, "the `else` part", part_at(4L))
  if (is.null(zoomed$student)) complain(state, "there is no `else` part.", not_found_msg, append)
  zoomed
}

check_body <- function(state, not_found_msg = NULL, append = TRUE) {
  expect_state(state, c("for", "while", "definition"))
  if (state$kind != "definition") {
    return(zoom_on_part(state, "the body", part_at(if (state$kind == "for") 4L else 3L)))
  }
  solution <- in_solution(state, body_node(grading$solution, state$name))
  student <- body_node(grading$sources[[1L]], state$name)
  if (is.null(student)) {
    sentence <- sprintf("%1$s must be written out, as %1$s <- function(...) { ... }.", state$name)
    complain(state, sentence, not_found_msg, append)
  }
  where <- sprintf("the body of %s()", state$name)
  zoom(state, "code", student = student, solution = solution, where = where)
}

# The last definition is the one that runs.
definition_node <- function(source, name) {
  index <- max(0L, which(source$defines == name))
  if (index) list(code = source$statements[[index]][[3L]], line = source$places[[index]][[7L]])
}

body_node <- function(source, name) {
  node <- definition_node(source, name)
  if (head_of(node$code) == "function") part_of(node, 3L)
}

# dplyr and ggplot2 have both spellings.
spellings_of <- function(name) {
  c(name, sub("ize(_|$)", "ise\\1", name), sub("ise(_|$)", "ize\\1", name),
    sub("color", "colour", name), sub("colour", "color", name))
}

zoom_on_call <- function(state, name, index, custom, append, shown) {
  find <- function(node) {
    if (name != "%>%") node$code <- unpipe(node$code)
    nth(nodes_in(node, spellings_of(name)), index)
  }
  solution <- in_solution(state, find(state$solution))
  student <- find(state$student)
  if (is.null(student)) complain(state, lacking("use", shown, index), custom, append)
  phrase <- paste(c("the", if (index > 1L) ordinal(index), "call of", shown), collapse = " ")
  zoom(state, "call", student = student, solution = solution, where = c(phrase, state$where))
}

check_function <- function(state, name, index = 1, not_called_msg = NULL, append = TRUE) {
  expect_state(state, code_kinds)
  zoom_on_call(state, sub(".*::", "", name), index, not_called_msg, append, paste0(name, "()"))
}

check_operator <- function(state, name, index = 1, append = TRUE, not_called_msg = NULL) {
  expect_state(state, code_kinds)
  zoom_on_call(state, name, index, not_called_msg, append, sprintf("`%s`", name))
}

# The parameters of the function that each side calls. Many steps may ask about one call.
parameters_in <- function(state) {
  calls <- list(student = state$student$code)
  calls$solution <- state$solution$code
  key <- paste(vapply(calls, code_text, ""), collapse = "\n")
  if (is.null(running$parameters[[key]])) {
    requests <- with_answers(Map(parameters_request, calls, names(calls)))
    running$parameters[[key]] <- Map(parameters_of, calls, request = requests)
  }
  running$parameters[[key]]
}

# Those without a name are also there together as "...", and one by one as "..1" and so on.
arguments_in <- function(call, parameters) {
  arguments <- matched_arguments(call, parameters)
  names(arguments) <- sub("^color$", "colour", labels_of(arguments))
  unnamed <- which(!nzchar(names(arguments)))
  dots <- unname(arguments[unnamed])
  if (length(dots)) {
    arguments[[unnamed[[1L]]]] <- as.call(c(list, dots))
    names(arguments)[[unnamed[[1L]]]] <- "..."
  }
  singly <- structure(dots, names = sprintf("..%d", seq_along(dots)))
  c(arguments[nzchar(names(arguments))], singly)
}

check_arg <- function(state, arg, arg_not_specified_msg = NULL, append = TRUE) {
  expect_state(state, "call")
  parameters <- parameters_in(state)
  expected <- if (!is.null(state$solution)) arguments_in(state$solution$code, parameters$solution)
  given <- arguments_in(state$student$code, parameters$student)
  if (is.numeric(arg)) {
    names <- grep("^[.][.][0-9]", names(or_else(expected, given)), value = TRUE, invert = TRUE)
    arg <- or_else(nth(names, arg), paste("number", arg))
  }
  find <- function(arguments, node) {
    name <- sub("^color$", "colour", arg)
    if (name %in% names(arguments)) list(code = arguments[[name]], line = node$line)
  }
  solution <- in_solution(state, find(expected, state$solution))
  student <- find(given, state$student)
  subject <- paste("the argument", arg)
  if (is.null(student)) {
    complain(state, paste(subject, "is missing."), arg_not_specified_msg, append)
  }
  zoom(state, "argument", student = student, solution = solution, subject = subject)
}

check_library <- function(state, package, not_called_msg = NULL, incorrect_msg = NULL) {
  expect_state(state, code_kinds)
  calls <- nodes_in(state$student, c("library", "require"))
  named <- lapply(calls, function(node) lapply(arguments_of(node$code), code_name))
  if (package %in% unlist(named)) return(invisible(state))
  sentence <- sprintf("your code does not load %1$s. Use library(%1$s).", package)
  complain(state, sentence, if (length(calls)) incorrect_msg else not_called_msg, TRUE)
}

# A comment that holds the right words must not earn the point, unless a comment is asked for.
check_code <- function(state, regex, fixed = FALSE, times = 1, missing_msg = NULL, append = TRUE,
                       drop_comments = !any(asks_for_comment(regex))) {
  expect_state(state, c(code_kinds, "call", "if", "for", "while"))
  texts <- texts_of(state$student, with_comments = !drop_comments)
  found <- if (fixed) hits(cleaned(regex), cleaned(texts), TRUE) else hits(regex, texts, FALSE)
  if (found >= times) return(invisible(state))
  what <- if (fixed && !shows_nothing()) dQuote(regex[[1L]]) else "what this check looks for"
  complain(state, lacking("contain", what, times), missing_msg, append)
}

# As it was typed where that is known, as R would print it, and that without spaces.
texts_of <- function(node, with_comments) {
  code <- node$code
  is_block <- head_of(code) == "{" || is.call(code) && is.primitive(code[[1L]])
  parts <- if (is_block) as.list(code)[-1L] else list(code)
  printed <- or_else(node$text, paste(vapply(parts, code_text, ""), collapse = "\n"))
  typed <- if (is.null(node$source)) {
    unlist(lapply(attr(code, "srcref")[-1L], as.character))
  } else {
    task_text(node$source, with_comments)
  }
  c(trimws(paste(typed, collapse = "\n")), printed, gsub(" ", "", printed, fixed = TRUE))
}

cleaned <- function(text) {
  text <- gsub("\\b(T)RUE\\b|\\b(F)ALSE\\b", "\\1\\2", chartr("'", "\"", text), perl = TRUE)
  gsub("\\s", "", gsub("<-", "=", text, fixed = TRUE), perl = TRUE)
}

# How often the patterns occur in all, in whichever text has the most.
hits <- function(patterns, texts, fixed) {
  counts <- lapply(patterns, function(pattern) {
    if (is.null(quietly(grepl(pattern, "", fixed = fixed)))) {
      test_mistake("its pattern is not a regular expression.")
    }
    vapply(gregexpr(pattern, texts, fixed = fixed), function(starts) sum(starts > 0L), 0L)
  })
  max(Reduce(`+`, counts))
}
