# Searching code for a source check's pattern.
#
# A pattern that looks like code is looked for in code: a string that holds it does not count, and
# spaces around its brackets do not matter. Any other pattern may be meant for a string.

quoted <- r"-("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')-"

call_shape <- "^[(|[:alnum:]._:]*[[:alnum:]][)]?(\\(| ?=| ?<-)|^(for|while|if) \\("
sign_shape <- "^(for|while|repeat|if|else|[-+*/^<>=&|$[]+|%[^%]*%) ?$"

# A # asks for none in a colour, or where it says what must not match.
asks_for_comment <- function(pattern) {
  grepl("#", gsub("\\[\\^[^]]*\\]|#[[:xdigit:]]{6}", "", pattern), fixed = TRUE)
}

has_pattern <- function(lines, pattern, fixed, perl, negate) {
  shape <- if (fixed) pattern else gsub(r"(\\[bs<>][*+?]?|[][\\^]| [*+?])", "", pattern)
  is_call <- grepl(call_shape, shape, perl = TRUE)
  is_code <- (is_call || grepl(sign_shape, shape, perl = TRUE)) && !asks_for_comment(pattern)
  runs_strings <- negate && any(grepl("(parse|str2lang|str2expression) *\\(", lines, perl = TRUE))
  is_in <- function(lines, pattern) {
    if (!any(grepl(pattern, lines, fixed = fixed, perl = perl))) return(FALSE)
    if (!is_code || runs_strings || grepl("[\"']", pattern, perl = TRUE)) return(TRUE)
    any_outside_strings(gregexpr(pattern, lines, fixed = fixed, perl = perl), lines)
  }
  if (is_in(lines, pattern)) return(TRUE)
  is_call && is_in(squeezed(lines), if (fixed) squeezed(pattern) else pattern)
}

squeezed <- function(text) gsub("[ \t]*([(),=])[ \t]*", "\\1", text, perl = TRUE)

# Names in backticks are code, and so is the operator in `Reduce("+", x)`.
strings_pattern <- paste0(
  r"-((?s)(?:`[^`]*`|(["'])(?:[-+*/^<>=&|$[]{1,2}|%[^%"']*%|for|while|repeat)\1)(*SKIP)(*FAIL))-",
  r"-(|(?<![\w.])[rR](["'])(-*)[([{].*?[]})]\3\2|)-", quoted
)

# `starts` has the positions of the matches in each line.
any_outside_strings <- function(starts, lines) {
  offsets <- cumsum(nchar(lines) + 1L) - nchar(lines) - 1L
  positions <- unlist(Map(function(at, offset) at[at > 0L] + offset, starts, offsets))
  strings <- gregexpr(strings_pattern, paste(lines, collapse = "\n"), perl = TRUE)[[1L]]
  edges <- if (strings[[1L]] > 0L) rbind(strings + 1L, strings + attr(strings, "match.length"))
  any(findInterval(positions, as.integer(edges)) %% 2L == 0L)
}
