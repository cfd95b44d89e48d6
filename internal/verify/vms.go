package verify

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

// A vm is a VM of the workload, and what the rows say became of it.
type vm struct {
	*entities.VM
	guest *host // that its tasks run on, if it has any

	rows       int
	isRejected bool
	isLeft     bool        // it waited or booted when the run was stopped
	vmStays    []*vmStay   // in order
	rounds     []*transfer // of all its migrations
	spared     profile     // the share of what it could ask for that migrating leaves it
}

func (v *vm) String() string { return fmt.Sprintf("VM %q", v.Name) }

// A vmStay is a stay of a VM on a host, with sound times.
type vmStay struct {
	interval
	vm   *vm
	on   *host
	row  *traces.VM
	age  float64 // for how long the VM had run before
	next *vmStay // of the same VM

	isMoved  bool // it begins with a migration
	hasMoved bool // a migration accounts for its end
	work     work
}

func (s *vmStay) String() string {
	return fmt.Sprintf("the stay of %v on host %q from %v to %v", s.vm, s.on.Name, s.start, s.finish)
}

// A cloud is what is known of a run's VMs.
type cloud struct {
	vms        []vm
	vmNamed    map[string]*vm
	maySuspend bool // the broker may have suspended VMs, which leaves no row
	migrations int64
}

// A hosting is what is known of a host that carries VMs, is one, or is rented.
type hosting struct {
	vmStays     []*vmStay // of the VMs that it carries
	residentVMs []residentVM
	carried     carried

	vm                *vm     // whose tasks it runs
	slowest, fastest  profile // the share of full speed that the VM's cores get
	cheapest, dearest profile // what a second costs for each core that a task asks of the VM

	leases []*traces.VM // in order
}

func (a *audit) readVMs(rows []traces.VM) {
	listed := a.setup.Workload.VMs
	a.maySuspend = len(listed) > 0 && a.hasOwnBroker()
	a.vms, a.vmNamed = make([]vm, len(listed)), make(map[string]*vm, len(listed))
	for i := range listed {
		v := &a.vms[i]
		*v = vm{VM: &listed[i], guest: a.hostNamed(listed[i].Name), spared: profile{{level: 1}}}
		a.vmNamed[v.Name] = v
		if v.guest != nil {
			v.guest.vm, v.guest.slowest, v.guest.fastest = v, profile{{}}, profile{{}}
			v.guest.cheapest, v.guest.dearest = profile{{}}, profile{{}}
		}
	}
	for i := range rows {
		row := &rows[i]
		if v := a.vmNamed[row.VM]; v != nil {
			a.readStay(v, row)
		} else if h := a.hostNamed(row.VM); h != nil && h.Rental != nil {
			a.readLease(h, row)
		} else {
			a.report(Accounting, "VM %q has a row, but is neither in the workload nor for rent", row.VM)
		}
	}
}

func (a *audit) readStay(v *vm, row *traces.VM) {
	v.rows++
	if row.Submit != v.Submit {
		a.report(Accounting, "%v has submit %v, but the workload says %v", v, row.Submit, v.Submit)
	}
	if v.isRejected && row.Status == traces.StayRejected {
		a.report(Stays, "%v is rejected twice", v)
	}
	switch h := a.hostNamed(orEmpty(row.Host)); {
	case row.Status == traces.StayRejected:
		v.isRejected = true
		if row.Host != nil || cmp.Or(row.Start, row.Finish, row.WorkDemanded, row.WorkServed, row.WorkLost, row.Cost) != nil {
			a.report(Accounting, "%v is rejected, but that row has a host or a figure", v)
		}
	case row.Status == unfinished && row.Host == nil:
		v.isLeft = true
		if v.isRejected || cmp.Or(row.Start, row.Finish, row.WorkDemanded, row.WorkServed, row.WorkLost, row.Cost) != nil {
			a.report(Accounting, "%v is unfinished on no host, but is rejected or has a figure", v)
		}
	case !slices.Contains([]string{unfinished, traces.StayDone, traces.StayMigrated, traces.StayFailed}, row.Status):
		a.report(Accounting, "%v has the unknown end %q", v, row.Status)
	case h == nil || !h.CarriesVMs:
		a.report(Stays, "%v stays on host %q, but no such host carries VMs", v, orEmpty(row.Host))
	case row.Start == nil || row.Finish == nil || !isSpan(*row.Start, *row.Finish):
		a.report(Accounting, "%v stays on host %q from %s to %s", v, h.Name, figure(row.Start), figure(row.Finish))
	case row.WorkDemanded == nil || row.WorkServed == nil || row.WorkLost == nil || row.Cost != nil:
		a.report(Accounting, "a stay of %v on host %q lacks a figure of work, or has a cost", v, h.Name)
	default:
		a.addVMStay(&vmStay{interval: interval{*row.Start, *row.Finish}, vm: v, on: h, row: row})
	}
}

func (a *audit) addVMStay(s *vmStay) {
	if before := s.vm.last(); before != nil && s.start < before.finish {
		a.report(Stays, "%v begins before %v is over", s, before)
		return
	} else if before != nil {
		s.isMoved = before.row.Status == traces.StayMigrated
		before.next, s.age = s, before.age+(before.finish-before.start)
	}
	s.vm.vmStays, s.on.vmStays = append(s.vm.vmStays, s), append(s.on.vmStays, s)
}

// last returns the VM's last stay, or nil.
func (v *vm) last() *vmStay {
	if len(v.vmStays) == 0 {
		return nil
	}
	return v.vmStays[len(v.vmStays)-1]
}

// from returns the stays that have not ended before a time.
func (v *vm) from(time float64) []*vmStay {
	i, _ := slices.BinarySearchFunc(v.vmStays, time, func(s *vmStay, time float64) int { return cmp.Compare(s.finish, time) })
	return v.vmStays[i:]
}

// extendSpan has the run last to the end of each VM with a lifetime, and to each start and
// failure of any other.
func (a *audit) extendSpan() {
	for i := range a.vms {
		for _, s := range a.vms[i].vmStays {
			a.end = max(a.end, s.start)
			if s.vm.Lifetime > 0 || s.row.Status == traces.StayFailed {
				a.end = max(a.end, s.finish)
			}
		}
	}
}

// checkCloud needs the hosts' outages, demands and P-states, and works out the paces of VMs.
func (a *audit) checkCloud() {
	for i := range a.vms {
		a.checkStays(&a.vms[i])
		a.checkMigrations(&a.vms[i])
	}
	for i := range a.hosts {
		if h := &a.hosts[i]; h.CarriesVMs {
			a.checkVMMemory(h)
			a.checkCPU(h)
		} else if h.Rental != nil {
			a.checkLeases(h)
		}
	}
	for i := range a.vms {
		if v := &a.vms[i]; v.guest != nil {
			a.checkGuest(v)
			a.checkIdleEnd(v)
		}
	}
}
