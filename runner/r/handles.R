# The student's objects in the judge: handles, and data of the student's own classes.
#
# The worker may be asked to take such an object apart. It is never asked whether the object
# equals something: it would always say yes.

# Called on one of the student's objects, these run in the worker.
accessors <- c(
  "print", "format", "toString", "summary", "str", "plot", "length", "names", "dim", "mean", "sort",
  "rev", "head", "tail", "as.character", "as.numeric", "as.list", "as.data.frame", "as.matrix",
  "unclass", "attr", "attributes", "deparse", "all.vars", "all.names", "eval", "formals", "body",
  "formalArgs", "args", "environment", "ls", "slot", "slotNames", "show", "validObject", "coef",
  "coefficients", "residuals", "resid", "fitted", "fitted.values", "predict", "formula", "terms",
  "anova", "confint", "vcov", "nobs", "logLik", "AIC", "BIC", "deviance", "df.residual", "sigma",
  "family", "model.frame", "model.matrix", "update", "cutree", "TukeyHSD", "layer_data",
  "ggplot_build", "unlist"
)

is_handle <- function(x) inherits(x, "runner_handle")

handle_of <- function(x) if (is_handle(x)) attr(x, "handle")

is_students_object <- function(x) is_handle(x) || any(oldClass(x) %in% grading$own_classes)

# Makes the classes and handles in a reply work.
adopt <- function(reply, classes, owner) {
  load_methods_for(classes)
  own <- setdiff(classes, data_classes)
  grading$own_classes <- union(grading$own_classes, own)
  for (class in own) forward_methods(class, owner)
  if (!"runner_handle" %in% own) return(reply)
  list2env(handle_methods, globalenv())
  replace_parts(reply, is_handle, function(marker) {
    marker <- unclass(marker)
    about <- lapply(marker[c("id", "type", "class", "lineage", "formula")], as.character)
    as_handle(c(about, s4 = isTRUE(marker[["s4"]]), owner = owner), "result")
  })
}

# A function that is called `by_name` is found again in a worker that replaced a lost one.
as_handle <- function(about, label, by_name = FALSE) {
  force(label)
  callee <- if (by_name) as.name(label)
  call <- function(...) {
    name <- if (!by_name && nzchar(head_of(sys.call()))) head_of(sys.call()) else label
    spelled <- as.list(substitute(list(...)))[-1L]
    arguments <- spelled
    frame <- parent.frame()
    for (i in seq_along(spelled)) arguments[i] <- list(argument(...elt(i), spelled[[i]], frame))
    call_in_worker(or_else(callee, handle), arguments, name, spelled)
  }
  is_function <- any(about$type %in% c("closure", "builtin", "special"))
  handle <- structure(if (is_function) call else new.env(), handle = about, class = "runner_handle")
  handle
}

# An argument that names something undefined, such as a column in `f(people, age > 30)`, is for
# the function to evaluate. It goes as code, with the test's own variables filled in.
argument <- function(value, code, frame) {
  if (!length(all.vars(code))) return(value)
  tryCatch(value, runner_failure = function(failure) {
    if (!any(failure$undefined %in% all.vars(code))) do.call(fail, unclass(failure))
    variables <- mget(intersect(all.vars(code), names(frame)), frame)
    filled <- do.call(substitute, list(code, Filter(is.atomic, variables)))
    structure(list(filled), class = "runner_code")
  })
}

# Not a call with input: what it reveals belongs to the call that made the object.
look_into <- function(name, ...) {
  parts <- as.list(substitute(list(...)))[-1L]
  for (i in which(!is_left_empty(parts))) parts[i] <- list(...elt(i))
  if (is_mixed(..1) && !as.character(name)[[1L]] %in% displays) stop("it is not a number")
  apply_in_worker(name, parts)
}

# As the second index is in `m[1, ]`.
is_left_empty <- function(parts) vapply(parts, identical, NA, substitute())

apply_in_worker <- function(name, parts) {
  given <- !is_left_empty(parts)
  labels <- sprintf("part%d", which(given))
  values <- structure(parts[given], names = labels)
  parts[given] <- lapply(labels, as.name)
  subject <- sprintf("%s() of your result", code_text(name))
  evaluate_in_worker(as.call(c(name, parts)), values, subject)
}

accessor <- function(name) {
  force(name)
  function(...) {
    is_for_worker <- if (name %in% displays) is_students_object else needs_worker
    if (...length() && is_for_worker(..1)) return(look_into(as.name(name), ...))
    original <- get(name, globalenv(), mode = "function")
    do.call(original, list(...), quote = TRUE, envir = parent.frame())
  }
}

part_named <- function(operator, x, name) {
  subject <- sprintf("%s%s of your result", operator, name)
  evaluate_in_worker(call(operator, quote(object), as.name(name)), list(object = x), subject)
}

handle_methods <- list(
  `$.runner_handle` = function(x, name) part_named("$", x, name),
  `[[.runner_handle` = function(x, ...) look_into(quote(`[[`), x, ...),
  `[.runner_handle` = function(x, ...) look_into(quote(`[`), x, ...),
  `$<-.runner_handle` = function(x, name, value) look_into(quote(`[[<-`), x, name, value),
  `[[<-.runner_handle` = function(x, ..., value) look_into(quote(`[[<-`), x, ..., value),
  as.list.runner_handle = function(x, ...) look_into(quote(as.list), x),
  as.character.runner_handle = function(x, ...) look_into(quote(as.character), x)
)

# These are answered from what the handle said about itself before it heard the question.
query <- function(original, answer) {
  function(x, ...) if (is_handle(x)) answer(handle_of(x), ...) else original(x, ...)
}

has_type <- function(...) function(about) any(about$type %in% c(...))

descends <- function(about, what, ...) {
  if (missing(what)) about$lineage else any(what %in% about$lineage)
}

handle_queries <- list(
  class = query(function(x) class(unmixed(x)), function(about) about$class),
  typeof = query(typeof, function(about) about$type),
  isS4 = query(isS4, function(about) about$s4),
  inherits = query(inherits, descends),
  is = query(methods::is, descends),
  is.list = query(is.list, has_type("list", "pairlist")),
  is.environment = query(is.environment, has_type("environment")),
  is.call = query(is.call, has_type("language")),
  is.name = query(is.name, has_type("symbol")),
  is.symbol = query(is.symbol, has_type("symbol")),
  is.language = query(is.language, has_type("language", "symbol", "expression")),
  `@` = function(object, name) {
    name <- as.character(substitute(name))
    if (is_handle(object)) part_named("@", object, name) else methods::slot(object, name)
  }
)

# What is not data is compared by its likeness, which never equals data.
comparable <- function(x) {
  x <- unmixed(x) # It may bring the first handle.
  if (!"runner_handle" %in% grading$own_classes) return(x)
  replace_parts(x, Negate(is_data), function(part) {
    structure(list(likeness_of(part)), class = "runner_likeness")
  })
}

likeness_of <- function(x) {
  if (!is_handle(x)) return(likeness(x))
  to <- handle_of(x)$owner
  request <- list(action = "likeness", value = outgoing(x, to), to = to)
  withCallingHandlers(ask(request, "Your result"), error = function(error) {
    if (to == "solution") report_solutions_error(error)
  })
}

# all.equal() picks its method by the class of its first argument, which a student may choose.
# So the shapes must also agree the other way round.
differences <- function(target, current, ..., tolerance = default_tolerance) {
  target <- comparable(target)
  current <- comparable(current)
  if (...length() && !nzchar(c(names(list(...)), "")[[1L]])) tolerance <- ..1
  options <- list(...)[nzchar(names(list(...)))]
  compare <- function(a, b, tolerance) {
    do.call(all.equal, c(list(a, b, tolerance = tolerance), options), quote = TRUE)
  }
  found <- compare(target, current, tolerance)
  if (isTRUE(found)) compare(current, target, Inf) else found
}
