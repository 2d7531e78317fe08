# Sentences about calls and values, for a first-term student.

longest_value <- 100L
longest_input <- 60L

shorten <- function(text, length) {
  text <- iconv(enc2utf8(paste(text, collapse = " ")), "UTF-8", "UTF-8", sub = "byte")
  if (nchar(text) > length) paste0(substr(text, 1L, length - 3L), "...") else text
}

counted <- function(n, noun) sprintf("%.0f %s%s", n, noun, if (n == 1L) "" else "s")

shows_nothing <- function() grading$settings$show_values == "none"

kind_of <- function(x) {
  if (is.null(x)) return("NULL")
  if (is.function(x)) return("a function")
  if (is_handle(x)) return(sprintf("an object of class %s", shorten(handle_of(x)$class[1L], 40L)))
  if (is.data.frame(x)) return("a data frame")
  if (is.factor(x)) return("a factor")
  if (is.object(x) || !is_data(x)) return(paste("an object of class", shorten(class(x)[1L], 40L)))
  if (is.list(x)) return("a list")
  shape <- if (is.matrix(x)) "matrix" else if (is.array(x)) "array" else "vector"
  sprintf("a %s %s", mode(x), shape)
}

size_of <- function(x) {
  if (length(dim(x)) != 2L) return(counted(length(x), "element"))
  paste(counted(nrow(x), "row"), "and", counted(ncol(x), "column"))
}

# As it would be typed, if that is short enough to be of use.
value_text <- function(x, length = longest_value, exact = FALSE) {
  if (is.language(x)) return(shorten(code_text(x), length))
  if (is_handle(x) || !is_data(x)) return(kind_of(x))
  if (length(dim(x)) > 1L) return(paste(kind_of(x), "with", size_of(x)))
  if (is.array(x)) x <- c(x) # A table of one variable reads best as a named vector.
  if (inherits(x, c("factor", "Date", "POSIXt"))) {
    labels <- value_text(as.character(x[seq_len(min(length(x), length))]), length)
    return(sprintf("%s(%s)", if (is.factor(x)) "factor" else paste0("as.", class(x)[1L]), labels))
  }
  if (is.list(x)) x <- replace_parts(x, is_handle, function(handle) quote(...))
  control <- c("niceNames", "showAttributes", if (exact) c("keepInteger", "digits17"))
  shorten(trimws(deparse(x, 500L, control = control, nlines = 2L)), length)
}

call_text <- function(name, arguments, spelled) {
  if (shows_nothing() && length(arguments)) return(paste0(name, "(...)"))
  texts <- vapply(seq_along(arguments), function(i) {
    is_named <- is.function(arguments[[i]]) && length(spelled) >= i
    if (is_named) shorten(code_text(spelled[[i]]), longest_input) else input_text(arguments[[i]])
  }, "")
  labels <- labels_of(arguments)
  sprintf("%s(%s)", name, toString(paste0(labels, ifelse(nzchar(labels), " = ", ""), texts)))
}

input_text <- function(x) or_else(quietly(value_text(x, longest_input)), "...")

# The request that a sentence should name: the last call with input, or else the first call.
main_call <- function(origin) {
  calls <- running$calls[sort(origin$calls)]
  with_input <- Filter(function(call) call$has_input, calls)
  c(rev(with_input), Filter(function(call) call$is_call, calls), calls, list(NULL))[[1L]]
}

# What rests on no request, such as a look at a file, is most likely about the last one.
likely_call <- function(origin) {
  main_call(if (length(origin$calls)) origin else list(calls = length(running$calls)))
}

# "f(2) returned", "x is" or "After f(2), length(res) is".
opening <- function(operand) {
  call <- main_call(operand)
  if (isTRUE(operand$direct)) return(paste(call$subject, if (call$is_call) "returned" else "is"))
  reveals <- length(strings_in(operand$code)) > 1L || mentions(operand$code, c("==", "c", "%in%"))
  code <- if (reveals) "the value checked" else shorten(code_text(operand$code), longest_input)
  if (isTRUE(call$is_call)) sprintf("After %s, %s is", call$subject, code) else paste(code, "is")
}

# Where a check has no input, the expected value is the whole answer.
shows_expected <- function(operand) {
  setting <- grading$settings$show_values
  setting == "all" || setting == "auto" && isTRUE(main_call(operand)$has_input)
}

mismatch_text <- function(got, expected) {
  shown <- shows_expected(got)
  how <- quietly(how_it_differs(got$value, expected$value, shown))
  if (shows_nothing()) return(paste0(opening(got), " something else than expected.", how))
  exact <- value_text(got$value) == value_text(expected$value)
  texts <- lapply(list(got$value, expected$value), value_text, exact = exact)
  is_plain <- shown && texts[[1L]] != texts[[2L]]
  is_obvious <- is_plain && is.atomic(got$value) && !is.array(got$value) &&
    max(nchar(texts)) < 40L
  ending <- if (is_plain) paste(", expected", texts[[2L]]) else ", which is not what was expected."
  paste0(opening(got), " ", texts[[1L]], ending, if (!is_obvious) how, null_advice(got))
}

null_advice <- function(got) {
  if (is.null(got$value) && isTRUE(got$direct) && main_call(got)$is_call) {
    "\nA function returns the value of its last line. Is that line missing?"
  }
}

# The first difference, as a sentence on a line of its own. `path` leads to the part compared.
how_it_differs <- function(got, expected, shown, path = "") {
  it <- if (nzchar(path)) paste("Its part", path) else "It"
  says <- function(...) paste0("\n", it, " ", ..., ".")
  shape <- shape_difference(got, expected, shown)
  if (!is.null(shape)) return(says(shape))
  position <- first_difference(got, expected)
  if (is.na(position)) return(says("has the right values, but not the right type or attributes"))
  if (is.list(got)) {
    name <- c(names(got)[position], "")[[1L]]
    part <- if (nzchar(name)) paste0("$", name) else sprintf("[[%d]]", position)
    return(how_it_differs(got[[position]], expected[[position]], shown, paste0(path, part)))
  }
  values <- if (shown) contrast(got[[position]], expected[[position]])
  if (length(got) > 1L) return(says("first differs at position ", position, values))
  if (shown || nzchar(path)) says("differs", values)
}

shape_difference <- function(got, expected, shown) {
  if (kind_of(got) != kind_of(expected)) {
    sprintf("should be %s, not %s", kind_of(expected), kind_of(got))
  } else if (is_handle(got) || !is_data(expected)) {
    "is of the right kind, but its content differs"
  } else if (size_of(got) != size_of(expected)) {
    wanted <- if (shown) paste("expected", size_of(expected)) else "which is not the right size"
    sprintf("has %s, %s", size_of(got), wanted)
  } else if (!identical(names(got), names(expected))) {
    if (shown) paste("should have the names", value_text(names(expected))) else "has other names"
  }
}

first_difference <- function(got, expected) {
  if (is.list(got)) {
    differs <- function(i) !isTRUE(differences(got[[i]], expected[[i]]))
    return(Position(differs, seq_along(got)))
  }
  got <- as.vector(got)
  expected <- as.vector(expected)
  differs <- got != expected
  if (is.numeric(got)) differs <- differs & !abs(got - expected) < default_tolerance * abs(expected)
  which(differs | is.na(got) != is.na(expected))[1L]
}

# Long texts are cut around their first difference.
contrast <- function(got, expected) {
  if (is.character(got) && !anyNA(c(got, expected))) {
    codes <- lapply(enc2utf8(c(got, expected)), utf8ToInt)
    common <- seq_len(min(lengths(codes)))
    start <- c(which(codes[[1L]][common] != codes[[2L]][common]), length(common))[[1L]] - 20L
    if (start > 1L) got <- paste0("...", substring(got, start))
    if (start > 1L) expected <- paste0("...", substring(expected, start))
  }
  sprintf(": %s, expected %s", input_text(got), input_text(expected))
}

# The condition itself is not shown: it often holds the answer.
unmet_text <- function(condition, frame) {
  results <- Filter(function(origin) isTRUE(origin$direct), running$origins)
  name <- c(intersect(all.vars(condition$code), names(results)), NA)[[1L]]
  if (!is.na(name) && !shows_nothing()) {
    got <- c(list(value = quietly(get(name, frame))), results[[name]])
    value <- value_text(got$value)
    return(paste0(opening(got), " ", value, ", which does not pass this check.", null_advice(got)))
  }
  call <- likely_call(condition)
  if (is.null(call)) "" else sprintf("%s does not pass this check.", call$subject)
}

no_error_text <- function(got) {
  value <- if (shows_nothing()) "a value" else value_text(got$value)
  sprintf("%s %s, but should have stopped with an error.", opening(got), value)
}

# R's own message is not shown: it may quote the test.
unusable_text <- function(origin) {
  subject <- or_else(likely_call(origin)$subject, "Your code")
  sprintf("%s gave something that this check cannot use. Is it the right kind of result?", subject)
}

no_file_text <- paste(
  "This check reads a file that is not there.",
  "If your code is not meant to write one, please tell your teacher."
)

source_text <- function(fname, wanted, negate) {
  place <- if (is.null(fname)) "Your code" else paste("The body of", fname)
  what <- if (is.null(wanted) || shows_nothing()) "what this check looks for" else dQuote(wanted)
  if (negate) return(sprintf("%s must not contain %s.", place, what))
  sprintf("%s does not contain %s. Comments, and code in quotes, do not count.", place, what)
}
