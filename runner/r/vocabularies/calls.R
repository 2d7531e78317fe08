# Running pieces of code in a worker, and matching a call's arguments as R does.

# Both workers start from the same seed. `before` numbers the statement whose variables to use.
seeded <- function(code, to = "student", values = list(), before = NULL) {
  evaluation(code, values, to, seed = 1L, before = before)
}

# Gives the `value` or the `error`.
attempt <- function(code) {
  tryCatch(list(value = code), error = function(error) {
    if (is.null(attr(error, "raised"))) stop(error)
    list(error = error)
  })
}

# Adds to an attempt what was `printed` during it.
with_output <- function(run) {
  output <- rawConnection(raw(), "w")
  sink(output)
  on.exit({
    sink()
    close(output)
  })
  force(run)
  c(run, printed = rawToChar(rawConnectionValue(output)))
}

# A call to one of our functions, for a worker to run. None of a script's names can disturb it.
in_worker <- function(work, ...) {
  environment(work) <- .BaseNamespaceEnv
  as.call(list(work, ...))
}

# The parameters of a function or, if it is generic, of the method that `first` selects.
parameters <- function(callee, first) {
  frame <- parent.frame()
  callee <- substitute(callee)
  name <- as.character(callee)[[length(callee)]]
  found <- if (is.name(callee)) get0(name, frame, "function") else eval(callee, frame)
  if (!is.function(found)) return(NULL)
  own <- names(formals(args(found)))
  if (is.primitive(found) || !"UseMethod" %in% all.names(body(found))) return(own)
  registered <- topenv(environment(found))$.__S3MethodsTable__.
  for (class in c(tryCatch(.class2(first), error = function(error) NULL), "default")) {
    method <- paste0(name, ".", class)
    method <- c(get0(method, frame, "function"), registered[[method]])
    if (length(method)) return(names(formals(method[[1L]])))
  }
  own
}

parameters_request <- function(call, ...) {
  arguments <- arguments_of(call)
  first <- c(arguments[labels_of(arguments) %in% c("x", "object", "formula")],
             arguments[!nzchar(labels_of(arguments))], arguments, list(NULL))[[1L]]
  seeded(in_worker(parameters, call[[1L]], first), ...)
}

parameters_of <- function(call, ..., request = parameters_request(call, ...)) {
  if (!nzchar(callee_of(call))) return(NULL)
  found <- attempt(ask(request, sprintf("Your call of %s()", callee_of(call))))$value
  if (is.character(found)) as.vector(found)
}

# The arguments under their full names. Those that go to ... keep their own, if any.
matched_arguments <- function(call, parameters) {
  arguments <- Filter(function(each) !identical(each, quote(...)), arguments_of(call))
  matched <- quietly({
    signature <- structure(vector("list", length(parameters)), names = parameters)
    match.call(as.function(c(signature, list(NULL))), as.call(c(quote(f), arguments)))
  })
  if (is.null(matched)) arguments else arguments_of(matched)
}
