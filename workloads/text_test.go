package workloads_test

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/workloads"
)

// Each file names a task or its user Plzeň, on line 3. COMMENT is where its format allows one.
func TestInvalidTextHarmsOnlyAValue(t *testing.T) {
	for _, text := range []string{
		"id,work\n# COMMENT\nPlzeň,1\n",
		"WorkflowID,JobID,SubmitTime,RunTime,Dependencies\n# COMMENT\n1,Plzeň,0,1,\n",
		"; COMMENT\n\n1 0 15 5 1 -1 -1 1 9 -1 1 Plzeň 1 1 1 1 -1 -1\n",
		"digraph {\n/* COMMENT */\n\"Plzeň\" [size=1] // COMMENT\n}",
		"<adag>\n<!-- COMMENT -->\n<job id='Plzeň' runtime='1'/></adag>",
		"{\"workflow\":\n{\"tasks\":\n[{\"name\": \"Plzeň\", \"runtime\": 1}]}}",
		"{\"nb_res\": 1, \"profiles\": {\"p\": {\"type\": \"delay\", \"delay\": 1}},\n\"jobs\":\n[{\"id\": \"Plzeň\", \"subtime\": 0, \"res\": 1, \"profile\": \"p\"}]}",
	} {
		text = strings.ReplaceAll(text, "COMMENT", "caf\xe9")
		if got := describe(jobsIn(t, parse(t, text, workloads.Options{}).Workload)[0], 0); !strings.Contains(got, "Plzeň") {
			t.Errorf("%q gives %s", text, got)
		}
		for _, want := range []string{"f:3: ", "save the file as UTF-8"} {
			refuses(t, strings.Replace(text, "ň", "\xf2", 1), workloads.Options{}, want)
		}
	}
}

func TestAFileOfNoKnownFormatIsQuoted(t *testing.T) {
	refuses(t, "<!DOCTYPE html>\n<html>", workloads.Options{}, `it begins with "<!DOCTYPE html>`)
}
