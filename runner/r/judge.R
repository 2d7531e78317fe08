# The judge: it plans a test file's checks, and then runs its tasks against a worker.
#
# The supervisor sends one of `commands`. Before the judge answers "done" it may send:
#   ask       `requests` to the student's worker, the solution's or both, whose answers come back
#   file      the name of one of the teacher's files, whose content comes back
#   check     the finding of a check
#   accident  a failure outside any check
#   praise    what to say if all checks of the task pass
#   mistake   a fault of the test file, which ends the grading

# What holds for one submission, and for the task that is running.
grading <- new.env()
running <- new.env()

prepare <- function() {
  attach(NULL, name = "submission", warn.conflicts = FALSE)
  attach_default_packages()
  options(keep.parse.data = FALSE, useFancyQuotes = FALSE)
}

serve <- function() {
  repeat {
    request <- receive()
    send(kind = "done", result = commands[[request$command]](request))
    # A collection is soon due, and the judge now has to wait for two files to load.
    if (request$command == "solution") gc(FALSE, full = FALSE)
  }
}

commands <- list(
  begin = function(request) {
    tests <- grading$tests
    forget_grading()
    grading$tests <- tests
    grading$settings <- request[c("show_values", "final")]
    grading$folder <- request$folder
    NULL
  },
  plan = function(request) {
    for (package in request$packages) {
      if (!nzchar(system.file(package = package))) report_mistake(package = package)
    }
    grading$tests <- read_tests(request)
    lapply(grading$tests$tasks, plan_task)
  },
  parse = function(request) {
    tryCatch(if (is.expression(str2expression(request$text))) NULL, error = conditionMessage)
  },
  submission = function(request) {
    grading$sources <- read_sources(request$sources)
    statements_to_run(grading$sources[[1L]])
  },
  solution = function(request) {
    grading$solution <- read_sources(list(request$source))[[1L]]
    statements_to_run(grading$solution)
  },
  transcript = function(request) {
    grading$transcript <- request$statements
    NULL
  },
  run = function(request) {
    run_task(grading$tests$tasks[[request$task]], counting = FALSE)
    NULL
  }
)

# The supervisor ends the judge on this message, so it never returns.
report_mistake <- function(...) {
  send(kind = "mistake", ...)
  receive()
}

clear <- function(place) rm(list = names(place), envir = place)

forget_grading <- function() {
  if (!is.null(grading$options)) options(grading$options)
  clear(grading)
  clear(globalenv())
  clear(as.environment("submission"))
}

# A script may remove the folder, and its worker then makes a new one.
enter_folder <- function() try(setwd(grading$folder), silent = TRUE)

# While `counting` there is no student: whatever needs one fails, and checks are only listed.
run_task <- function(task, counting) {
  clear(running)
  running$task <- task
  running$counting <- counting
  running$calls <- list()
  running$origins <- list()
  running$worker_seed <- 1L
  enter_folder()
  set.seed(2L, "default", "default", "default")
  on.exit({
    close_sinks()
    close_devices()
    setwd(R.home()) # Windows cannot remove a folder that a process is in.
  })
  withCallingHandlers(
    {
      shared <- shared_scope()
      run_statements(grading$tests$setup, shared, numbered = FALSE)
      run_statements(task, task_scope(task, shared), numbered = TRUE)
    },
    warning = function(warning) tryInvokeRestart("muffleWarning"),
    message = function(message) tryInvokeRestart("muffleMessage")
  )
}
