package environment

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/cloud"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/power"
)

// vmRequests are the [requests] of a workload with VMs.
type vmRequests struct {
	overcommits bool
	waiting     []brokers.VM

	rest    brokers.Broker // switches empty hosts off, and places the tasks
	restDue bool           // it has not had this turn
}

func newVMRequests(overcommits bool, env *brokers.Env) (*vmRequests, error) {
	nowhere := func(*cloud.VM, *cloud.Carrier) float64 { return math.Inf(1) }
	rest, err := cloud.Place(cloud.PlaceParams{Base: "round-robin"}, nowhere, env)
	return &vmRequests{overcommits: overcommits, rest: rest}, err
}

func (*vmRequests) candidates(view *brokers.View) []brokers.Host {
	return slices.Collect(view.Carriers())
}

func (r *vmRequests) look(view *brokers.View) {
	r.waiting, r.restDue = slices.AppendSeq(r.waiting[:0], view.PendingVMs()), true
}

func (r *vmRequests) next(view *brokers.View, hosts []brokers.Host) func(brokers.Host) bool {
	for ; len(r.waiting) > 0; r.waiting = r.waiting[1:] {
		view.StopIfCancelled()
		if slices.ContainsFunc(hosts, r.hasRoom) {
			return r.hasRoom
		} else if r.overcommits && slices.ContainsFunc(hosts, r.waiting[0].Fits) {
			return r.waiting[0].Fits
		}
	}
	if r.restDue {
		r.restDue = false
		_ = r.rest.Decide(view) // round-robin has no errors
	}
	return nil
}

func (r *vmRequests) hasRoom(host brokers.Host) bool {
	vm := r.waiting[0]
	if vm.Speed() > host.RestingSpeed() && !math.IsInf(vm.Speed(), 1) || !vm.Fits(host) {
		return false
	}
	all, taken, asked := r.cpu(host)
	return resource.Within(taken+asked, all)
}

// fullDemand returns the flop per second that a VM takes at most, on cores of a speed.
func fullDemand(vm brokers.VM, speed float64) float64 {
	return float64(float64(vm.Cores()) * min(vm.Speed(), speed))
}

func (r *vmRequests) cpu(host brokers.Host) (all, taken, asked float64) {
	speed := host.RestingSpeed()
	for vm := range host.VMs() {
		taken += fullDemand(vm, speed)
	}
	return speed * float64(host.Cores()), taken, fullDemand(r.waiting[0], speed)
}

func (r *vmRequests) describe(_ brokers.Host, most hostFigures) request {
	vm := r.waiting[0]
	return request{cpu: fullDemand(vm, most.speed), memory: vm.Memory(), gpus: vm.Resources().Of(gpu), hosts: 1, behind: len(r.waiting) - 1}
}

func (r *vmRequests) place(view *brokers.View, host brokers.Host) {
	view.PlaceVM(r.waiting[0], host)
	r.waiting = r.waiting[1:]
}

func (*vmRequests) watts(host brokers.Host) float64 {
	if host.Load() == 0 {
		off, _ := host.Rest(power.Off)
		return off.Watts
	}
	demand := 0.0
	for vm := range host.VMs() {
		demand += vm.Demand()
	}
	return wattsAt(host, demand/(host.RestingSpeed()*float64(host.Cores())))
}
