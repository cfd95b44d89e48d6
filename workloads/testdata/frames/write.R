# Writes the tasks of write.py as R does by default.
tasks <- data.frame(
  id = 1:3, work = c(1e9, 2.5e9, 3e9), after = c(NA, 1, 2), walltime = as.difftime(c(5400, 86400.5, NA), units = "secs"),
  cores = c(2, NA, 4), spread = c(TRUE, FALSE, NA), user = factor(c("7", NA, "8")), logged = as.Date("2024-01-02")
)
write.csv(tasks, "r.csv")
write.csv2(tasks, "r-semicolons.csv")
nanoparquet::write_parquet(tasks, "r.parquet")
