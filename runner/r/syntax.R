# Looking at R code without running it.

head_of <- function(code) {
  if (is.call(code) && is.name(code[[1L]])) as.character(code[[1L]]) else ""
}

is_assignment <- function(code) any(head_of(code) == c("<-", "=", "<<-"))

is_definition <- function(code) is_assignment(code) && head_of(code[[3L]]) == "function"

mentions <- function(code, names) any(all.names(code) %in% names)

labels_of <- function(parts) or_else(names(parts), character(length(parts)))

# Looking for a method of as.list() takes longer than all else that a walk does at a call.
parts_of <- as.list.default

# The parts of a call that are calls themselves.
calls_in <- function(code) {
  parts <- parts_of(code)
  parts[vapply(parts, is.call, NA)]
}

positions_of_calls <- function(code) seq_along(code)[vapply(parts_of(code), is.call, NA)]

# The positions of the parts that are statements.
blocks_of <- function(code) {
  switch(head_of(code),
    "{" = seq_along(code)[-1L],
    "if" = seq_along(code)[-(1:2)],
    "for" = 4L,
    "while" = ,
    "function" = 3L
  )
}

# The outermost calls to any of these functions.
find_calls <- function(code, heads) {
  if (head_of(code) %in% heads) return(list(code))
  if (!is.call(code) || !mentions(code, heads)) return(list())
  do.call(c, lapply(unname(calls_in(code)), find_calls, heads))
}

# The variable that an assignment changes: `x` for `names(x)[2] <- "b"`.
target_of <- function(code) {
  if (!is_assignment(code)) return(character())
  target <- code[[2L]]
  while (is.call(target) && length(target) > 1L) target <- target[[2L]]
  as.character(target)[1L]
}

# Every variable that the code sets, also as a loop's variable or a function's parameter.
assigned_in <- function(code) {
  if (!is.call(code) || !mentions(code, c("<-", "=", "<<-", "for", "function"))) return(character())
  own <- switch(head_of(code),
    "for" = as.character(code[[2L]]),
    "function" = names(code[[2L]]),
    target_of(code)
  )
  c(own, unlist(lapply(calls_in(code), assigned_in), use.names = FALSE))
}

# The functions that its assignments call: `names<-` and `[<-` for `names(x)[2] <- "b"`.
replacers_in <- function(code) {
  if (!is.call(code) || !mentions(code, c("<-", "=", "<<-"))) return(character())
  own <- if (is_assignment(code) && is.call(code[[2L]])) sprintf("%s<-", called_in(code[[2L]]))
  c(own, unlist(lapply(calls_in(code), replacers_in), use.names = FALSE))
}

# The code without the names after `$` and `@`, which are not variables.
without_fields <- function(code) {
  if (!is.call(code) || !mentions(code, c("$", "@"))) return(code)
  if (head_of(code) %in% c("$", "@")) code[[3L]] <- ""
  for (i in seq_along(code)) if (is.call(code[[i]])) code[[i]] <- without_fields(code[[i]])
  code
}

strings_in <- function(code) {
  if (is.character(code)) return(code)
  if (is.call(code)) unlist(lapply(as.list(code), strings_in), use.names = FALSE)
}

code_text <- function(code) paste(trimws(deparse(code, 500L)), collapse = " ")

first_lines <- function(places) vapply(places, function(place) place[[7L]], 0L)

lines_spanned <- function(places) unlist(lapply(places, function(place) place[[7L]]:place[[8L]]))

parse_with_lines <- function(text) {
  parse(text = text, keep.source = TRUE, srcfile = srcfilecopy("<text>", text))
}
