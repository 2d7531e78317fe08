# Running a testthat file's blocks on the real testthat, each as one check.

if (!nzchar(system.file(package = "testthat"))) report_mistake(package = "testthat")

# It would otherwise look for the edition in a file DESCRIPTION, which a student could hand in.
Sys.setenv(TESTTHAT_EDITION = "2")

exports <- getNamespaceExports("testthat")
supported <- exports[!grepl("^expect_(snapshot|known|output_file|equal_to_ref)", exports)]

# Its other exports have names such as `compare`, which a student's function may well have.
testthat_words <- function(names) {
  beginnings <- "^(expect|skip|local_|with_|capture_|edition_|fail$|succeed$)"
  usual <- grep(beginnings, supported, value = TRUE)
  used <- setdiff(intersect(names, if ("expect_that" %in% names) supported else usual), "%>%")
  words <- lapply(structure(used, names = used), original)
  own <- c(expectations, files, test_that = run_block, context = invisible)
  c(words[!used %in% names(own)], own)
}

# The worker cannot reach the judge's temporary folder, so such files lie in the shared one.
shared_tempfile <- function(pattern = "file", tmpdir = ".", fileext = "") {
  grading$tempfiles <- sum(grading$tempfiles, 1L)
  file.path(tmpdir, paste0(pattern, grading$tempfiles, fileext))
}

files <- list(
  test_path = file.path,
  tempdir = function(...) ".",
  tempfile = shared_tempfile,
  local_tempfile = function(lines = NULL, ...) {
    path <- shared_tempfile(...)
    if (!is.null(lines)) writeLines(lines, path)
    path
  }
)

# The statements inside a block, and inside those that it holds.
unnested <- function(code) {
  if (!head_of(code) %in% c("{", "test_that", "describe", "it")) return(list(code))
  do.call(c, lapply(unname(as.list(code)[-1L]), unnested))
}

# An expectation about one of R's own names, such as `median`, means the student's if they define
# it. Where nothing else in the block is theirs, they must: a blank file is to earn nothing.
with_subjects <- function(task, tests, verbs) {
  is_block <- vapply(task$statements, mentions, NA, c("test_that", "it"))
  heads <- grep("^expect_", names(tests$words), value = TRUE)
  around <- task$statements[!is_block]
  inner <- lapply(task$statements[is_block], function(code) find_calls(code, c("test_that", "it")))
  for (block in c(do.call(c, inner), Filter(function(code) mentions(code, heads), around))) {
    part <- list(statements = c(around, unnested(block)), owned = task$name)
    subjects <- intersect(subjects_of_idle_checks(part, tests, heads), all.names(block))
    is_idle <- !mentions(block, dependent_names(part, tests))
    task$subjects <- union(task$subjects, if (is_idle) subjects)
    task$if_defined <- union(task$if_defined, subjects)
  }
  task
}

# `code` runs until its first failure. Gives that, or NULL.
in_test <- function(desc, code) {
  found <- NULL
  run <- function() {
    found <<- tryCatch(if (is.null(list(code))) NULL, skip = identity, runner_failure = identity)
    testthat::succeed()
  }
  testthat::with_reporter(testthat::SilentReporter$new(), testthat::test_that(desc, {
    run()
  }))
  found
}

run_block <- function(desc, code) {
  block <- substitute(code)
  frame <- new.env(parent = parent.frame())
  failure <- in_test("check", run_expectations(block, frame))
  if (inherits(failure, "skip")) unmet(sub("^Reason: ", "", conditionMessage(failure)))
  if (!is.null(failure)) do.call(fail, unclass(failure))
}

# They are evaluated in one go, so that what a statement defers happens after the last.
run_expectations <- function(block, frame) {
  if (head_of(block) != "{") block <- call("{", block)
  made <- 0L
  step <- function(index, run) {
    node <- part_of(list(code = block, line = running$line), index)
    running$line <- node$line
    since <- length(running$calls)
    failed <- function(error) block_failed(error, node$code, since)
    value <- tryCatch(
      withCallingHandlers(run, expectation_success = function(success) made <<- made + 1L),
      error = failed
    )
    is_other_check <- inherits(value, c("chain_state", "checkr_result")) ||
      mentions(node$code, grading$tests$checking)
    if (is_other_check) made <<- made + 1L
    if (inherits(value, "checkr_result") && !is_assignment(node$code)) outcome_of(value)
    note_origin(node$code, since)
  }
  steps <- lapply(seq_along(block)[-1L], function(index) as.call(list(step, index, block[[index]])))
  eval(as_code(steps), frame)
  if (!made) unmet(unusable_text(list()))
}

# testthat's message quotes the test, and so is shown only where the expected value may be.
block_failed <- function(error, code, since) {
  if (!inherits(error, "expectation_failure")) do.call(fail, as_failure(error, code, since))
  origin <- origin_of(code, since)
  call <- likely_call(origin)
  names <- grep("^expect|^fail$", all.names(code), value = TRUE, perl = TRUE)
  message <- conditionMessage(error)
  if (identical(unique(names), "fail")) unmet(message)
  what <- if (length(unique(names)) == 1L) paste0(names[[1L]], "()") else "this check"
  opening <- sprintf("%s does not pass %s.", or_else(call$subject, "Your code"), what)
  infos <- lapply(nodes_in(list(code = code), names), function(node) as.list(node$code)$info)
  info <- Find(function(info) is.character(info) && endsWith(message, info), infos)
  unmet(opening, if (shows_expected(origin)) shorten(message, 500L) else info)
}

# A block that skips before it needs the submission is skipped for everyone.
skips_anyway <- function(code) {
  if (!running$counting) return(FALSE)
  block <- substitute(code)
  frame <- new.env(parent = parent.frame())
  inherits(in_test("check", tryCatch(eval(block, frame), error = function(error) NULL)), "skip")
}

# A message can name what is piped into an expectation only if it is an argument.
with_direct_expectations <- function(code) {
  if (!is.call(code) || !mentions(code, "%>%")) return(code)
  is_piped <- head_of(code) == "%>%" && startsWith(head_of(code[[3L]]), "expect")
  if (is_piped && !mentions(code[[3L]], ".")) code <- piped_into(code[[3L]], code[[2L]])
  map_calls(code, with_direct_expectations)
}

as_block <- function(desc, code, options = list()) {
  code <- with_direct_expectations(code)
  may_skip <- any(startsWith(all.names(code), "skip"))
  if (may_skip) options$skipped <- as.call(list(skips_anyway, code))
  if (is.null(code) || identical(as.list(code), list(quote(`{`)))) options$skipped <- TRUE
  as.call(c(quote(graded), call("test_that", desc, code), list(desc), options))
}

with_blocks <- function(code, within = NULL) {
  head <- callee_of(code)
  if (!mentions(code, c("test_that", "it")) || head == "graded") return(code)
  if (head == "describe" && length(code) == 3L) {
    return(with_blocks(code[[3L]], c(within, list(code[[2L]]))))
  }
  if (head != "test_that" && !(head == "it" && length(within))) {
    return(if (is.call(code)) map_calls(code, with_blocks, within) else code)
  }
  given <- as.list(match.call(function(desc, code, ...) NULL, code))[-1L]
  if (is.null(given[["desc"]]) || head_of(given$desc) == "{") report_misfit(head)
  desc <- given$desc
  if (length(within)) desc <- as.call(c(paste, within, list(desc), sep = ": "))
  as_block(desc, given[["code"]], given[!names(given) %in% c("desc", "code")])
}

verify_expectations <- function(code, tests) {
  names <- grep("^expect_", all.names(code), value = TRUE)
  unsupported <- setdiff(intersect(names, exports), supported)
  if (length(unsupported)) test_mistake(sprintf("%s is not supported.", unsupported[[1L]]))
  is_typo <- function(name) min(utils::adist(name, exports)) <= 2L
  report_unknown(Filter(is_typo, unknown_names(names, tests)))
}

vocabulary <- list(
  words = testthat_words,
  verbs = grep("^expect|^test_that$", supported, value = TRUE),
  claim = with_subjects,
  rewrite = with_blocks,
  as_check = function(code) as_block("", code),
  verify = verify_expectations
)
