package program

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
)

type hostSpec struct {
	Name       string             `json:"name"`
	Site       string             `json:"site"`
	Cores      int                `json:"cores"`
	Speed      figure             `json:"speed"`
	Memory     figure             `json:"memory"`
	Tags       []string           `json:"tags"`
	Resources  map[string]float64 `json:"resources"`
	TimeShared bool               `json:"time_shared"`
	Price      float64            `json:"price"`
	IdleWatts  float64            `json:"idle_watts"`
	BusyWatts  float64            `json:"busy_watts"`
	CarriesVMs bool               `json:"carries_vms"`
	PStates    int                `json:"pstates"`
	Rests      []string           `json:"rests"`
	Rented     bool               `json:"rented"`
	Own        bool               `json:"own"`
}

func describeHosts(view *brokers.View, platform *entities.Platform) []hostSpec {
	specs := make([]hostSpec, view.NumHosts())
	for i := range specs {
		h, described := view.Host(i), &platform.Hosts()[i]
		idle, busy := h.Power()
		specs[i] = hostSpec{
			Name: h.Name(), Site: h.Site(), Cores: h.Cores(), Speed: figure(h.Speed()), Memory: figure(h.Memory()), Tags: described.Tags, Resources: amountsOf(h.Resources()),
			TimeShared: h.TimeShared(), Price: h.Price(), IdleWatts: idle, BusyWatts: busy, CarriesVMs: described.CarriesVMs,
			PStates: h.NumPStates(), Rests: restsOf(h), Rented: described.Rental != nil,
		}
	}
	for h := range view.Hosts() {
		specs[h.Index()].Own = true
	}
	return specs
}

func restsOf(h brokers.Host) (modes []string) {
	for _, mode := range []power.Mode{power.Off, power.Asleep} {
		if _, has := h.Rest(mode); has {
			modes = append(modes, mode.String())
		}
	}
	return modes
}

type hostState struct {
	Index      int    `json:"index"`
	Up         bool   `json:"up"`
	Mode       string `json:"mode"`
	Load       int    `json:"load"`
	FreeCores  int    `json:"free_cores"`
	FreeMemory figure `json:"free_memory"`
	Backlog    figure `json:"backlog"`
}

func stateOf(h brokers.Host) hostState {
	return hostState{h.Index(), h.Up(), h.Mode().String(), h.Load(), h.FreeCores(), figure(h.FreeMemory()), figure(h.Backlog())}
}

// sentHosts is what a program has been told of the hosts.
type sentHosts struct {
	told  []hostState
	loads brokers.LoadWatch
}

// changes returns the states that differ from those last sent, and remembers them. With all it looks at every host.
func (p *sentHosts) changes(view *brokers.View, all bool) (changed []hostState) {
	if p.told == nil {
		p.told = make([]hostState, view.NumHosts())
	}
	look := func(i int) {
		if now := stateOf(view.Host(i)); now != p.told[i] {
			p.told[i], changed = now, append(changed, now)
		}
	}
	loaded, known := p.loads.Changed(view)
	for i := 0; i < len(p.told) && (all || !known); i++ {
		look(i)
	}
	for _, i := range loaded {
		look(i)
	}
	return changed
}
