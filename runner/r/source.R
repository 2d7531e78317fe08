# The submission as text. The judge parses it, and never runs it.
#
# Each source has its `name`, its `text`, that text without comments as `code`, and `statements`.
# Its `sections` say how many `lines` in a row belong to which `task`.

read_sources <- function(sources) {
  lapply(sources, function(source) {
    source$statements <- or_else(quietly(parse_with_lines(source$code)), expression())
    source$places <- attr(source$statements, "srcref")
    source$defines <- vapply(source$statements, defined_name, "")
    source$is_trial <- is_trial_call(source)
    source
  })
}

defined_name <- function(code) {
  if (is_assignment(code) && !is.call(code[[2L]])) target_of(code) else ""
}

# A sheet ends each task with a call for the student to try it by.
is_trial_call <- function(source) {
  tasks <- vapply(grading$tests$tasks, `[[`, "", "name")
  vapply(source$statements, head_of, "") %in% intersect(tasks, source$defines)
}

# Students open each task with rm(list = ls()), which would cost them the tasks above it.
clears_other_tasks <- function(source) {
  if (length(grading$tests$tasks) < 2L || !mentions(source$statements, "ls")) return(FALSE)
  texts <- vapply(source$statements, code_text, "")
  grepl("^(rm|remove)\\(list = ls\\((all[.a-z]* = T(RUE)?)?\\)\\)$", texts)
}

statements_to_run <- function(source) {
  is_skipped <- source$is_trial | clears_other_tasks(source)
  unname(Map(list, seq_along(source$places), first_lines(source$places))[!is_skipped])
}

submitted_code <- function() {
  as_code(do.call(c, lapply(grading$sources, function(source) as.list(source$statements))))
}

lines_of <- function(text) strsplit(text, "\n", fixed = TRUE)[[1L]]

# As in R-Checker, a file is searched line by line, and a function's body as one line.
searched_lines <- function(fname, file, with_comments) {
  sources <- grading$sources
  if (is.character(file)) {
    sources <- Filter(function(source) source$name == file, sources)
    if (!length(sources)) return(readLines(file))
  }
  if (is.null(fname)) return(unlist(lapply(sources, file_lines, with_comments)))
  source <- Find(function(source) fname %in% source$defines, sources)
  definition <- if (!is.null(source)) last_definition(source, fname)
  live <- live_function(fname)
  if (!is.null(live) && !is_defined_by(live, definition$value)) {
    definition <- find_definition(live, sources)
    if (is.null(definition)) return(paste(live$body, collapse = ""))
  }
  if (is.null(definition)) fail(problem_text(list(problem = "missing"), name = fname))
  body_text(definition, with_comments)
}

file_lines <- function(source, with_comments) {
  if (with_comments) return(lines_of(source$text))
  lines <- lines_of(source$code)
  trials <- lines_spanned(source$places[source$is_trial])
  lines[setdiff(trials, lines_spanned(source$places[!source$is_trial]))] <- ""
  lines
}

# The function that runs under this name, which need not be the one that the top level defines.
live_function <- function(name) {
  if (!name %in% names(running$live)) {
    reply <- quietly(exchange(list(action = "body", name = name), name, "student"))
    running$live[name] <- list(if (is.character(reply[["body"]])) reply)
  }
  running$live[[name]]
}

# The value may also be one of R's own functions, or what one made, as `Vectorize(f)` is.
is_defined_by <- function(live, value) {
  if (head_of(value) != "function") return(!is.null(value) && !isTRUE(live[["is_own"]]))
  identical(deparse(value[[3L]], control = NULL), live[["body"]])
}

find_definition <- function(live, sources) {
  functions_in <- function(code) {
    outer <- find_calls(code, "function")
    c(outer, do.call(c, lapply(outer, function(value) functions_in(value[[3L]]))))
  }
  for (source in sources) {
    for (value in rev(functions_in(as_code(as.list(source$statements))))) {
      if (is_defined_by(live, value)) {
        return(list(source = source, value = value, place = value[[4L]]))
      }
    }
  }
}

# Where the last one at top level only names another function, so does this.
last_definition <- function(source, name) {
  seen <- integer()
  repeat {
    index <- max(which(source$defines == name))
    value <- source$statements[[index]][[3L]]
    if (!is.name(value) || index %in% seen || !as.character(value) %in% source$defines) break
    seen <- c(seen, index)
    name <- as.character(value)
  }
  list(source = source, value = value, place = source$places[[index]])
}

body_text <- function(definition, with_comments) {
  place <- definition$place
  value <- definition$value
  if (with_comments) {
    return(paste(lines_of(definition$source$text)[place[[7L]]:place[[8L]]], collapse = ""))
  }
  text <- paste(as.character(place), collapse = "")
  if (head_of(value) != "function") return(sub("^.*?(<-|=)", "", text, perl = TRUE))
  signature <- sprintf(r"-(^[^(]*(\((?:[^()"']++|%s|(?1))*+\))\s*)-", quoted)
  body <- sub(signature, "", text, perl = TRUE)
  if (head_of(value[[3L]]) == "{") substr(body, 2L, nchar(body) - 1L) else body
}
