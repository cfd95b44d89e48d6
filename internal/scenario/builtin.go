package scenario

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/bag"
	"github.com/gridloom/gridloom/brokers/batch"
	"github.com/gridloom/gridloom/brokers/cloud"
	"github.com/gridloom/gridloom/brokers/comm"
	"github.com/gridloom/gridloom/brokers/dag"
	"github.com/gridloom/gridloom/brokers/energy"
	"github.com/gridloom/gridloom/brokers/grid"
	"github.com/gridloom/gridloom/brokers/refine"
	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
	"github.com/gridloom/gridloom/workloads"
)

func builtInBrokers() []brokers.Definition {
	return slices.Concat(
		definition.InFamily("independent tasks", bag.Brokers()),
		definition.InFamily("workflows", dag.Brokers()),
		definition.InFamily("queues", batch.Brokers()),
		definition.InFamily("sites and markets", grid.Brokers()),
		definition.InFamily("energy and carbon", energy.Brokers()),
		definition.InFamily("communication", comm.Brokers()),
		definition.InFamily("clouds", cloud.Brokers()),
		definition.InFamily("workflows", refine.Brokers()),
	)
}

func builtInWorkloads() []define.Definition {
	return []define.Definition{
		define.Workload("wien2k", "The WIEN2k chemistry workflow: two parallel sections, much data.", workloads.WIEN2K.Generate),
		define.Workload("random-dag", "The random layered graphs of Topcuoglu, Hariri and Wu.", workloads.RandomDAG.Generate),
		define.Workload("gaussian-elimination", "Pivots and column updates, in ever narrower steps.", workloads.GaussianElimination.Generate),
		define.Workload("fft", "The fast Fourier transform: a tree of calls, then butterflies.", workloads.FFT.Generate),
		define.Workload("fork-join", "Stages in which one task feeds many, which all feed one.", workloads.ForkJoin.Generate),
		define.Workload("laplace", "A wavefront over a square grid.", workloads.Laplace.Generate),
		define.Workload("in-tree", "A full tree, from the leaves to the root.", workloads.InTree.Generate),
		define.Workload("out-tree", "A full tree, from the root to the leaves.", workloads.OutTree.Generate),
		define.Workload("frames", "An MPI program whose first host streams batches of frames to the others.", workloads.Frames.Generate),
		define.Workload("batch-jobs", "Jobs of several hosts with walltimes, for a queue.", workloads.BatchJobs.Generate),
		define.Workload("lublin", "The batch jobs of Lublin and Feitelson's model, with its daily cycle.", workloads.Lublin.Generate),
		define.Workload("nightly-jobs", "A job each night, which may start within a window around its usual time.", workloads.NightlyJobs.Generate),
		define.Workload("training-jobs", "Long jobs that arrive in office hours, and are due on a later morning.", workloads.TrainingJobs.Generate),
		define.Workload("data-jobs", "Jobs that read shared files, whose popularity follows Zipf's law.", workloads.DataJobs.Generate),
		define.Workload("bag", "Independent tasks, whose work follows a distribution.", workloads.Bag.Generate),
		define.Workload("etc", "Independent tasks with a time on each machine.", workloads.ETC.Generate).
			Detailing("The twelve classes are those of Braun et al. (2001)."),
		define.Workload("qos", "Independent tasks, some of which need the machines tagged qos.", workloads.QoS.Generate),
		define.Workload("refinement", "A block for each host, to be placed, whose pieces are dealt round all hosts.", workloads.Refinement.Generate),
		define.Workload("redistribution", "An array that is recut from one list of consecutive pieces into another.", workloads.Redistribution.Generate),
		define.Workload("broadcast", "One message that every host must get.", workloads.Broadcast.Generate),
		define.Workload("matmul", "A matrix product, which a broker may split by rows among hosts.", workloads.MatMul.Generate),
		define.Workload("planetlab-like", "VMs with made-up demand curves, like a day of PlanetLab traces.", workloads.PlanetLabLike.Generate),
	}
}

func builtInPlatforms() []define.Definition {
	return []define.Definition{
		define.Platform("metacentrum", "The Czech national grid: 254 hosts with 559 cores.", metaCentrum.Build).
			Detailing("Their links are assumed to be 1Gbps, unless bandwidth is given."),
		define.Platform("cms-testbed", "The data grid of OptorSim's examples.", workloads.CMSTestbed.Build).
			Detailing("It has 20 sites with caches, 8 routers and 31 links."),
		define.Platform("clusters", "Clusters with a cost per byte from each to each, given or random.", workloads.Clusters.Build).
			Detailing("The hosts are p0, p1 and so on, with one core each. Each cluster is a site."),
		define.Platform("switched", "A random network of switches, with workstations of mixed speeds and overheads.", workloads.Switched.Build).
			Detailing("The hosts are p0, p1 and so on, with one core each. Each switch is a site."),
		define.Platform("planetlab-hosts", "The data centre of CloudSim's PlanetLab examples.", workloads.PlanetLabHosts.Build).
			Detailing("It has two kinds of server, with their SPECpower figures."),
		define.Platform(recordedPlatform, "The machines on which the workload, a WfFormat file, was recorded.", recordedParams.build),
	}
}

type metaCentrum struct{}

// metaCentrumBandwidth is our assumption, 1Gbps, as the source of the hosts gives no network.
const metaCentrumBandwidth units.Bandwidth = 125e6

func (metaCentrum) Build(sim.Key) ([]entities.Host, *network.Topology, error) {
	return workloads.MetaCentrum(), nil, nil
}

func (metaCentrum) Random() bool { return false }
