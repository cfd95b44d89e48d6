package program

import "github.com/gridloom/gridloom/brokers"

type vmSpec struct {
	Index     int                `json:"index"`
	Name      string             `json:"name"`
	Cores     int                `json:"cores"`
	Speed     figure             `json:"speed"`
	Memory    float64            `json:"memory"`
	Resources map[string]float64 `json:"resources"`
	Guest     *int               `json:"guest"`
}

// sentVMs are the VMs that a program has been sent, by index.
type sentVMs map[int]brokers.VM

func (p sentVMs) describe(vm brokers.VM) vmSpec {
	p[vm.Index()] = vm
	spec := vmSpec{Index: vm.Index(), Name: vm.Name(), Cores: vm.Cores(), Speed: figure(vm.Speed()), Memory: vm.Memory(), Resources: amountsOf(vm.Resources())}
	if guest, hasTasks := vm.Guest(); hasTasks {
		spec.Guest = new(guest.Index())
	}
	return spec
}

func (p sentVMs) pending(view *brokers.View) (specs []vmSpec) {
	for vm := range view.PendingVMs() {
		specs = append(specs, p.describe(vm))
	}
	return specs
}

// A runningVM is described in full, as first-fit may have placed it.
type runningVM struct {
	vmSpec
	Host   int    `json:"host"`
	Target *int   `json:"target"`
	Demand figure `json:"demand"`
}

func (p sentVMs) running(view *brokers.View) (vms []runningVM) {
	for carrier := range view.Carriers() {
		for vm := range carrier.VMs() {
			if host, _ := vm.Host(); host != carrier || !vm.Running() {
				continue
			}
			one := runningVM{vmSpec: p.describe(vm), Host: carrier.Index(), Demand: figure(vm.Demand())}
			if target, migrating := vm.Target(); migrating {
				one.Target = new(target.Index())
			}
			vms = append(vms, one)
		}
	}
	return vms
}
