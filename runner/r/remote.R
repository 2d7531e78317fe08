# Asking the worker, and making its answer look as if the student's code had run here.

# A failure is no error, nor even a condition, so that no test takes it for one that it expects.
fail <- function(message, status = "error", ...) {
  fields <- list(message = message, status = status, ...)
  .Internal(.signalCondition(structure(fields, class = "runner_failure"), message, NULL))
  stop(message)
}

# `subject` opens any sentence about the request: "f(1, 2)", or "Your variable x".
# It goes to the student's worker, unless its `to` is "solution".
ask <- function(request, subject, has_input = FALSE, is_call = FALSE) {
  if (running$counting) fail("There is no submission.")
  to <- or_else(request$to, "student")
  call <- list(subject = subject, has_input = has_input, is_call = is_call)
  if (to == "student") running$calls[[length(running$calls) + 1L]] <- call
  reply <- exchange(request, subject, to)
  while (!is.null(reply[["callback"]])) reply <- exchange(run_callback(reply, to), subject, to)
  if (!is.null(reply[["problem"]])) {
    name <- or_else(request$name, head_of(request$code))
    problem <- problem_text(reply, subject, name)
    if (to == "student") fail(problem, undefined = request$name)
    reply <- list(error = list(message = problem)) # The student is not to blame for it.
  }
  for (signal in reply[["signals"]]) resignal(signal)
  if (!is.null(reply[["error"]])) {
    error <- student_error(reply, subject)
    if (to == "student" && is_slip(error, request)) do.call(fail, as_failure(error))
    stop(error)
  }
  if (isFALSE(reply[["visible"]])) invisible(reply[["value"]]) else reply[["value"]]
}

# Each of these is named for its worker. No environment is sent along: the teacher's hold the tests.
answers_to <- function(requests) {
  send(kind = "ask", requests = lapply(requests, serialize, NULL, refhook = function(place) ""))
  answers <- receive()
  if (!is.null(answers$student$lost)) running$functions <- NULL
  answers
}

# The two workers answer at the same time. Each request comes back with its answer, for ask().
with_answers <- function(requests) {
  answers <- answers_to(requests)
  for (to in names(requests)) requests[[to]]$answer <- answers[[to]]
  requests
}

exchange <- function(request, subject, to) {
  answer <- or_else(request$answer, answers_to(`names<-`(list(request), to))[[to]])
  if (!is.null(answer$lost)) fail(paste(subject, answer$lost), answer$status)
  cat(answer$output)
  if (is.null(getwd())) enter_folder()
  classes <- as.character(answer$classes)
  reply <- if (all(harmless(setdiff(classes, "runner_handle")))) unserialize(answer$reply)
  if (!is.list(reply) || is.object(reply)) {
    fail(paste(subject, "broke its connection to the grader."))
  }
  if (length(classes)) adopt(reply, classes, to) else reply
}

problem_text <- function(reply, subject, name) {
  switch(one_string(reply[["problem"]]),
    missing = sprintf("Your file does not define %s. Check its spelling.", name),
    blank = sprintf("The body of %s is still empty.", name),
    gone = paste(subject, "needs an object that was lost when an earlier call went wrong."),
    sprintf("%s gave a result that cannot be checked: %s.", subject, one_string(reply[["detail"]]))
  )
}

one_string <- function(x) if (is.character(x) && length(x)) x[[1L]] else ""

as_condition <- function(data, kind) {
  classes <- as.character(data[["class"]])
  own <- setdiff(classes[harmless(classes)], c("error", "warning", "message", "condition"))
  fields <- c(list(message = one_string(data[["message"]]), call = NULL), data[["fields"]])
  structure(fields, class = c(own, kind, "condition"))
}

resignal <- function(signal) {
  if ("warning" %in% signal[["class"]]) {
    warning(as_condition(signal, "warning"))
  } else {
    message(as_condition(signal, "message"))
  }
}

student_error <- function(reply, subject) {
  line <- reply[["line"]]
  line <- if (is.integer(line) && length(line) == 1L && !is.na(line)) as.vector(line)
  structure(as_condition(reply[["error"]], "error"), raised = list(by = subject, line = line))
}

# A misspelled name, a missing package or an unfilled blank is no error that a test can expect.
# A name that the test itself passed is another matter.
is_slip <- function(error, request) {
  text <- conditionMessage(error)
  undefined <- "^(?:object|could not find function|there is no package called) .(.+?).(?: not .*)?$"
  name <- regmatches(text, regexec(undefined, text, perl = TRUE))[[1L]][2L]
  if (is.na(name)) return(text == "'...' used in an incorrect context")
  passed <- setdiff(all.names(request$code), names(request$values))
  name %in% setdiff(all.names(submitted_code()), passed)
}

student_has <- function(name, mode = "any") {
  isTRUE(ask(list(action = "exists", name = name, mode = mode), name))
}

fetch <- function(name) {
  is_called <- name %in% running$task$called
  if (is_called && name %in% names(running$functions)) return(running$functions[[name]])
  value <- ask(list(action = "get", name = name), name)
  if (is.function(value)) {
    running$functions[name] <- list(as_handle(handle_of(value), name, by_name = TRUE))
    return(running$functions[[name]])
  }
  if (is_called && !is_known_variable(name)) {
    fail(sprintf("In your file, %s is not a function.", name))
  }
  value
}

# `data(data)` would be odd, but `c(c, 1)` is not: R's function serves where the name is called.
is_known_variable <- function(name) {
  name != running$task$name && name %in% all.vars(as_code(running$task$statements))
}

# Runs any code in the worker's global environment, with these values bound to their names.
evaluate_in_worker <- function(code, values, subject, has_input = FALSE) {
  handles <- Filter(is_handle, values)
  to <- if (length(handles)) handle_of(handles[[1L]])$owner else "student"
  seed <- if (isTRUE(running$shares_seed)) globalenv()$.Random.seed else running$worker_seed
  running$shares_seed <- running$worker_seed <- NULL
  ask(evaluation(code, values, to, seed = seed), subject, has_input, is_call = TRUE)
}

evaluation <- function(code, values, to, ...) {
  values <- lapply(values, outgoing, to)
  nested <- isTRUE(running$in_callback)
  list(action = "evaluate", code = code, values = values, to = to, nested = nested, ...)
}

# `callee` is a name or a handle. Functions show their arguments' names, in errors and on the axes
# of a plot. So a variable keeps the name that it has in the test, and any other is named by value.
call_in_worker <- function(callee, arguments, label, spelled = list()) {
  is_variable <- seq_along(arguments) %in% which(vapply(spelled, is.name, NA))
  is_literal <- !is_variable & vapply(arguments, is_constant, NA)
  names <- vapply(seq_along(arguments), function(i) {
    if (is_variable[[i]]) return(as.character(spelled[[i]]))
    if (is_literal[[i]] || shows_nothing()) "input" else input_text(arguments[[i]])
  }, "")
  names[startsWith(names, ".") | names == "*tmp*"] <- "input"
  names <- make.unique(c(label, names))[-1L]
  symbols <- structure(lapply(names, as.name), names = names(arguments))
  is_code <- vapply(arguments, inherits, NA, "runner_code")
  arguments[is_code] <- lapply(arguments[is_code], `[[`, 1L)
  is_code <- is_code | is_literal
  symbols[is_code] <- arguments[is_code]
  values <- structure(arguments, names = names)[!is_code]
  if (!is.language(callee)) {
    values[[label]] <- callee
    callee <- as.name(label)
  }
  subject <- call_text(label, arguments, spelled)
  evaluate_in_worker(as.call(c(callee, symbols)), values, subject, length(arguments) > 0L)
}

is_constant <- function(x) is.null(x) || is.atomic(x) && length(x) == 1L && is.null(attributes(x))

outgoing <- function(value, to) {
  if (is.environment(value) && !is.object(value)) {
    return(structure(list(fields = outgoing(as.list(value), to)), class = "runner_environment"))
  }
  stays <- function(x) is_handle(x) || typeof(x) == "closure" && !isNamespace(environment(x))
  replace_parts(unmixed(value), stays, function(part) {
    if (is_handle(part) && handle_of(part)$owner != to) {
      test_mistake("it passes an object between the solution and the student's code.")
    }
    if (is_handle(part)) return(structure(handle_of(part)["id"], class = "runner_handle"))
    running$callbacks <- c(running$callbacks, part)
    structure(list(id = length(running$callbacks)), class = "runner_callback")
  })
}

run_callback <- function(reply, to) {
  was_inside <- running$in_callback
  running$in_callback <- TRUE
  on.exit(running$in_callback <- was_inside)
  tryCatch(
    {
      callback <- running$callbacks[[as.integer(reply[["callback"]])]]
      value <- do.call(callback, reply[["arguments"]], quote = TRUE)
      list(action = "resume", value = outgoing(value, to))
    },
    error = function(error) {
      bare <- list(message = conditionMessage(error), call = NULL)
      list(action = "resume", error = structure(bare, class = class(error)))
    }
  )
}
