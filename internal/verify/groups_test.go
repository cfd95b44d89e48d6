package verify_test

import (
	"os"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/verify"
)

func TestForgedGroups(t *testing.T) {
	honest := t.TempDir()
	_, err := experiment.Run(t.Context(), experiment.Scenario{Text: `
platform: {hosts: [{name: h, speed: 1}]}
workload: {tasks: [{id: a, work: 10, user: ann}, {id: b, work: 5, submit: 2, user: bo}]}`}, experiment.Options{Out: honest})
	must(t, err)
	expectNone(t, auditFolder(t, honest).Violations)
	for _, c := range []struct {
		column string
		value  parquet.Value
		words  string
	}{
		{"jobs", parquet.Int64Value(2), "the groups by user have 2 of 3 jobs done"},
		{"mean_response_time", parquet.DoubleValue(11), `mean_response_time of the group by user of "ann" is 11, but the detail tables make it 10`},
		{"p99_response_time", parquet.DoubleValue(10.001), "p99_response_time of the group"},
		{"user", parquet.ByteArrayValue([]byte("cy")), "the groups table lacks 1 row"},
	} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(honest)))
		rewrite(t, dir, "groups", 0, c.column, c.value)
		expect(t, auditFolder(t, dir).Violations, verify.Figures, c.words)
	}
}
