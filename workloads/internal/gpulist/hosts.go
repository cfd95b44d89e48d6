package gpulist

import (
	"slices"
	"strconv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
)

const (
	coreSpeed = 1e9 // the default reference speed, at which tasks take their recorded times
	milli     = 1000
	mebibyte  = 1 << 20
	gibibyte  = 1 << 30
)

func nodeColumns() layout { return layout{"sn", "cpu_milli", "memory_mib", "gpu"} }

func clusterColumns() layout {
	return layout{"num_switch", "num_node_p_switch", "num_gpu_p_node", "num_cpu_p_node", "mem_p_node"}
}

// IsNodes reports whether the text is a node list of Alibaba's.
func IsNodes(text []byte) bool { return nodeColumns().heads(text) }

// IsCluster reports whether the text is a cluster of Tiresias'.
func IsCluster(text []byte) bool { return clusterColumns().heads(text) }

// ReadNodes returns a host for each node, tagged with the model of its GPUs, and how many rows were of no use.
func ReadNodes(file *input.File, notes *input.Notes) (_ []entities.Host, skipped int, _ error) {
	r, err := newReader(file, notes, nodeColumns(), nodeColumns(), "model")
	if err != nil {
		return nil, 0, err
	}
	r.isWhole = true
	hosts, err := readRows(r, "node", func() entities.Host {
		h := entities.Host{Name: r.filled("sn"), Speed: coreSpeed, Line: r.row.Line}
		millicores := r.count("cpu_milli", milli)
		h.Cores, h.Memory, h.Resources = millicores/milli, float64(r.count("memory_mib", 1))*mebibyte, gpus(float64(r.count("gpu", 0)))
		if model := r.text("model"); model != "" {
			h.Tags = []string{model}
		}
		if millicores%milli != 0 && r.unusable == "" {
			notes.Add(h.Line, "cpu_milli rounded down to whole cores")
		}
		return h
	})
	return hosts, r.skipped, err
}

// ReadCluster returns the equal hosts that the only row describes. They share a site, as a job may span switches.
func ReadCluster(file *input.File, notes *input.Notes) ([]entities.Host, error) {
	r, err := newReader(file, notes, clusterColumns(), clusterColumns())
	if err != nil {
		return nil, err
	}
	type cluster struct {
		nodes int
		each  entities.Host
	}
	r.isWhole = true
	rows, err := readRows(r, "cluster", func() cluster {
		return cluster{r.count("num_switch", 1) * r.count("num_node_p_switch", 1), entities.Host{
			Cores: r.count("num_cpu_p_node", 1), Speed: coreSpeed, Memory: float64(r.count("mem_p_node", 1)) * gibibyte,
			Resources: gpus(float64(r.count("num_gpu_p_node", 0))), Line: r.row.Line,
		}}
	})
	switch {
	case err != nil:
		return nil, err
	case len(rows) > 1:
		return nil, file.At(rows[1].each.Line).Errorf("a cluster has one row, and this is a second")
	case rows[0].nodes > entities.MaxHosts:
		return nil, file.At(rows[0].each.Line).Errorf("it has %d nodes, and the limit is %d", rows[0].nodes, entities.MaxHosts)
	}
	hosts := slices.Repeat([]entities.Host{rows[0].each}, rows[0].nodes)
	for i := range hosts {
		hosts[i].Name = "node" + strconv.Itoa(i+1)
	}
	return hosts, nil
}

func gpus(amount float64) entities.Resources {
	if amount == 0 {
		return nil
	}
	return entities.Resources{{Name: gpu, Amount: amount}}
}
