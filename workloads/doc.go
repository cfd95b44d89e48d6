// Package workloads is every input of a run: generated workloads, built-in host
// sets, and files, whose format is recognised from their content.
//
// The default tags on a generator's fields are filled in for a scenario. A literal in Go gets none: there
// a field that is left out is zero.
//
// # Reading files
//
// Invalid text, or the character U+FFFD that stands for it, is an error in a value, and does no harm in a comment. No
// encoding is guessed. A file with a zero byte is refused: spreadsheets, other archives and UTF-16 without a mark
// have them. Lines may end in CRLF or CR. Paths in a piped file are relative to the working folder.
//
// Lists, series, SWF, Alea lists and ETC matrices may come from a spreadsheet. They may have commas, semicolons or
// tabs, up to 20 lines of title, blank rows and trailing separators. Where commas do not separate, they may be
// decimal. 1,000 is 1 only if another figure, such as 0,5, shows that the file's commas are decimal. In a CSV list it
// is also 1 if semicolons separate and no figure has a point. Otherwise it is refused, as are other marks for
// thousands.
//
// Each reader's package, under internal, has the rules of its format.
//
// # Limits
//
// Counts and their products are checked before anything is made. Only a given platform is made before a generated or
// listed workload is looked at. A pipe, or gzip data of several members, is found to be too large only by reading
// that much. Below the limits, time and memory grow in proportion to what a file describes.
//
//	any file       2 GiB, before and after unzipping; a folder, 1 GiB
//	               200 times its zipped size, past the first 16 MiB
//	any input      10 million hosts, 10 million VMs, 100,000 stores
//	               a million cores of a host or VM; a billion of a platform or task
//	scenarios      100 levels of nesting
//	               10 million values added by aliases and merge keys; a text counts once more for each 32 bytes
//	               20 million tasks and 50 million dependencies that are listed, or arrive at once
//	               500 million generated run times that arrive at once, one for each task on each host
//	               50 million pairs of a host and a store with bandwidth_to
//	               a billion jobs in a stream; a billion runs and 1,000 paths in a sweep
//	               256 bytes in a name that has a count
//	tables         16 MiB in a line; 20,000 columns; 2³⁰ values in a Parquet file
//	task graphs    4,096 bytes in a task's name
//	WfFormat, DAX  50 million inputs beyond one for each read, where several parents write one name
//	WfFormat, XML  1,000 levels of nesting; 100 attributes of an XML element
//	DOT            100 levels of braces; 100,000 edges in one statement; a million edges between subgraphs
//	Batsim         10,000 levels of nesting; 100 of sequences; an nb_res of a million
//	SimGrid        30 million links of clusters; a million hosts with their links take 1.5 GB
//	               64 levels of zones, or of a fat-tree; 1,000 P-states of a host
//	               256 bytes in a cluster's id, or its prefix and suffix; Vivaldi coordinates of ±100,000 ms
package workloads
