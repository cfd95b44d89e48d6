package workloads_test

import (
	"cmp"
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/publicdata"
)

// publicFiles returns the figures that were worked out for each file apart from this simulator.
func publicFiles(t *testing.T) (rows []map[string]string) {
	text, err := os.ReadFile(publicdata.Path(t, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(text)))
	reader.Comma = '\t'
	table, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, cells := range table[1:] {
		row := map[string]string{}
		for i, column := range table[0] {
			row[column] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestPublicGraphsAndPlatformsRunAndVerify(t *testing.T) {
	for _, row := range publicFiles(t) {
		path := publicdata.Path(t, row["file"])
		scenario := experiment.Scenario{Workload: path, Platform: "metacentrum:bandwidth=1Gbps", Broker: "heft"}
		tasks := row["tasks"]
		switch row["format"] {
		case "wfformat", "dax", "dot", "stg":
		case "gwf":
			scenario.Broker = "round-robin"
		case "batsim":
			scenario.Platform, scenario.Broker, tasks = "", "fcfs", row["usable_jobs"]
			// That column counts only delays. These also have jobs that compute and do not communicate.
			tasks = cmp.Or(map[string]string{"batsim/various_profile_types-v5.json": "3", "batsim/walltime-v4.json": "44"}[row["file"]], tasks)
		case "simgrid":
			scenario.Platform, scenario.Workload, scenario.Broker, tasks = path, publicdata.Path(t, "dax/Montage_25.xml"), "round-robin", "25"
		default:
			continue
		}
		t.Run(row["file"], func(t *testing.T) {
			t.Parallel()
			out := filepath.Join(t.TempDir(), "out")
			result, err := experiment.Run(t.Context(), scenario, experiment.Options{Out: out, Warn: func(string) {}})
			if reason := row["error"]; reason != "" {
				if !experiment.IsInputError(err) || !strings.Contains(err.Error(), reason) {
					t.Fatalf("got %v, want a refusal for a %s", err, reason)
				}
				return
			} else if err != nil {
				t.Fatal(err)
			}
			// Batsim's files have jobs that are meant to be killed.
			if strconv.FormatInt(result.Tasks, 10) != tasks || result.TasksDone != result.Tasks && row["format"] != "batsim" {
				t.Errorf("%d of %d tasks are done, want all of %s", result.TasksDone, result.Tasks, tasks)
			}
			if err := experiment.Verify(t.Context(), out); err != nil {
				t.Error(err)
			}
		})
	}
}
