# A teacher's slips that would otherwise drop a check, or cost the student one.
#
# They show in the test's code, and so are found whatever is handed in.

# What these bring into a test may define any name.
loading <- c("library", "require", "source")

verify_checks <- function(code) {
  verify_check_names(code)
  for (call in find_calls(code, names(check_functions))) {
    if (forwards_dots(call)) next
    formal <- formals(check_functions[[head_of(call)]])
    given <- tryCatch(given_to_check(call), error = function(error) report_misfit(head_of(call)))
    required <- setdiff(names(formal)[!nzchar(as.character(formal))], "...")
    fits <- all(labels_of(given) %in% c(names(formal), check_options), required %in% names(given))
    if (!fits) report_misfit(head_of(call))
    verify_quoted(given[names(given) %in% c("var_name", "fname")], grading$tests)
  }
}

report_misfit <- function(name) test_mistake(sprintf("the arguments of %s do not fit it.", name))

# A student's function may be named like a check, but a test then uses its result.
verify_check_names <- function(code) {
  tests <- grading$tests
  names <- all.names(code)
  names <- names[startsWith(tolower(names), "check") | startsWith(names, "expect_")]
  names <- names[!names %in% c(tests$checking, names(tests$words))]
  if (!length(names)) return()
  theirs <- c(
    vapply(tests$tasks, `[[`, "", "name"),
    all.names(as_code(find_calls(tests$code, names(r_checker_functions))))
  )
  names <- setdiff(intersect(names, statement_heads(code)), c(theirs, assigned_in(tests$code)))
  for (name in Filter(looks_like_check, names[!is_known(names)])) {
    test_mistake(sprintf("%s is not a check function.", name))
  }
}

looks_like_check <- function(name) {
  is_close <- min(utils::adist(name, names(r_checker_functions), ignore.case = TRUE)) <= 2L
  is_close || grepl("^(check[A-Z]|expect_)", name) && !any(loading %in% grading$tests$names)
}

# The functions that the code calls as statements of their own.
statement_heads <- function(code, is_statement = TRUE) {
  inner <- lapply(positions_of_calls(code), function(i) {
    statement_heads(code[[i]], i %in% blocks_of(code))
  })
  c(if (is_statement) head_of(code), unlist(inner, use.names = FALSE))
}

# These arguments take a name as text. Without quotes it would mean the student's value.
verify_quoted <- function(arguments, tests) {
  names <- as.character(Filter(is.name, arguments))
  if (!length(names) || any(loading %in% all.names(tests$code))) return()
  for (name in setdiff(names, assigned_in(tests$code))) {
    test_mistake(sprintf("%s must stand in quotes.", name))
  }
}
