# R's default packages, on the search path as under Rscript, but each loaded at its first use.

default_packages <- c("methods", "datasets", "utils", "grDevices", "graphics", "stats")

namespace_info <- function(package) readRDS(file.path(.Library, package, "Meta", "nsInfo.rds"))

attach_default_packages <- function() {
  for (package in default_packages) {
    place <- attach(NULL, name = paste0("package:", package), warn.conflicts = FALSE)
    attr(place, "path") <- file.path(.Library, package)
    if (package == "datasets") {
      lazyLoad(file.path(.Library, package, "data", "Rdata"), place)
    } else {
      bind_exports(package, place)
    }
  }
  options(defaultPackages = default_packages)
  skip_os_version()
}

replace_in_base <- function(name, value) {
  unlockBinding(name, baseenv())
  assign(name, value, baseenv())
  lockBinding(name, baseenv())
}

# To name the system, utils starts two shells as it loads. VPL would count R's memory twice.
skip_os_version <- function() {
  original <- Sys.which
  replace_in_base("Sys.which", function(names) {
    if (identical(sys.call(-1L), quote(.osVersion()))) "" else original(names)
  })
}

# This is how lazyLoad() binds names: in one call, where a loop would take a tenth of a click.
bind_exports <- function(package, place) {
  names <- namespace_info(package)$exports
  fetch <- as.call(list(exported, NULL, package))
  .Internal(makeLazy(names, as.list(names), fetch, baseenv(), place))
}

exported <- function(name, package) {
  if (package == "methods") attach_methods()
  getExportedValue(package, name)
}

# S4 finds its own classes and tables through the search path, so it needs the real thing there.
attach_methods <- function() {
  position <- match("package:methods", search())
  if (!is.na(position) && !environmentIsLocked(as.environment(position))) {
    detach(pos = position, force = TRUE)
    attachNamespace("methods", position)
  }
}

# Base functions reach methods of stats, such as those of a time series, without naming it.
load_methods_for <- function(names) {
  if (isNamespaceLoaded("stats")) return()
  datasets <- as.environment("package:datasets")
  data <- mget(names[names %in% names(datasets)], datasets)
  classes <- c(names, unlist(lapply(data, oldClass)))
  if (any(c("ts", "dist", "htest", "xtabs", "ftable", "readRDS", "load") %in% classes)) {
    loadNamespace("stats")
  }
}
