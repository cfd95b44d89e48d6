// Package studies reruns published experiments. A study is ordinary scenarios
// and the paper's claims, each with a rule that says when it holds.
//
// Nothing here runs or prints: a sweep of each of [Study.Parts] makes a result, and
// [Study.Evaluate] judges the claims on those.
//
// # Intervals
//
// A mean has Student's t interval. A share has Wilson's, on Korn and Graubard's effective sample size. A lead is the
// difference of two brokers' means on the same instances, in percent of the other's mean, and has the delta method's
// interval, with t. Values within one part in 10⁹ are equal.
//
// The unit of an interval is the draw, which a claim's N counts. A figure on one draw has no interval, and a lead on
// one draw does not hold. Runs that failed or are missing are left out of the figures, and so are their partners in
// paired figures. A claim without runs is not tested, unless a part that was measured fails.
//
// # Adding a study
//
// A study is a YAML file, a Go file, an entry in [All], and a section of docs/studies.md. A line of the scenario that
// ends in "# quick: VALUE" has that value when the study is shrunk. A line "--- # NAME" begins each of several
// scenarios. The Go file gets the runs of each by name, selects and pairs them, and builds its claims from the rules
// in claim.go. Fix each rule before you see any result, and tune no broker or scenario to meet it.
//
// The verdicts are pinned in testdata/verdicts, but for those on real time. CI checks those of the shrunk studies. A
// study that takes data is run on the files in GRIDLOOM_DATA, or skipped. This writes a study's two files, whose
// difference must then agree with its section:
//
//	GRIDLOOM_THOROUGH=1 go test ./internal/studies -timeout 0 -run Verdicts/NAME/ -full-studies -update-verdicts
package studies
