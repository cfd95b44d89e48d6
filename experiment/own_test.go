package experiment_test

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/cloud"
	"github.com/gridloom/gridloom/experiment"
)

func TestWhoPlacesTheVMs(t *testing.T) {
	const text = "platform: {hosts: [{name: h, count: 2, cores: 2}]}\nworkload: {vms: [{name: v, count: 2, speed: 1Gf, lifetime: 9, demand: 0.5}]}"
	wrapper := func(name string, claims bool) brokers.Definition {
		return brokers.Define(name, "", func(_ struct{}, env *brokers.Env) (brokers.Broker, error) {
			if claims {
				env.ClaimVMs()
			}
			return env.Broker("worst-fit")
		})
	}
	own := []brokers.Definition{brokers.Define("spread", "", cloud.Fit(cloud.WorstFit)), wrapper("claims", true), wrapper("forgets", false)}
	// First-fit puts both on the first host, and worst-fit one on each. 0 stands for a refusal.
	for broker, hosts := range map[string]int64{"olb": 1, "spread": 2, "claims": 2, "worst-fit:base=autoscale": 2, "forgets": 0, "autoscale:base=worst-fit": 0} {
		result, err := experiment.Run(t.Context(), experiment.Scenario{Text: text, Broker: broker}, experiment.Options{Brokers: own})
		if refused := err != nil && strings.Contains(err.Error(), "write worst-fit:base="); result.HostsUsed != hosts || refused != (hosts == 0) {
			t.Errorf("%s uses %d hosts, want %d; error %v", broker, result.HostsUsed, hosts, err)
		}
	}
}

func TestAUsersBrokerReplacesABuiltInOneOnlyWhereItIsNamed(t *testing.T) {
	const text = "platform: {hosts: [{name: h}]}\nworkload: {tasks: [{id: t, work: 1}]}"
	built := false
	mine := brokers.Define("heft", "", func(_ struct{}, env *brokers.Env) (brokers.Broker, error) {
		built = true
		return env.Broker("mct")
	})
	for broker, isMine := range map[string]bool{"heft": true, "pick-site:base=heft": true, "pick-site": false, "refine": false} {
		built = false
		_, err := experiment.Run(t.Context(), experiment.Scenario{Text: text, Broker: broker}, experiment.Options{Brokers: []brokers.Definition{mine}})
		if err != nil || built != isMine {
			t.Errorf("%s built the user's heft: %v, want %v; error %v", broker, built, isMine, err)
		}
	}
	_, err := experiment.Run(t.Context(), experiment.Scenario{Text: text}, experiment.Options{Brokers: []brokers.Definition{mine, mine}})
	if err == nil || !strings.Contains(err.Error(), "two brokers are called heft") {
		t.Errorf("two of one name give the error %v", err)
	}
}
