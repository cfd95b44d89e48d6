package cloud

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// window is how many samples of a VM's demand are kept.
const window = 30

// A VM is a virtual machine, and what has been measured of it. It is valid during the call
// of the rule that gets it.
type VM struct {
	vm           brokers.VM
	needs        brokers.Amounts
	resources    entities.Resources
	cores, speed float64
	hasTasks     bool
	// samples are oldest first: flop/s, or if it has tasks busy cores, as those take whatever
	// speed they are given.
	samples []float64
	movable bool // it runs, is not migrating, and has not been moved in this round
}

func newVM(vm brokers.VM) *VM {
	_, hasTasks := vm.Guest()
	return &VM{vm: vm, needs: vm.Amounts(), resources: vm.Resources(), cores: float64(vm.Cores()), speed: vm.Speed(), hasTasks: hasTasks}
}

// VM returns the VM as any broker sees it.
func (m *VM) VM() brokers.VM { return m.vm }

// DemandOn returns the flop per second that the VM would want on a host, by its last sample.
// Until it has one, and so always under [Place], it counts at its full speed.
func (m *VM) DemandOn(host *Carrier) float64 {
	if len(m.samples) == 0 {
		return float64(m.cores * min(m.speed, host.speed))
	}
	return float64(m.samples[len(m.samples)-1] * m.unitOn(host))
}

// HistoryOn returns the same for each of up to 30 samples, oldest first.
func (m *VM) HistoryOn(host *Carrier) []float64 {
	history := make([]float64, len(m.samples))
	m.addTo(history, m.unitOn(host))
	return history
}

func (m *VM) unitOn(host *Carrier) float64 {
	if m.hasTasks {
		return min(m.speed, host.speed)
	}
	return 1
}

// addTo adds the samples to the end of a history that is at least as long.
func (m *VM) addTo(history []float64, unit float64) {
	history = history[len(history)-len(m.samples):]
	for i, sample := range m.samples {
		history[i] += float64(sample * unit)
	}
}

// measure takes a sample of a running VM.
func (m *VM) measure() {
	sample := m.vm.Demand()
	host, _ := m.vm.Host()
	if m.hasTasks {
		sample /= min(m.speed, host.RestingSpeed())
	}
	if len(m.samples) == window {
		m.samples = append(m.samples[:0], m.samples[1:]...)
	}
	m.samples = append(m.samples, sample)
}

// coreDemand returns the speed below which a host's cores would hold the VM back more than its present one's do.
func (m *VM) coreDemand(on *Carrier) float64 {
	demand := m.DemandOn(on)
	if m.hasTasks && demand > 0 {
		return m.unitOn(on)
	}
	return min(on.speed, demand/m.cores)
}
