package definition

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
)

// ForWorkload is what a workload's constructor is given. Target is always *workloads.Target, which cannot be named here.
type ForWorkload[Target any] struct {
	Key    sim.Key
	Target Target
}

// Hosts are what a platform's constructor makes of a key.
type Hosts struct {
	List    []entities.Host
	Network *network.Topology // or nil
}
