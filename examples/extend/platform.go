package main

import (
	"fmt"

	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
)

var racks = define.Platform("racks", "Racks of hosts, each rack of a random speed.", racksParams.build)

type racksParams struct {
	Racks int `default:"2" min:"1" max:"1e3"`
	Size  int `default:"4" min:"1" max:"1e3" doc:"hosts in each"`
}

func (p racksParams) build(key sim.Key) (hosts []entities.Host, _ *network.Topology, _ error) {
	for rack := range p.Racks {
		speed := 1e9 * (1 + key.Indexed(rack).Rand().Float64())
		for i := range p.Size {
			hosts = append(hosts, entities.Host{Name: fmt.Sprintf("r%dh%d", rack, i), Cores: 2, Speed: speed})
		}
	}
	return hosts, nil, nil // the scenario's keys give the network
}
