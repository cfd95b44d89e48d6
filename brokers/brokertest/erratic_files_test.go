package brokertest_test

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// replicate asks for copies of any files for any hosts, whether or not those can have them.
func (e *erratic) replicate(view *brokers.View) {
	files, hosts := slices.Collect(view.Files()), slices.AppendSeq(slices.Collect(view.Hosts()), view.Carriers())
	for len(files) > 0 && len(hosts) > 0 && e.oneIn(3) {
		view.Replicate(pick(e, files), pick(e, hosts))
	}
}
