# Opens the line, greets, and runs the first message as code.
# This file becomes one argument of R's command line, so each statement keeps to one line.

port <- as.integer(Sys.getenv("SAFE_CALL_PORT", "0"))
if (port) requests <- socketConnection("127.0.0.1", port, FALSE, TRUE, "r+b", timeout = 1e6)
if (!port) requests <- file("/proc/self/fd/3", "rb", raw = TRUE)
replies <- if (port) requests else file("/proc/self/fd/4", "wb", raw = TRUE)

framed <- function(bytes) c(writeBin(length(bytes), raw(), endian = "big"), bytes)
next_size <- function() readBin(requests, "integer", endian = "big")
next_code <- function() str2expression(rawToChar(readBin(requests, "raw", next_size())))
obey <- function() eval(next_code(), parent.frame())

writeBin(framed(charToRaw(Sys.getenv("SAFE_CALL_GREETING"))), replies)
flush(replies)
obey()
