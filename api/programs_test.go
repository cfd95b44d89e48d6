// Package api_test runs the programs and scenarios that the release showed its users. They are
// frozen in testdata: if one fails, mend Gridloom, not the program.
package api_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gridloom/gridloom/api/testdata/broadcast"
	"github.com/gridloom/gridloom/api/testdata/chain"
	"github.com/gridloom/gridloom/api/testdata/consolidate"
	"github.com/gridloom/gridloom/api/testdata/eager"
	"github.com/gridloom/gridloom/api/testdata/first"
	"github.com/gridloom/gridloom/api/testdata/mine"
	"github.com/gridloom/gridloom/api/testdata/myheft"
	_ "github.com/gridloom/gridloom/api/testdata/names" // it has to compile
	"github.com/gridloom/gridloom/api/testdata/snug"
	"github.com/gridloom/gridloom/cmd/simrun/cli"
)

// TestMain puts the programs on the PATH. They are packages of one binary, which spares linking each.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"simrun": func() { cli.Main() },
		"first":  first.Main, "broadcast": broadcast.Main, "consolidate": consolidate.Main,
		"mine": mine.Main, "eager": eager.Main, "snug": snug.Main,
		"myheft": myheft.Main, "chain": chain.Main,
	})
}

func TestTheReleasesProgramsRun(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{Dir: "testdata"})
}

func TestTheReleasesProgramsPassTheirTests(t *testing.T) {
	t.Parallel()
	t.Run("mine", mine.TestBroker)
	t.Run("tree", broadcast.TestConforms)
	t.Run("tree of 15", broadcast.TestFifteenHostsTakeSixSends)
}
