package verify

import "github.com/gridloom/gridloom/internal/scenario"

// maySuspend reports whether the run's broker is, or uses, one that is not built in.
// No built-in broker suspends a VM, so under those every share can be worked out.
func maySuspend(setup *scenario.Setup) bool {
	builtIn, err := scenario.NewCatalog(nil)
	if err == nil {
		_, err = scenario.NewResolver(builtIn, nil).NewBroker(setup)
	}
	return err != nil
}
