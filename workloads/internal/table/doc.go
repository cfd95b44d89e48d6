// Package table reads lists of hosts, VMs, tasks and transfers from CSV or Parquet. The
// columns are the keys that a scenario has for them.
//
// The case of the header does not matter. Resources may share one cell, as in "gpu:2 licence:1". A file that is cut
// inside its very last cell cannot be told from a whole one.
//
// A line that starts with # is a comment, unless it is below the header and has as many cells. Such a line is a row
// if all rows start so. Otherwise it is refused: quote its first cell, or remove it. The header's first column may be
// called #.
//
// # Data frames
//
// What pandas' to_csv, R's write.csv and write.csv2, and DuckDB's COPY write by default is read as it is:
//
//   - A column of the user's own, or an unnamed index in front, is left out with a note.
//   - A column that is one slip from a key, or is a key with a unit, is refused, since leaving it out would change
//     the result. It counts as the user's own if the header has the key too, or if it is a common word such as notes,
//     cost, size or seed.
//   - A row called total is refused if its numbers are the sums of those above.
//   - NA is an empty cell, unless it is quoted.
//   - A parent 1.0 or 1e+05 is the task with that number, unless an id is spelled just so.
//   - A name such as 7.0 is 7, if its column has gaps and otherwise only such figures.
//   - ['a', 'b'] is a list, {'a': 5} a map, TRUE is true, and "0 days 01:30:00" a time.
//
// # Parquet
//
// A list, a GWF trace, a series or a file of demand curves may be Parquet. A message then gives the row, counted from
// 1, in place of a line.
//
//   - Null and NaN are empty cells.
//   - Lists, maps and structs are as in a scenario. A struct's null members are left out.
//   - Durations, intervals and times of day are times. An interval of months is refused, and so is a timestamp or
//     date as a time.
//   - An index of pandas gives the first columns. One without a name is left out.
//
// # VMs and demand curves
//
// A list of VMs needs a column that hosts lack, such as demand or lifetime, or else the column vm in place of name.
// The path of a demand is relative to the file that names it. That file's header decides what it holds:
//
//   - Two columns, or no header: one curve, as times and shares. An unnamed index may come first.
//   - time and demand among others: one curve. Any other series is found likewise, by its key or that key's last
//     word.
//   - time,web1,web2,…: a curve for each VM. An empty cell or NA is no sample.
//   - vm,time,demand: the same, with a row for each sample.
//
// A note names the columns that are left out, among them those for which the list has no VM.
package table
