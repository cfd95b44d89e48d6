package slurm

import (
	"slices"
	"strings"
)

// bearing are the beginnings of the keys that bear on a schedule. Others, such as those of ports and logs, are passed over in silence.
var bearing = []string{
	"priority", "preempt", "select", "topology", "fairshare", "accountingstorageenforce", "jobsubmitplugins", "licenses", "downnodes",
	"maxmemper", "maxjobcount", "overtimelimit", "suspendtime", "completewait", "prolog", "epilog",
}

// changesNothing reports whether a value asks for no more than leaving the key out would.
func (p pair) changesNothing() bool {
	value := p.value[1+strings.IndexByte(p.value, '/'):] // as in preempt/none
	return indexOf([]string{"", "0", "NO", "OFF", "NONE", "UP", "ALL", "UNLIMITED", "INFINITE"}, value) >= 0
}

func (c *conf) leaveOut(what string) {
	if !slices.Contains(c.LeftOut, what) {
		c.LeftOut = append(c.LeftOut, what)
	}
}

// set reads a setting of the whole cluster.
func (c *conf) set(p pair) (err error) {
	weights := map[string]*float64{
		"priorityweightage": &c.WeightAge, "priorityweightjobsize": &c.WeightJobSize, "priorityweightfairshare": &c.WeightFairShare,
		"priorityweightpartition": &c.WeightPartition, "priorityweightqos": &c.WeightQOS,
	}
	switch key, value := strings.ToLower(p.key), strings.ToLower(p.value); {
	case weights[key] != nil:
		weight, err := p.whole(0)
		*weights[key] = float64(weight)
		return err
	case key == "schedulertype":
		if c.Backfill = value == "sched/backfill"; !c.Backfill && value != "sched/builtin" {
			return p.wrong("sched/backfill or sched/builtin")
		}
	case key == "prioritytype":
		c.hasPriorityType = true
		if c.Multifactor = value == "priority/multifactor"; !c.Multifactor && value != "priority/basic" {
			return p.wrong("priority/basic or priority/multifactor")
		}
	case key == "prioritydecayhalflife":
		c.HalfLife, err = p.seconds()
	case key == "prioritymaxage":
		c.MaxAge, err = p.seconds()
	case key == "prioritycalcperiod":
		if c.CalcPeriod, err = p.seconds(); err == nil && c.CalcPeriod < 1 {
			return p.wrong("at least a second")
		}
	case key == "priorityfavorsmall":
		c.FavorSmall, err = p.yes()
	case key == "selecttype" && (value == "select/cons_tres" || value == "select/cons_res"):
	case key == "selecttypeparameters":
		c.setSelection(p.value)
	case key == "schedulerparameters":
		return c.setScheduling(p.value)
	case key == "priorityflags":
		for flag := range strings.SplitSeq(p.value, ",") {
			if flag != "" && !strings.EqualFold(flag, "FAIR_TREE") {
				c.leaveOut(flag)
			}
		}
	case !p.changesNothing() && slices.ContainsFunc(bearing, func(prefix string) bool { return strings.HasPrefix(key, prefix) }):
		c.leaveOut(p.key)
	}
	return err
}

func (c *conf) setSelection(list string) {
	for item := range strings.SplitSeq(list, ",") {
		switch strings.ToUpper(item) {
		case "CR_CPU", "CR_CORE", "CR_SOCKET":
			c.CountsMemory = false
		case "CR_LLN":
			c.LeastLoaded = true
		case "", "CR_MEMORY", "CR_CPU_MEMORY", "CR_CORE_MEMORY", "CR_SOCKET_MEMORY":
		default:
			c.leaveOut(item)
		}
	}
}

func (c *conf) setScheduling(list string) error {
	counts := map[string]*int{"default_queue_depth": &c.QueueDepth, "bf_max_job_test": &c.MaxJobTest, "bf_max_job_user": &c.MaxJobUser}
	times := map[string]*float64{"sched_interval": &c.SchedInterval, "bf_interval": &c.BackfillInterval, "bf_resolution": &c.Resolution, "bf_window": &c.Window}
	for item := range strings.SplitSeq(list, ",") {
		key, value, _ := strings.Cut(strings.ToLower(item), "=")
		n, err := pair{key, value}.whole(1)
		switch {
		case key == "" || key == "batch_sched_delay" && value == "0" || key == "bf_max_job_user" && value == "0":
		case key == "bf_interval" && value == "-1":
			c.BackfillInterval = 0
		case counts[key] == nil && times[key] == nil || value == "-1":
			c.leaveOut(key)
		case err != nil:
			return err
		case counts[key] != nil:
			*counts[key] = n
		case key == "bf_window":
			c.Window = float64(n) * minute
		default:
			*times[key] = float64(n)
		}
	}
	return nil
}
