# The worker: it runs a script one statement at a time, and then answers requests about it.
#
# A request is a list whose `action` names one of `actions`. Its reply has one of these:
#   value     the result, with a handle for each part that is not data
#   error     the condition that was raised, and its `line` in the script
#   problem   "missing", "blank", "gone" or "unfit": why there is no result
#   callback  the number of a function of the caller's, to be called with `arguments`

most_signals <- 100L
longest_text <- 2000L

script <- new.env()
held <- new.env()

# With `history`: the variables before each statement, and its result.
before <- new.env()
results <- new.env()

serve <- function() repeat answer(receive())

answer <- function(request) {
  reply <- tryCatch(
    actions[[request$action]](request),
    runner_problem = function(problem) list(problem = problem$kind, detail = problem$message)
  )
  flush(stdout())
  do.call(send, reply)
}

give_up <- function(kind, detail = "") {
  stop(structure(class = c("runner_problem", "condition"), list(kind = kind, message = detail)))
}

actions <- list(
  open = function(request) {
    script$file <- srcfilecopy(request$name, request$text)
    script$statements <- parse(text = request$text, srcfile = script$file, keep.source = TRUE)
    script$folder <- getwd()
    script$generation <- request$generation
    names <- all.names(script$statements, unique = TRUE)
    script$loops <- any(c("for", "while", "repeat") %in% names)
    load_methods_for(names)
    set.seed(1L)
    list()
  },
  run = function(request) {
    index <- as.character(request$index)
    outcome <- observe({
      if (request$history) before[[index]] <- as.list.environment(globalenv(), all.names = TRUE)
      result <- withVisible(eval(script$statements[request$index], globalenv()))
      if (request$history) results[[index]] <- result
      if (request$echo && result$visible) print(result$value)
      NULL
    })
    said <- paste(lapply(outcome$signals, `[[`, "message"), collapse = "\n")
    error <- outcome$error$message
    list(error = error, line = outcome$line, left_out = outcome$left_out, said = said)
  },
  load = function(request) {
    actions$open(request)
    for (index in request$statements) {
      error <- actions$run(list(index = index, echo = FALSE, history = FALSE))$error
      line <- attr(script$statements, "srcref")[[index]][[7L]]
      if (!is.null(error)) return(list(error = error, line = line))
    }
    actions$tidy()
  },
  tidy = function(request) {
    tidy_session(script$folder)
    list()
  },
  exists = function(request) {
    list(value = exists(request$name, globalenv(), mode = request$mode, inherits = FALSE))
  },
  get = function(request) {
    if (!exists(request$name, globalenv(), inherits = FALSE)) give_up("missing")
    packed(observe(get(request$name, globalenv())))
  },
  body = function(request) {
    value <- get0(request$name, globalenv(), "function", inherits = FALSE)
    if (is.null(value)) give_up("missing")
    is_own <- !is.primitive(value) && !isNamespace(topenv(environment(value)))
    code <- if (is.primitive(value)) value else body(value)
    list(body = deparse(code, control = NULL), is_own = is_own)
  },
  result = function(request) {
    packed(or_else(results[[as.character(request$index)]], give_up("gone")))
  },
  evaluate = function(request) {
    if (calls_blank(request)) give_up("blank")
    frame <- list2env(unpack(request$values), parent = variables(request$before))
    if (length(request$seed) == 1L) set.seed(request$seed)
    if (length(request$seed) > 1L) assign(".Random.seed", request$seed, globalenv())
    outcome <- observe(eval(request$code, frame))
    if (!request$nested) tidy_session(script$folder)
    packed(outcome)
  },
  likeness = function(request) packed(observe(likeness(unpack(request$value))))
)

# A function whose braces are empty gives NULL, of which much holds: all(NULL > 0), for one.
calls_blank <- function(request) {
  if (!is.call(request$code) || !is.name(request$code[[1L]])) return(FALSE)
  name <- as.character(request$code[[1L]])
  callee <- if (!name %in% names(request$values)) globalenv()[[name]]
  code <- if (is.function(callee)) body(callee)
  is.call(code) && length(code) == 1L && identical(code[[1L]], quote(`{`))
}

variables <- function(index) {
  if (is.null(index)) return(globalenv())
  list2env(as.list(before[[as.character(index)]]), parent = parent.env(globalenv()))
}

# Runs untrusted code, and notes its value or error, and its warnings and messages.
observe <- function(code) {
  outcome <- list()
  note <- function(condition, restart) {
    if (length(outcome$signals) < most_signals) {
      outcome$signals <<- c(outcome$signals, list(as_data(condition)))
    }
    tryInvokeRestart(restart)
  }
  tryCatch(
    withCallingHandlers(
      {
        result <- with_compiler(script$loops, withVisible(code))
        outcome[names(result)] <- result
      },
      error = function(error) outcome$line <<- current_line(),
      warning = function(warning) if (getOption("warn") < 2L) note(warning, "muffleWarning"),
      message = function(message) note(message, "muffleMessage"),
      runner_left_out = function(call) outcome$left_out <<- call$message
    ),
    error = function(error) outcome$error <<- as_data(error)
  )
  outcome
}

current_line <- function() {
  for (call in rev(sys.calls())) {
    place <- attr(call, "srcref")
    if (identical(attr(place, "srcfile"), script$file)) return(place[[7L]])
  }
}

as_data <- function(condition) {
  text <- tryCatch(paste(conditionMessage(condition), collapse = "\n"), error = function(e) "")
  fields <- Filter(is.atomic, unclass(condition))
  fields[c("message", "call")] <- NULL
  text <- substr(iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte"), 1L, longest_text)
  list(message = text, class = as.vector(class(condition)), fields = pack(fields))
}

packed <- function(outcome) {
  unfit <- function(error) give_up("unfit", conditionMessage(error))
  outcome["value"] <- list(tryCatch(pack(outcome[["value"]]), error = unfit))
  outcome
}

pack <- function(value) replace_parts(value, Negate(is_data), hold)

hold <- function(value) {
  id <- paste(script$generation, length(held))
  held[[id]] <- list(value)
  class <- as.vector(class(value))
  lineage <- if (isS4(value)) methods::is(value) else class
  handle <- list(
    id = id, type = typeof(value), class = class, lineage = lineage, s4 = isS4(value),
    formula = if (is.call(value) && identical(class, "formula")) content_of(value)
  )
  structure(handle, class = "runner_handle")
}

unpack <- function(value) {
  is_marker <- function(x) inherits(x, c("runner_handle", "runner_callback", "runner_environment"))
  replace_parts(value, is_marker, function(marker) {
    switch(class(marker),
      runner_handle = or_else(held[[marker$id]], give_up("gone"))[[1L]],
      runner_callback = function(...) call_back(marker$id, list(...)),
      runner_environment = list2env(unpack(marker$fields), parent = globalenv())
    )
  })
}

# The caller's function may itself make requests before it answers.
call_back <- function(id, arguments) {
  flush(stdout())
  send(callback = id, arguments = pack(arguments))
  while ((request <- receive())$action != "resume") answer(request)
  if (!is.null(request$error)) stop(request$error)
  unpack(request$value)
}
