package slurm

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
)

// A conf is a slurm.conf as it is being read.
type conf struct {
	entities.Slurm
	notes *input.Notes
	speed float64

	hasPriorityType bool

	hosts             []entities.Host
	byName            map[string]int
	nodeSets          map[string][]int
	nodeDefaults      []pair
	partitionDefaults []pair
}

// ReadConf returns the nodes of a slurm.conf, whose cores have the given speed, and how they are scheduled. Open may be nil.
func ReadConf(file *input.File, open Opener, speed float64, notes *input.Notes) ([]entities.Host, *entities.Slurm, error) {
	statements, err := statementsOf(file, open, 0, 0)
	if err != nil {
		return nil, nil, err
	}
	c := conf{Slurm: entities.DefaultSlurm(), notes: notes, speed: speed, byName: map[string]int{}, nodeSets: map[string][]int{}}
	c.Weights = map[string]int{}
	// Slurm reads all nodes before the first set or partition, wherever they stand.
	stage := func(s statement) int { return indexOf([]string{"NodeSet", "PartitionName"}, s.pairs[0].key) }
	slices.SortStableFunc(statements, func(a, b statement) int { return stage(a) - stage(b) })
	for _, s := range statements {
		if stage(s) >= 0 && len(c.hosts) == 0 {
			break
		} else if err := c.read(s); err != nil {
			return nil, nil, s.at.Locate(err)
		}
	}
	if len(c.hosts) == 0 {
		return nil, nil, errors.New("no line has NodeName, so there are no nodes")
	}
	if !c.hasPriorityType && c.HasWeights() { // without weights, the two are the same
		c.Multifactor = true
		notes.Add(0, "missing PriorityType taken as priority/multifactor, the default since Slurm 23.11")
	}
	return c.hosts, &c.Slurm, nil
}

func (c *conf) read(s statement) error {
	head, rest := s.pairs[0], s.pairs[1:]
	isDefault := strings.EqualFold(head.value, "DEFAULT")
	switch {
	case head.is("NodeName") && isDefault:
		c.nodeDefaults = append(c.nodeDefaults, rest...)
	case head.is("NodeName"):
		return c.addNodes(head.value, slices.Concat(c.nodeDefaults, rest), s.line)
	case head.is("NodeSet"):
		return c.addNodeSet(head.value, rest)
	case head.is("PartitionName") && isDefault:
		c.partitionDefaults = append(c.partitionDefaults, rest...)
	case head.is("PartitionName"):
		return c.addPartition(head.value, slices.Concat(c.partitionDefaults, rest))
	default:
		for _, p := range s.pairs {
			if err := c.set(p); err != nil {
				return err
			}
		}
	}
	return nil
}

// addressing are the keys of a node that make no difference to a schedule.
var addressing = []string{"NodeAddr", "NodeHostname", "BcastAddr", "Port", "Reason", "TmpDisk", "CpuBind"}

func (c *conf) addNodes(list string, pairs []pair, line int) (err error) {
	host := entities.Host{Speed: c.speed, Line: line}
	var sockets, memory, systemMemory int
	boards, socketsPerBoard, cores, threads, weight := 1, 1, 1, 1, 1
	for _, p := range pairs {
		switch strings.ToLower(p.key) {
		case "cpus", "procs":
			host.Cores, err = p.whole(1)
		case "boards":
			boards, err = p.whole(1)
		case "sockets":
			sockets, err = p.whole(1)
		case "socketsperboard":
			socketsPerBoard, err = p.whole(1)
		case "corespersocket":
			cores, err = p.whole(1)
		case "threadspercore":
			threads, err = p.whole(1)
		case "realmemory":
			memory, err = p.whole(1)
		case "memspeclimit":
			systemMemory, err = p.whole(0)
		case "weight":
			weight, err = p.whole(0)
		case "feature", "features":
			host.Tags = strings.FieldsFunc(p.value, func(r rune) bool { return r == ',' })
		case "gres":
			host.Resources, err = c.resources(p, line)
		case "state":
			if indexOf([]string{"UNKNOWN", "IDLE", "CLOUD"}, p.value) < 0 {
				c.notes.Add(line, "nodes with "+p.String()+" taken as up")
			}
		default:
			if !p.is(addressing...) {
				c.notes.Add(line, p.key+" of nodes left out")
			}
		}
		if err != nil {
			return err
		}
	}
	if memory == 0 {
		c.notes.Add(line, "nodes without RealMemory given no limit of memory")
	} else if systemMemory >= memory {
		return errors.New("MemSpecLimit leaves jobs none of the RealMemory")
	}
	threadsInAll := float64(boards) * float64(cmp.Or(sockets, socketsPerBoard)) * float64(cores) * float64(threads)
	host.Cores, host.Memory = cmp.Or(host.Cores, int(min(threadsInAll, entities.MaxCores))), float64(max(0, memory-systemMemory))*mebibyte
	names, err := expand(list)
	if list == "" || strings.ContainsAny(list, " =") {
		return fmt.Errorf("NodeName must be a host list such as n[1-4], not %q", list)
	} else if len(c.hosts)+len(names) > mostNodes {
		return fmt.Errorf("there are more than %d nodes", mostNodes)
	}
	for _, host.Name = range names {
		if _, known := c.byName[host.Name]; known {
			c.notes.Add(line, "node that is named again left as it was")
			continue
		}
		host.Tags = slices.Clip(host.Tags) // each gets those of its partitions
		c.byName[host.Name], c.Weights[host.Name], c.hosts = len(c.hosts), weight, append(c.hosts, host)
	}
	return err
}

// resources reads Gres, as in "gpu:a100:4,gpu:t4:2". A typed GPU counts both as its type and as a GPU.
func (c *conf) resources(p pair, line int) (all entities.Resources, _ error) {
	for item := range strings.SplitSeq(p.value, ",") {
		parts, amount := strings.Split(item, ":"), int32(1)
		if item == "" {
			continue
		} else if parts[0] != gpu || slices.Contains(parts, "no_consume") {
			c.notes.Add(line, "generic resource "+parts[0]+" left out")
			continue
		}
		if n, ok := count(parts[len(parts)-1]); ok {
			parts, amount = parts[:len(parts)-1], n
		}
		if len(parts) > 2 {
			return nil, p.wrong("a list such as gpu:4 or gpu:a100:4")
		}
		for i := 0; i < len(parts) && amount > 0; i++ {
			all = all.Plus(entities.Resources{{Name: resourceName(strings.Join(parts[:i+1], ":")), Amount: float64(amount)}}, +1)
		}
	}
	return all, nil
}

func (c *conf) addNodeSet(name string, pairs []pair) error {
	members := []int{}
	for _, p := range pairs {
		if p.is("Nodes") {
			nodes, err := c.nodesIn(p.value)
			if err != nil {
				return err
			}
			members = append(members, nodes...)
		}
		for i := 0; p.is("Feature") && i < len(c.hosts); i++ {
			if slices.Contains(c.hosts[i].Tags, p.value) {
				members = append(members, i)
			}
		}
	}
	c.nodeSets[name] = members
	return nil
}

// nodesIn returns those of a list, which may name sets.
func (c *conf) nodesIn(list string) (nodes []int, _ error) {
	names, err := expand(strings.TrimSpace(list))
	for _, name := range names {
		if i, known := c.byName[name]; known {
			nodes = append(nodes, i)
		} else if set, known := c.nodeSets[name]; known {
			nodes = append(nodes, set...)
		} else if strings.EqualFold(name, "ALL") {
			nodes = slices.AppendSeq(nodes, maps.Values(c.byName))
		} else {
			return nil, fmt.Errorf("no line defines the node %q", name)
		}
	}
	return nodes, err
}

func (c *conf) addPartition(name string, pairs []pair) (err error) {
	if slices.ContainsFunc(c.Partitions, func(p entities.Partition) bool { return p.Name == name }) {
		return fmt.Errorf("two partitions are called %q", name)
	}
	partition := entities.Partition{Name: name, Tier: 1, JobFactor: 1}
	var nodes []int
	for _, p := range pairs {
		switch strings.ToLower(p.key) {
		case "nodes":
			nodes, err = c.nodesIn(p.value)
		case "default":
			partition.Default, err = p.yes()
		case "lln":
			partition.LeastLoaded, err = p.yes()
		case "maxtime":
			partition.MaxTime, err = p.seconds()
		case "defaulttime":
			partition.DefaultTime, err = p.seconds()
		case "minnodes":
			partition.MinNodes, err = p.whole(0)
		case "maxnodes":
			partition.MaxNodes = 0
			if !isUnlimited(p.value) {
				partition.MaxNodes, err = p.whole(1)
			}
		case "prioritytier":
			partition.Tier, err = p.whole(0)
		case "priorityjobfactor":
			partition.JobFactor, err = p.whole(0)
		case "priority": // the older key for both
			partition.Tier, err = p.whole(0)
			partition.JobFactor = partition.Tier
		default:
			if !p.is("Hidden") && !p.changesNothing() {
				c.leaveOut(p.key + " of partitions")
			}
		}
		if err != nil {
			return err
		}
	}
	for i := 0; partition.Default && i < len(c.Partitions); i++ {
		c.Partitions[i].Default = false
	}
	c.Partitions = append(c.Partitions, partition)
	for _, i := range nodes {
		if host := &c.hosts[i]; !slices.Contains(host.Tags, partition.Tag()) {
			host.Tags = append(host.Tags, partition.Tag())
		}
	}
	return nil
}
