package cluster

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/internal/state"
)

// NoneCanFindRoom reports whether VMs wait, and no migrations would make room for any of them while the others stay.
// It leaves out the lost hosts. To decide that exactly is bin packing, so it may say no where the answer is yes.
func (v *VMs) NoneCanFindRoom(lost map[int]bool) bool {
	if !v.OnlyWait() || v.mayYetIdle() {
		return false
	}
	run := v.c.Run
	hosts := slices.DeleteFunc(slices.Clone(run.Carriers()), func(host int) bool { return lost[host] })
	var placed []*state.VM
	for _, host := range hosts {
		placed = append(placed, run.Host(host).VMs()...)
	}
	candidates := slices.DeleteFunc(slices.Clone(run.PendingVMs()), func(m *state.VM) bool {
		return !v.haveRoom(hosts, append(placed, m))
	})

	// A VM is pinned until it is seen to fit on another host, beside the VMs that are pinned there.
	pinned := map[int][]*state.VM{}
	for _, host := range hosts {
		pinned[host] = slices.Clone(run.Host(host).VMs())
	}
	fitsElsewhere := func(m *state.VM) bool {
		return slices.ContainsFunc(hosts, func(host int) bool {
			return host != m.Host() && run.CarryObstacle(m, host) == "" && v.haveRoom([]int{host}, append(pinned[host], m))
		})
	}
	for anyFreed := len(candidates) > 0; anyFreed; {
		anyFreed = false
		for _, host := range hosts {
			before := len(pinned[host])
			pinned[host] = slices.DeleteFunc(pinned[host], fitsElsewhere)
			anyFreed = anyFreed || len(pinned[host]) < before
		}
	}
	return !slices.ContainsFunc(candidates, fitsElsewhere)
}

// haveRoom reports whether some hosts together have the memory and resources for some VMs.
func (v *VMs) haveRoom(hosts []int, vms []*state.VM) bool {
	var (
		memory, wantedMemory float64
		units, wantedUnits   entities.Resources
		isUnlimited          = v.c.Run.Platform().Hosting().OvercommitMemory
	)
	for _, i := range hosts {
		host := v.c.Run.Host(i)
		memory, units = memory+host.Memory, units.Plus(host.Resources, +1)
		isUnlimited = isUnlimited || host.Memory == 0
	}
	for _, m := range vms {
		wantedMemory, wantedUnits = wantedMemory+m.Spec().Memory, wantedUnits.Plus(m.Spec().Resources, +1)
	}
	fitsMemory := resource.Fits(resource.Amounts{Memory: wantedMemory}, resource.Amounts{}, resource.Amounts{Cores: resource.AnyCores, Memory: memory})
	return (isUnlimited || fitsMemory) && units.Covers(wantedUnits)
}
