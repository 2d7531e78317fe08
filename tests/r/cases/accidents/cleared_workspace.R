# deserves: 14
rm(list = ls(all.names = TRUE))
even_numbers <- function() {
  seq(2, 20, by = 2)
}
