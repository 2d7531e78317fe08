# Walking code without running it. A node is a piece of `code` with its `line`.

commutative <- c("+", "*", "&", "|", "&&", "||", "==", "!=")
associative <- setdiff(commutative, c("==", "!="))
most_names <- 20000L

code_name <- function(code) if (is.name(code) || is.character(code)) as.character(code)[1L] else ""

# The name of the function that is called, without its package.
callee_of <- function(code) {
  if (!is.call(code)) return("")
  callee <- code[[1L]]
  code_name(if (head_of(callee) %in% c("::", ":::")) callee[[length(callee)]] else callee)
}

map_calls <- function(code, change, ...) {
  for (i in positions_of_calls(code)) code[i] <- list(change(code[[i]], ...))
  code
}

# An argument that was left empty, as in x[, 1].
is_gap <- function(code) is.name(code) && !nzchar(code)

arguments_of <- function(code) {
  arguments <- if (is.call(code)) parts_of(code)[-1L] else list()
  arguments[!vapply(arguments, is_gap, NA)]
}

part_of <- function(node, index) {
  places <- if (head_of(node$code) == "{") attr(node$code, "srcref")
  line <- if (index <= length(places)) places[[index]][[7L]] else node$line
  list(code = node$code[[index]], line = line)
}

# The calls to these functions. One in the first argument of another comes before it, so that the
# order is the same whether they are piped or nested.
nodes_in <- function(node, names, nested = TRUE) {
  if (!is.call(node$code)) return(list())
  own <- if (callee_of(node$code) %in% names) list(node)
  if (length(own) && !nested) return(own)
  inner <- positions_of_calls(node$code)
  inner <- inner[vapply(parts_of(node$code)[inner], mentions, NA, names)]
  found <- lapply(inner, function(index) nodes_in(part_of(node, index), names, nested))
  do.call(c, c(found[inner <= 2L], list(own), found[inner > 2L]))
}

# Every call in the code, the outer ones first.
all_calls <- function(code) {
  found <- level <- calls_in(list(code))
  while (length(level)) {
    level <- calls_in(unlist(lapply(level, parts_of), recursive = FALSE, use.names = FALSE))
    found <- c(found, level)
  }
  found
}

is_dot <- function(code) is.name(code) && identical(code, quote(.))

# The call that `input %>% step` stands for, with any . still in place.
piped_into <- function(step, input) {
  if (!is.call(step) || head_of(step) %in% c("(", "::", "function")) step <- as.call(list(step))
  parts <- parts_of(step)
  if (any(vapply(parts[-1L], is_dot, NA))) step else as.call(c(parts[1L], list(input), parts[-1L]))
}

unpipe <- function(code) {
  if (!is.call(code) || !mentions(code, "%>%")) return(code)
  if (head_of(code) != "%>%" || length(code) != 3L) return(map_calls(code, unpipe))
  step <- if (head_of(code[[3L]]) == "{") code[[3L]] else piped_into(code[[3L]], quote(.))
  code <- with_dot(unpipe(step), unpipe(code[[2L]]))
  if (length(all.names(code, max.names = most_names)) == most_names) fail("A pipe is too long.")
  code
}

# In a formula, the dot means something else.
with_dot <- function(code, input) {
  if (head_of(code) == "~") return(code)
  dots <- vapply(as.list(code), is_dot, NA)
  code <- map_calls(code, with_dot, input)
  code[dots] <- list(input)
  code
}

# The same code without redundant brackets, and with one way to assign.
plain <- function(code) {
  while (head_of(code) %in% c("(", "{") && length(code) == 2L) code <- code[[2L]]
  if (!is.call(code)) return(code)
  if (head_of(code) == "=") code[[1L]] <- quote(`<-`)
  if (head_of(code) == "function" && length(code) == 4L) code[4L] <- list(NULL)
  code <- map_calls(code, plain)
  if (head_of(code) == "-" && length(code) == 2L && is.numeric(code[[2L]])) -code[[2L]] else code
}

# All that a run of one commutative operator combines: a, b and c for a + b + c.
operands_of <- function(code, operator = head_of(code)) {
  if (head_of(code) != operator || length(code) != 3L) return(list(code))
  operands <- unname(as.list(code)[-1L])
  if (operator %in% associative) do.call(c, lapply(operands, operands_of, operator)) else operands
}

is_commutative <- function(code) head_of(code) %in% commutative && length(code) == 3L

# A text that is the same for code that differs only in its spelling.
spelling <- function(code) {
  if (is.numeric(code) && length(code) == 1L) return(as.character(code))
  name <- if (is.name(code)) as.character(code)
  if (length(name)) return(switch(name, T = "TRUE", F = "FALSE", sprintf("`%s`", name)))
  if (!is.call(code)) return(code_text(code))
  if (is_commutative(code)) {
    parts <- vapply(operands_of(code), spelling, "")
    parts <- parts[order(parts, method = "radix")]
  } else {
    arguments <- as.list(code)[-1L]
    labels <- labels_of(arguments)
    parts <- paste(labels, vapply(arguments, spelling, ""))[order(labels, method = "radix")]
  }
  callee <- callee_of(code)
  sprintf("%s(%s)", if (nzchar(callee)) callee else spelling(code[[1L]]), toString(parts))
}

same_code <- function(a, b) spelling(plain(unpipe(a))) == spelling(plain(unpipe(b)))

# A formula is compared as code, so that the order of its terms does not matter. A matrix's shape
# is only an attribute to R, but always counts.
same_value <- function(expected, got, ...) {
  if (is.array(expected) && is.array(got) && !has_same_extents(expected, got)) return(FALSE)
  formulas <- lapply(list(expected, got), formula_code)
  if (!any(vapply(formulas, is.null, NA))) return(same_code(formulas[[1L]], formulas[[2L]]))
  isTRUE(tryCatch(differences(expected, got, ...), error = function(error) FALSE))
}

has_same_extents <- function(a, b) identical(as.vector(attr(a, "dim")), as.vector(attr(b, "dim")))

formula_code <- function(x) {
  if (!is_handle(x)) return(if (inherits(x, "formula")) as.call(as.list(x)))
  text <- handle_of(x)$formula
  if (length(text)) quietly(str2lang(paste(text, collapse = " ")))
}

# The lines of a file that belong to the running task: on a built sheet, those under its heading,
# and those that define its function, which a student could move out of a check's sight.
task_lines <- function(source) {
  tasks <- unlist(lapply(source$sections, function(section) rep(section$task, section$lines)))
  own <- if (grading$tests$has_sections) which(tasks == running$task$number)
  if (!length(own)) return(seq_along(tasks))
  sort(union(own, lines_spanned(source$places[source$defines == running$task$name])))
}

# The numbers of the statements on those lines.
task_statements <- function(source) {
  which(first_lines(source$places) %in% task_lines(source) & !source$is_trial)
}

task_text <- function(source, with_comments) {
  paste(file_lines(source, with_comments)[task_lines(source)], collapse = "\n")
}
