package verify

import "github.com/gridloom/gridloom/internal/scenario"

// hasOwnBroker reports whether the run's broker is, or uses, one that is not built in.
// No built-in broker suspends a VM, or switches a host that rests by itself. Neither need leave a row.
func hasOwnBroker(setup *scenario.Setup) bool {
	builtIn, err := scenario.NewCatalog(nil)
	if err == nil {
		_, err = scenario.NewResolver(builtIn, nil).NewBroker(setup)
	}
	return err != nil
}
