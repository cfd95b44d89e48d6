package brokertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gridloom/gridloom/entities"
)

// slurmCluster has a slurm.conf be the platform, and often the output of sacct the workload.
func (m *mixer) slurmCluster(s *sample) {
	var conf []string
	sometimes := func(lines ...string) {
		if m.IntN(2) == 0 {
			conf = append(conf, m.oneOf(lines...))
		}
	}
	sometimes("SchedulerType=sched/builtin", "SchedulerType=sched/backfill", "SchedulerType=sched/backfill")
	sometimes("SchedulerParameters=bf_interval=1,bf_resolution=1", "SchedulerParameters=bf_interval=2,bf_window=1,bf_max_job_user=1",
		"SchedulerParameters=default_queue_depth=1,sched_interval=3,bf_max_job_test=2")
	sometimes("PriorityType=priority/multifactor\nPriorityWeightJobSize=100\nPriorityFavorSmall=YES", "PriorityWeightPartition=50\nPriorityWeightQOS=100",
		"PriorityWeightAge=1000\nPriorityWeightFairshare=500\nPriorityMaxAge=1\nPriorityDecayHalfLife=1\nPriorityCalcPeriod=1")
	sometimes("SelectTypeParameters=CR_Core_Memory", "SelectTypeParameters=CR_CPU,CR_LLN")
	nodes := m.count("many hosts", 5, 17)
	for i := range nodes {
		s.hosts = append(s.hosts, item{name: fmt.Sprint("p", i)})
		conf = append(conf, fmt.Sprintf("NodeName=p%d CPUs=%d", i, 1+m.IntN(4))+
			m.oneOf("", " RealMemory=4", " RealMemory=6")+m.oneOf("", " Gres=gpu:2", " Gres=gpu:a100:1 Features=gpu")+m.oneOf("", "", " Weight=2"))
	}
	conf = append(conf, "PartitionName=main Nodes=ALL Default=YES"+m.oneOf("", "", " LLN=YES", " DefaultTime=1", " MaxNodes=2"),
		fmt.Sprintf("PartitionName=short Nodes=p[%d-%d]", m.IntN(nodes), nodes-1)+m.oneOf("", " MaxTime=1", " PriorityTier=2", " PriorityJobFactor=3", " MinNodes=2"))
	s.platformUse.name = m.write("conf", conf)
	m.on["chain"], m.on["rentals"] = false, false
	if s.workloadUse.name == "" && m.refused&(entities.MultiCore|entities.MultiHost) == 0 && m.IntN(2) == 0 {
		s.workloadUse.name = m.write("txt", m.sacct())
	}
}

func (m *mixer) sacct() []string {
	const epoch = 1_700_000_000
	rows := []string{"JobID|User|Account|Partition|QOS|Submit|Start|ElapsedRaw|TimelimitRaw|State|AllocTRES"}
	for id := range m.count("many tasks", 14, 40) {
		submit := epoch + m.IntN(12)
		rows = append(rows, fmt.Sprintf("%d|%s|%s|%s|%d|%d|%s|%s|COMPLETED|%s", id+1, m.oneOf("ann|physics", "bo|physics", "bo|maths"),
			m.oneOf("main", "main", "short"), m.oneOf("normal", "high"), submit, submit+m.IntN(9), m.oneOf("0", "1", "2", "6", "12", "70"), m.oneOf("1", "1", "2", "UNLIMITED"),
			m.oneOf("cpu=1,node=1", "cpu=2,node=1", "cpu=2,node=2", "cpu=3,node=2")+m.oneOf("", "", ",mem=2M", ",mem=4M")+m.oneOf("", "", "", ",gres/gpu=1", ",gres/gpu=2")))
	}
	return rows
}

// write returns the path of a new file.
func (m *mixer) write(extension string, lines []string) string {
	path := filepath.Join(m.folder, fmt.Sprintf("%x.%s", m.Uint64(), extension))
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
		panic(err)
	}
	return path
}

// inputFiles returns the files that a sample names, as they are gone once the test has ended.
func (s sample) inputFiles() (text string) {
	for _, path := range []string{s.platformUse.name, s.workloadUse.name} {
		if content, err := os.ReadFile(path); err == nil && filepath.IsAbs(path) {
			text += fmt.Sprintf("\n%s:\n%s", path, content)
		}
	}
	return text
}
