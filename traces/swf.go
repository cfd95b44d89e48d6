package traces

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// writeSWF writes version 2.2 of the format. Errors in writing stay with the writer.
func (r *Result) writeSWF(out *bufio.Writer, runID int64, jobs []job) (warnings []string, err error) {
	nodes, procs := 0, 0
	for host, err := range r.Hosts() {
		if err != nil {
			return nil, err
		}
		if host.RunID == runID && host.Kind != "vm" { // whose cores are those of its host
			nodes, procs = nodes+1, procs+int(host.Cores)
		} else if host.RunID > runID {
			break
		}
	}
	fmt.Fprintf(out, "; Version: 2.2\n; Computer: simulated by Gridloom\n; Note: run %d\n", runID)
	fmt.Fprintf(out, "; MaxJobs: %d\n; MaxRecords: %[1]d\n; MaxNodes: %d\n; MaxProcs: %d\n", len(jobs), nodes, procs)
	if slices.ContainsFunc(jobs, func(j job) bool { return j.overuse }) {
		fmt.Fprintln(out, "; AllowOveruse: True")
	}

	numbered := namesAreUnique(jobs) && !slices.ContainsFunc(jobs, func(j job) bool { return j.number < 0 })
	users, unusable, fractions := userNumbers(jobs), 0, false
	for i, j := range jobs {
		if !numbered {
			j.number = int64(i + 1)
		}
		const cancelled, failed, done = 5, 0, 1
		wait, runTime, allocated, status := -1.0, -1.0, int32(-1), cancelled
		if j.started {
			wait, runTime, allocated, status = between(j.submit, j.start), between(j.start, j.finish), j.cores, failed
		}
		if j.done {
			status = done
		}
		if runTime <= 0 {
			unusable++
		}
		fractions = fractions || slices.ContainsFunc([]float64{j.submit, wait, runTime, j.walltime}, func(x float64) bool { return x != math.Trunc(x) })
		fmt.Fprintf(out, "%d %s %s %s %d -1 -1 %d %s -1 %d %s -1 -1 -1 -1 -1 -1\n",
			j.number, decimal(j.submit), decimal(wait), decimal(runTime), allocated, j.cores, decimal(cmp.Or(j.walltime, -1)), status, users[j.user])
	}
	if unusable > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of the tasks never started or took no time, so readers of SWF skip their lines", unusable))
	}
	if fractions {
		warnings = append(warnings, "the times have fractions of a second, which some readers of SWF refuse")
	}
	return warnings, nil
}

// userNumbers keeps the users' names if all are numbers, and otherwise numbers them as they come.
func userNumbers(jobs []job) map[string]string {
	named := slices.ContainsFunc(jobs, func(j job) bool { return j.user != "" && numberIn(j.user) < 0 })
	numbers := map[string]string{"": "-1"}
	for _, j := range jobs {
		if _, known := numbers[j.user]; !known && named {
			numbers[j.user] = strconv.Itoa(len(numbers))
		} else if !known {
			numbers[j.user] = j.user
		}
	}
	return numbers
}
