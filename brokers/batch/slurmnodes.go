package batch

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/resource"
)

// A slurmCluster is the books of [slurm]. It chooses among single nodes, and so has no use for pools.
type slurmCluster struct {
	now        float64
	nodes      []slurmNode
	partitions []*slurmPartition
	byName     map[string]*slurmPartition // the default one is also under ""
	down       int
	round      int // counts the passes of the main loop and of backfill
}

type slurmNode struct {
	// What a search reads comes first, to share a line of the cache.
	index   int
	version int            // counts the changes of its tenants, from 1
	windows []brokers.Span // in order: its advance reservations, and in a pass of backfill those of jobs
	up      bool

	isBooked     bool // some of its windows are those of jobs
	closedIn     int  // the round in which a job that waits has closed it
	slurmVacancy      // now

	tenants   []slurmTenant  // by their ends
	outlook   []slurmVacancy // after each of those
	outlookOf int            // version

	weight   int
	host     brokers.Host
	used     resource.Amounts
	reserved []brokers.Span
}

// A slurmVacancy is what a node has free from some time on.
type slurmVacancy struct {
	from  float64
	room  resource.Room
	units resource.Counts
}

type slurmTenant struct {
	job   *slurmJob
	cores int
	end   float64 // by its time limit
}

type slurmShare struct {
	node  *slurmNode
	cores int
}

type slurmPartition struct {
	entities.Partition
	nodes     []*slurmNode
	sites     []*slurmSite
	mostCores int // of a node
	closedIn  int
	group     *slurmPartition // the same for all that share nodes, even by way of others
}

// A slurmSite is those nodes of a partition that can run a job together, by their weights.
type slurmSite struct {
	nodes   []*slurmNode
	roomy   []*slurmNode // all that had a free core
	roomyIn int          // in this round
	soonest []*slurmNode // see [slurm.earliest]
}

// open gives the cluster a partition of all nodes, for jobs that name none, unless some other is the default.
func (c *slurmCluster) open(view *brokers.View, settings *entities.Slurm) {
	for host := range view.Hosts() {
		c.nodes = append(c.nodes, slurmNode{
			host: host, index: len(c.nodes), version: 1, weight: settings.Weights[host.Name()],
			slurmVacancy: slurmVacancy{room: resource.RoomIn(host.Capacity()), units: host.Resources()},
		})
	}
	c.byName = map[string]*slurmPartition{}
	for _, p := range settings.Partitions {
		tag := p.Tag()
		c.addPartition(p, func(host brokers.Host) bool { return host.HasTag(tag) })
	}
	if c.byName[""] == nil {
		c.addPartition(entities.Partition{Tier: 1, JobFactor: 1}, func(brokers.Host) bool { return true })
	}
	c.groupPartitions()
	c.inspect()
}

func (c *slurmCluster) groupPartitions() {
	firstOf := make([]*slurmPartition, len(c.nodes))
	for _, p := range c.partitions {
		p.group = p
		for _, n := range p.nodes {
			firstOf[n.index] = cmp.Or(firstOf[n.index], p)
			for i, other := 0, firstOf[n.index].group; other != p && i < len(c.partitions); i++ {
				if c.partitions[i].group == other {
					c.partitions[i].group = p
				}
			}
		}
	}
}

func (c *slurmCluster) addPartition(settings entities.Partition, has func(brokers.Host) bool) {
	p, sites := &slurmPartition{Partition: settings}, map[int]*slurmSite{}
	for i := range c.nodes {
		if n := &c.nodes[i]; has(n.host) {
			p.nodes, p.mostCores = append(p.nodes, n), max(p.mostCores, n.host.Cores())
		}
	}
	slices.SortStableFunc(p.nodes, func(a, b *slurmNode) int { return cmp.Compare(a.weight, b.weight) })
	for _, n := range p.nodes {
		site := sites[n.host.SiteIndex()]
		if site == nil {
			site = new(slurmSite)
			sites[n.host.SiteIndex()], p.sites = site, append(p.sites, site)
		}
		site.nodes = append(site.nodes, n)
	}
	c.partitions, c.byName[p.Name] = append(c.partitions, p), p
	if p.Default {
		c.byName[""] = p
	}
}

// partitionOf takes the task's from its log, or else from the tags that it needs.
func (c *slurmCluster) partitionOf(task brokers.Task) *slurmPartition {
	if name := task.Partition(); name != "" && c.byName[name] != nil {
		return c.byName[name]
	}
	for i := 0; len(task.Needs()) > 0 && i < len(c.partitions); i++ {
		if slices.Contains(task.Needs(), c.partitions[i].Tag()) {
			return c.partitions[i]
		}
	}
	return c.byName[""]
}

// inspect notes failures, repairs and advance reservations.
func (c *slurmCluster) inspect() {
	c.down = 0
	for i := range c.nodes {
		n := &c.nodes[i]
		n.up, n.reserved = n.host.Up(), slices.AppendSeq(n.reserved[:0], n.host.Reservations())
		n.windows = append(n.windows[:0], n.reserved...)
		if !n.up {
			c.down++
		}
	}
}

func (p *slurmPartition) close(round int) {
	p.closedIn = round
	for _, n := range p.nodes {
		n.closedIn = round
	}
}

func (p *slurmPartition) fewestNodes(j *slurmJob) int {
	each := cmp.Or(j.perHost, p.mostCores, 1)
	return (j.cores + each - 1) / each
}

// withRoom returns at least the nodes that have a free core. Within a round they only lose some.
func (site *slurmSite) withRoom(round int) []*slurmNode {
	if site.roomyIn != round {
		site.roomyIn, site.roomy = round, site.roomy[:0]
		for _, n := range site.nodes {
			if n.room.Cores > 0 && n.up {
				site.roomy = append(site.roomy, n)
			}
		}
	}
	return site.roomy
}

// couldRun reports whether the job's partition could run it if it were idle.
func (j *slurmJob) couldRun(estimate func(brokers.Task, brokers.Host) float64, mustBeUp bool) bool {
	return slices.ContainsFunc(j.partition.sites, func(site *slurmSite) bool {
		missing, named := j.cores, len(j.named)
		for i := 0; i < len(site.nodes) && (missing > 0 || named > 0); i++ {
			if n := site.nodes[i]; (n.up || !mustBeUp) && estimate(j.task, n.host) < never {
				missing -= cmp.Or(j.perHost, n.host.Cores())
				if slices.Contains(j.named, n.host) {
					named--
				}
			}
		}
		return missing <= 0 && named == 0
	}) && (!mustBeUp || j.task.RunsOnHostsUp())
}

func (j *slurmJob) occupyNodes(shares []slurmShare, end float64) {
	j.taken = shares
	for _, share := range shares {
		n := share.node
		at, _ := slices.BinarySearchFunc(n.tenants, end, func(t slurmTenant, end float64) int { return cmp.Compare(t.end, end) })
		n.tenants = slices.Insert(n.tenants, at, slurmTenant{j, share.cores, end})
		n.book(j, share.cores, +1)
	}
}

func (j *slurmJob) vacate() {
	for _, share := range j.taken {
		n := share.node
		n.tenants = slices.DeleteFunc(n.tenants, func(t slurmTenant) bool { return t.job == j })
		n.book(j, share.cores, -1)
	}
}

func (n *slurmNode) book(j *slurmJob, cores, sign int) {
	n.used.Add(j.needs(cores), sign)
	n.room, n.units = resource.RoomIn(n.host.Capacity()).Less(n.used), n.units.Plus(j.resources, -sign)
	n.version++
}

// future returns what the node has free as its tenants reach their time limits.
func (n *slurmNode) future() []slurmVacancy {
	if n.outlookOf != n.version {
		n.outlookOf, n.outlook = n.version, n.outlook[:0]
		idle, used, units := resource.RoomIn(n.host.Capacity()), n.used, n.units
		for _, t := range n.tenants {
			used.Add(t.job.needs(t.cores), -1)
			units = units.Plus(t.job.resources, +1)
			if len(n.outlook) > 0 && n.outlook[len(n.outlook)-1].from == t.end {
				n.outlook = n.outlook[:len(n.outlook)-1]
			}
			n.outlook = append(n.outlook, slurmVacancy{t.end, idle.Less(used), units})
		}
	}
	return n.outlook
}

// offer returns how many cores a job can have in the vacancy.
func (v *slurmVacancy) offer(j *slurmJob) int {
	if !v.room.Holds(j.needs(j.unit())) || len(j.resources) > 0 && !v.hasUnits(j) {
		return 0
	} else if j.perHost == 0 {
		return v.room.Cores
	}
	return j.perHost
}

func (v *slurmVacancy) hasUnits(j *slurmJob) bool {
	const rounding = 1e-9 // of sums of shares
	return !slices.ContainsFunc(j.resources, func(need resource.Count) bool { return need.Amount > v.units.Of(need.Name)+rounding })
}

// clearFrom returns the first start, from the given one on, of a run that meets none of the node's windows.
func (n *slurmNode) clearFrom(start, length float64) float64 {
	for _, window := range n.windows {
		if window.Start >= start+length && window.Start > start {
			break
		} else if window.Finish > start {
			start = window.Finish
		}
	}
	return start
}
