// Brokers times every built-in broker and feature at a size and at ten times that, and prints a table.
// It fails if a row grows more than its rule needs.
//
//	go run ./bench/brokers [-against OTHER] SIMRUN [PATTERN]
//
// The pattern picks rows by "broker workload". With -against it also runs another build, and
// fails unless both give the same results. The ratio leaves out the time of a run of one task.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// An outcome is what one process took, and its summary without the timings.
type outcome struct {
	cpu     float64 // seconds
	summary map[string]string
}

type bench struct {
	simrun, other string
	folder        string
	limit         time.Duration
	startUp       float64 // CPU seconds
}

var errTooLong = errors.New("it did not end in time")

// start runs simrun in the folder, and returns what it printed and its CPU time.
func (b bench) start(simrun string, args ...string) (text []byte, cpu float64, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), b.limit)
	defer cancel()
	var complaint strings.Builder
	process := exec.CommandContext(ctx, simrun, args...)
	process.Stderr = &complaint
	text, err = process.Output()
	if ctx.Err() != nil {
		return nil, 0, errTooLong
	} else if err != nil {
		return nil, 0, fmt.Errorf("%w: %s", err, strings.TrimSpace(complaint.String()))
	}
	return text, (process.ProcessState.UserTime() + process.ProcessState.SystemTime()).Seconds(), nil
}

// write puts a workload's files in a folder, and returns the path of its scenario.
func (w workload) write(folder string, size int) (string, error) {
	if w.list != nil {
		if err := os.WriteFile(filepath.Join(folder, "list.csv"), []byte(w.list(size)), 0o600); err != nil {
			return "", err
		}
	}
	file := filepath.Join(folder, "scenario.yaml")
	return file, os.WriteFile(file, []byte(w.scenario(size)), 0o600)
}

func (b bench) run(simrun, broker string, w workload, size int) (outcome, error) {
	file, err := w.write(b.folder, size)
	if err != nil {
		return outcome{}, err
	}
	args, tables := []string{"run", file, "--broker", broker, "--json"}, filepath.Join(b.folder, "tables")
	if w.timed != plainRun {
		if err = os.RemoveAll(tables); err != nil {
			return outcome{}, err
		}
		args = append(args, "--out", tables)
	}
	text, cpu, err := b.start(simrun, args...)
	if err == nil && w.timed == verifyTables {
		_, cpu, err = b.start(simrun, "verify", tables)
	}
	if err != nil {
		return outcome{}, err
	}
	var columns map[string]json.RawMessage
	if err := json.Unmarshal(text, &columns); err != nil {
		return outcome{}, err
	}
	o := outcome{cpu, map[string]string{}}
	for name, value := range columns {
		if name != "plan_seconds" && name != "wall_seconds" {
			o.summary[name] = string(value)
		}
	}
	return o, nil
}

// A timing is the CPU time of a run, and what the other build took, as text in brackets.
type timing struct {
	cpu   float64
	other string
}

func (t timing) String() string { return fmt.Sprintf("%.3f%s", t.cpu, t.other) }

func (b bench) measure(broker string, w workload, size int) (timing, error) {
	ours, err := b.run(b.simrun, broker, w, size)
	if err != nil || b.other == "" {
		return timing{cpu: ours.cpu}, err
	}
	theirs, err := b.run(b.other, broker, w, size)
	switch {
	case errors.Is(err, errTooLong):
		return timing{ours.cpu, " (too long)"}, nil
	case err == nil && !maps.Equal(ours.summary, theirs.summary):
		err = errors.New("the two builds give different results")
	}
	return timing{ours.cpu, fmt.Sprintf(" (%.3f)", theirs.cpu)}, err
}

// measureStartUp returns the least CPU time of a few runs that have next to nothing to do.
func (b bench) measureStartUp() (least float64, err error) {
	least = math.Inf(1)
	for range 5 {
		o, err := b.run(b.simrun, "round-robin", sized("", "platform: {hosts: [{name: h}]}\nworkload: {use: bag, tasks: %d}"), 1)
		if err != nil {
			return 0, err
		}
		least = min(least, o.cpu)
	}
	return least, nil
}

// ratio returns how many times the small run's work the large one is. The small one counts as a millisecond at least.
func (b bench) ratio(small, large timing) float64 {
	return (large.cpu - b.startUp) / max(small.cpu-b.startUp, 1e-3)
}

// row times a broker at both sizes. A busy machine only ever adds time, so a large run that is over
// its limit by less than noise can explain is made again, and the least time counts.
func (b bench) row(broker string, s series) (text string, isCliff bool, err error) {
	const retries, mostNoise = 2, 1.5
	small, err := b.measure(broker, s.workload, s.size)
	if err != nil {
		return "", false, err
	}
	large, err := b.measure(broker, s.workload, 10*s.size)
	for i := 0; i < retries && err == nil && b.ratio(small, large) > s.needs.most && b.ratio(small, large) < mostNoise*s.needs.most; i++ {
		var again outcome
		again, err = b.run(b.simrun, broker, s.workload, 10*s.size)
		large.cpu = min(large.cpu, again.cpu)
	}
	ratio := fmt.Sprintf("%.1f", b.ratio(small, large))
	if isCliff = b.ratio(small, large) > s.needs.most; isCliff {
		ratio += " **cliff**"
	}
	return fmt.Sprintf("| `%s` | %s | %d | %v | %v | %s | %.0f | %s |", broker, s.name, s.size, small, large, ratio, s.needs.most, s.needs.formula), isCliff, err
}

// table prints the rows that match, and fails if any is a cliff or cannot be made.
func (b bench) table(all []series, pattern *regexp.Regexp, out io.Writer) (err error) {
	if b.startUp, err = b.measureStartUp(); err != nil {
		return err
	}
	lines := log.New(out, "", 0)
	lines.Print("| broker | workload | n | CPU s at n | at 10n | ratio | at most | the rule needs |\n| --- | --- | --- | --- | --- | --- | --- | --- |")
	var rows, cliffs, failed int
	for _, s := range all {
		for broker := range strings.FieldsSeq(s.brokers) {
			if !pattern.MatchString(broker + " " + s.name) {
				continue
			}
			rows++
			row, isCliff, err := b.row(broker, s)
			if err != nil {
				failed++
				log.Printf("%s on %s: %v", broker, s.name, err)
				continue
			}
			lines.Print(row)
			if isCliff {
				cliffs++
			}
		}
	}
	switch {
	case rows == 0:
		return fmt.Errorf("no row matches %q", pattern)
	case cliffs+failed > 0:
		return fmt.Errorf("of %d rows, %d grow more than they may, and %d could not be made", rows, cliffs, failed)
	}
	return nil
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.other, "against", "", "another simrun, whose times are shown in brackets and whose results must be the same")
	flag.DurationVar(&b.limit, "limit", 2*time.Minute, "wall time for each run")
	flag.Parse()
	if flag.NArg() < 1 || flag.NArg() > 2 {
		log.Fatal("usage: brokers [-against OTHER] [-limit TIME] SIMRUN [PATTERN]")
	}
	pattern, err := regexp.Compile(flag.Arg(1))
	if err != nil {
		log.Fatal(err)
	}
	if b.folder, err = os.MkdirTemp("", "gridloom-bench"); err != nil {
		log.Fatal(err)
	}
	b.simrun = flag.Arg(0)
	if err := errors.Join(b.table(allSeries(), pattern, os.Stdout), os.RemoveAll(b.folder)); err != nil {
		log.Fatal(err)
	}
}
