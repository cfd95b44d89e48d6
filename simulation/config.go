package simulation

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/replication"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/engine"
	"github.com/gridloom/gridloom/traces"
)

// Config describes a run. Only the platform and the workload must be given. Runs that go on side by side
// may share all of it but the broker, the replication policy, the observers and the tables.
type Config struct {
	Platform *entities.Platform
	Workload *entities.Workload
	Network  network.Model

	// TrustWorkload leaves out the checks of the workload's order, names and traits, and lets a panic of its iterator through.
	// It is for one that has been checked before, as those of scenarios are.
	TrustWorkload bool

	// Seed and Repeat key the draws of a named broker, and those of noise and failures that have no key of their own.
	Seed, Repeat int64

	Noise        entities.Noise
	Failures     []entities.Failure // beside those of [entities.Platform.Failures]
	Recovery     *entities.Recovery // by default, [entities.DefaultRetries] and no checkpoints
	Preemption   entities.Preemption
	Dispatch     entities.Dispatch
	Reservations []entities.Reservation
	Replication  replication.Settings // of the workload's shared files

	// Until stops the run at that time, if it lasts so long; 0 is no limit. Nothing arrives from then on, and what is left is unfinished.
	Until float64
	// Warmup keeps the jobs that are submitted before that time out of all means and percentiles.
	Warmup float64

	// Broker decides. If it is an [io.Closer], it is closed when the run ends, fails or is cancelled.
	Broker brokers.Broker
	// BrokerName is what messages call it. Without a Broker, it names one as a scenario does, as in "heft" or
	// "dbc:objective=cost". With neither, you decide: see [Simulation.Next].
	BrokerName string
	// Brokers can be named, beside the built-in ones.
	Brokers []brokers.Definition
	// PlacesVMs says that the Broker, or you without one, will place the workload's VMs. Otherwise first-fit does that before each turn.
	PlacesVMs bool

	Observers []events.Observer
	Metrics   []events.Metric // of your own, for [Result.Own]
	Tables    *traces.Sink    // takes the rows of the detail tables, such as [traces.Detail.Sink]; or nil
	RunID     int64           // that those rows have
}

// complete checks the description, and fills in all but the broker.
func (c *Config) complete() (whole engine.Config, err error) {
	if c.Platform == nil || c.Workload == nil {
		return whole, errors.New("a run needs a platform and a workload")
	} else if _, err := events.Columns(c.Metrics); err != nil {
		return whole, err
	} else if !isTime(c.Until) || !isTime(c.Warmup) || c.Until > 0 && c.Warmup >= c.Until {
		return whole, errors.New("the warm-up must end before Until, and both must be finite and not negative")
	}
	key := scenario.RunKey(c.Seed, c.Repeat)
	whole = engine.Config{
		Platform: c.Platform, Workload: c.Workload, Network: c.Network, Until: c.Until, Noise: c.Noise, Preemption: c.Preemption, Dispatch: c.Dispatch, Failures: slices.Clone(c.Failures),
		Recovery: *cmp.Or(c.Recovery, &entities.Recovery{Retries: entities.DefaultRetries}), BrokerName: cmp.Or(c.BrokerName, "of your own"),
		Reservations: slices.SortedStableFunc(slices.Values(c.Reservations), func(a, b entities.Reservation) int { return cmp.Compare(a.Start, b.Start) }),
	}
	if !c.TrustWorkload {
		if whole.Workload, err = scenario.CheckedWorkload(c.Workload, func(err error) error { return fmt.Errorf("workload: %w", err) }); err != nil {
			return whole, err
		}
	} else if c.Workload.Jobs == nil {
		whole.Workload = new(*c.Workload)
		whole.Workload.Jobs = func(func(entities.Job, error) bool) {}
	}
	whole.Noise.Key = cmp.Or(c.Noise.Key, key.Named("noise"))
	for i := range whole.Failures {
		if f := &whole.Failures[i]; f.Key == (sim.Key{}) {
			f.Key = key.Named("failures").Indexed(i)
		}
	}
	if err := cmp.Or(checkDisruptions(&whole), c.Dispatch.Check()); err != nil {
		return whole, err
	} else if err := splitFailures(&whole); err != nil {
		return whole, err
	}
	if len(c.Workload.VMs) > 0 && !slices.ContainsFunc(c.Platform.Hosts(), func(h entities.Host) bool { return h.CarriesVMs }) {
		if whole.Platform, err = whole.Platform.WithVMs(c.Workload.VMs); err != nil {
			return whole, err
		}
	}
	whole.Platform, whole.Replication = whole.Platform.WithForecast(&whole.Noise), c.Replication
	whole.Files, err = state.NewSharedFiles(c.Workload.Files, whole.Platform)
	return whole, err
}

// splitFailures adds the platform's own failures, and sets apart those of links.
func splitFailures(c *engine.Config) error {
	all, failing := slices.Concat(c.Failures, c.Platform.Failures()), map[int]bool{}
	c.Failures = nil
	for _, f := range all {
		if len(f.Links) == 0 {
			c.Failures = append(c.Failures, f)
			continue
		}
		c.LinkFailures = append(c.LinkFailures, f)
		for _, link := range f.Links {
			failing[link] = true
		}
	}
	if len(failing) == 0 {
		return nil
	}
	topology, err := c.Platform.Topology().WithFailing(failing)
	if err == nil {
		c.Platform = c.Platform.WithTopology(topology)
	}
	return err
}

func isTime(x float64) bool { return x >= 0 && !math.IsInf(x, 1) }

func checkDisruptions(c *engine.Config) error {
	if r := c.Recovery; r.Retries < 0 || !isTime(r.Checkpoint) || !isTime(r.CheckpointTime) || r.CheckpointTime > 0 && r.Checkpoint == 0 {
		return errors.New("the figures of recovery must be finite and not negative, and CheckpointTime needs Checkpoint")
	} else if !isTime(c.Preemption.Cost) {
		return errors.New("the cost of a resumption must be finite and not negative")
	} else if !isTime(c.Noise.Runtime) || !isTime(c.Noise.Size) || !isTime(c.Noise.Forecast) {
		return errors.New("the figures of noise must be finite and not negative")
	}
	for i, f := range c.Failures {
		if len(f.Links) > 0 && len(f.Hosts) > 0 {
			return fmt.Errorf("failure %d: it has both hosts and links", i)
		} else if err := checkHosts(c.Platform, f.Hosts); err != nil && len(f.Links) == 0 {
			return fmt.Errorf("failure %d: %w", i, err)
		} else if !isTime(f.At) || !isTime(f.MTBF) || !(f.Repair >= 0 && f.Shape >= 0 && f.RepairShape >= 0) {
			return fmt.Errorf("failure %d: its figures must not be negative, and At and MTBF must be finite", i)
		}
	}
	names, reservedUntil := map[string]bool{"": true}, map[int]float64{}
	for _, r := range c.Reservations {
		err := checkHosts(c.Platform, r.Hosts)
		switch {
		case names[r.Name]:
			err = errors.New("it needs a name of its own")
		case !isTime(r.Start) || !isTime(r.Finish) || r.Finish <= r.Start:
			err = errors.New("it must finish after it starts")
		case slices.ContainsFunc(r.Hosts, func(host int) bool { return reservedUntil[host] > r.Start }):
			err = errors.New("another has one of its hosts then")
		}
		if err != nil {
			return fmt.Errorf("reservation %q: %w", r.Name, err)
		}
		for _, host := range r.Hosts {
			reservedUntil[host] = r.Finish
		}
		names[r.Name] = true
	}
	return nil
}

func checkHosts(platform *entities.Platform, hosts []int) error {
	if len(hosts) == 0 {
		return errors.New("it has no hosts")
	}
	for i, host := range hosts {
		if host < 0 || host >= len(platform.Hosts()) || i > 0 && host <= hosts[i-1] {
			return fmt.Errorf("its hosts must rise, from 0 to %d at most", len(platform.Hosts())-1)
		}
	}
	return nil
}

// addBroker fills in who decides in a completed run.
func (c *Config) addBroker(whole *engine.Config) (err error) {
	switch firstFit := len(c.Workload.VMs) > 0 && !c.PlacesVMs; {
	case c.Broker == nil && c.BrokerName != "":
		whole.Broker, err = scenario.NamedBroker(c.BrokerName, c.Brokers, whole.Platform, whole.Workload, scenario.RunKey(c.Seed, c.Repeat))
	case !firstFit:
		whole.Broker = c.Broker
	case c.Broker == nil:
		whole.Placer, err = scenario.WithFirstFit(brokers.Func(func(*brokers.View) error { return nil }), whole.Platform)
	default:
		whole.Broker, err = scenario.WithFirstFit(c.Broker, whole.Platform)
	}
	return err
}

// Check finds, without a run, what would stop one for the workload's fault: a host, a store or a reservation that it names and that
// is not there, a listed transfer without a route, a job that its reservation does not suit, and a datum that no store can hold.
// It reads the whole workload, as far as Config.Until.
func Check(config Config) error {
	whole, err := config.complete()
	if err != nil {
		return err
	}
	whole.Workload = scenario.JobsBefore(whole.Workload, config.Until)
	return engine.Check(whole)
}
