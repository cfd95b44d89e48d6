package record

import (
	"slices"
	"sort"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

// cloudSums are the sums behind the figures of VMs, and of hosts that are switched.
type cloudSums struct {
	run *state.Run
	vms int // that arrive before the run is stopped
	end float64

	shutdowns              []float64 // their times
	demanded, served, lost float64
	migrations             int64
	onTime, unmet          float64 // of the hosts that carry VMs

	waited     tally
	unfinished tally // of those that were still to start, or to end by themselves
	rejected   rejections
}

func newCloudSums(run *state.Run, until float64) cloudSums {
	return cloudSums{run: run, vms: sort.Search(run.NumVMs(), func(i int) bool { return run.VM(i).Spec().Submit >= until })}
}

func (s *cloudSums) observer() events.Observer {
	return events.Observer{HostSwitched: s.switched, VMPlaced: s.placed, VMRejected: s.reject, VMUnfinished: s.leave, VMStay: s.stay, HostClosed: s.hostClosed}
}

func (s *cloudSums) switched(e events.HostSwitched) {
	if s.run.Host(e.Host).Rental == nil && (e.Mode == power.ShuttingDown || e.Mode == power.FallingAsleep) {
		s.shutdowns = append(s.shutdowns, e.Time)
	}
}

func (s *cloudSums) placed(e events.VMPlaced) {
	if spec := s.run.VM(e.VM).Spec(); !e.Again && e.Time > spec.Submit {
		s.waited.add(spec.Name)
	}
}

func (s *cloudSums) reject(e events.VMRejected) {
	vm := s.run.VM(e.VM)
	s.rejected.add(vm.Spec().Name, ", "+e.Reason+",", s.run.WhyUnplaced(vm))
}

func (s *cloudSums) leave(e events.VMUnfinished) { s.unfinished.add(s.run.VM(e.VM).Spec().Name) }

func (s *cloudSums) stay(e events.VMStay) {
	s.demanded, s.served, s.lost = s.demanded+e.Demanded, s.served+e.Served, s.lost+e.Lost
	if e.Status == traces.StayMigrated {
		s.migrations++
	} else if spec := s.run.VM(e.VM).Spec(); e.Status == traces.StatusUnfinished && spec.Lifetime > 0 {
		s.unfinished.add(spec.Name)
	}
}

func (s *cloudSums) hostClosed(e events.HostUsage) {
	if s.run.Host(e.Host).CarriesVMs {
		s.onTime, s.unmet = s.onTime+e.OnTime, s.unmet+e.UnmetTime
	}
}

func (s *cloudSums) close(m *traces.Metrics) {
	if slices.ContainsFunc(s.run.Platform().Hosts(), func(h entities.Host) bool { return h.Rental == nil && (h.Off != nil || h.Sleep != nil) }) {
		before, _ := slices.BinarySearch(s.shutdowns, s.end)
		m.Shutdowns = new(int64(before))
	}
	if s.run.NumVMs() == 0 {
		return
	}
	m.VMs, m.VMsRejected, m.Migrations = new(int64(s.vms)), new(int64), new(s.migrations)
	for _, r := range s.rejected {
		*m.VMsRejected += int64(r.count)
	}
	m.SLATAH, m.PDM, m.DemandServed = ratio(s.unmet, s.onTime), ratio(s.lost, s.demanded), ratio(s.served, s.demanded)
}

func (s *cloudSums) warn(w *warnings) {
	if s.waited.count > 0 {
		w.add(traces.WarningVMs, "%d of %d VMs had to wait for a host; the first is %q", s.waited.count, s.vms, s.waited.first)
	}
	if s.unfinished.count > 0 {
		w.add(traces.WarningUnfinished, "%d of %d VMs unfinished; the first is %q", s.unfinished.count, s.vms, s.unfinished.first)
	}
	w.ofRejections(traces.WarningVMs, s.rejected, int64(s.vms), "VMs")
}
