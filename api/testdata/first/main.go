// First prints one result.
package first

import (
	"context"
	"fmt"

	"github.com/gridloom/gridloom/experiment"
)

func Main() {
	scenario := experiment.Scenario{Workload: "wien2k:n=100", Broker: "heft"}
	result, err := experiment.Run(context.Background(), scenario, experiment.Options{})
	fmt.Println(result.Makespan, err)
}
