package entities

// Slurm is how a slurm.conf has a platform scheduled. Times are in seconds. The broker slurm follows it.
type Slurm struct {
	Partitions   []Partition
	Weights      map[string]int // by host; the lower is used first
	CountsMemory bool           // or else jobs take none
	LeastLoaded  bool           // CR_LLN

	QueueDepth    int // default_queue_depth
	SchedInterval float64

	Backfill               bool
	BackfillInterval       float64 // 0 turns it off too
	Resolution, Window     float64
	MaxJobTest, MaxJobUser int // a MaxJobUser of 0 is no limit

	Multifactor                                                           bool
	WeightAge, WeightJobSize, WeightFairShare, WeightPartition, WeightQOS float64
	MaxAge, CalcPeriod                                                    float64
	HalfLife                                                              float64 // 0 is no decay
	FavorSmall                                                            bool

	LeftOut []string // the other settings that bear on a schedule
}

// DefaultSlurm returns what Slurm does unless it is told otherwise.
func DefaultSlurm() Slurm {
	const day = 86400
	return Slurm{
		CountsMemory: true, QueueDepth: 100, SchedInterval: 60,
		Backfill: true, BackfillInterval: 30, Resolution: 60, Window: day, MaxJobTest: 500,
		MaxAge: 7 * day, CalcPeriod: 300, HalfLife: 7 * day,
	}
}

// HasWeights reports whether any factor of multifactor priority has one.
func (s *Slurm) HasWeights() bool {
	return s.WeightAge+s.WeightJobSize+s.WeightFairShare+s.WeightPartition+s.WeightQOS > 0
}

// A Partition is a queue with its limits, of which 0 is none. Its hosts are those that have its [Partition.Tag].
type Partition struct {
	Name                 string
	Default, LeastLoaded bool
	MaxTime, DefaultTime float64
	MinNodes, MaxNodes   int
	Tier, JobFactor      int
}

// Tag returns the tag of the partition's hosts.
func (p Partition) Tag() string { return "partition:" + p.Name }

// WithSlurm returns the platform with those settings, which must not change afterwards. Nil stands for the defaults.
func (p *Platform) WithSlurm(settings *Slurm) *Platform {
	changed := *p
	changed.slurm = settings
	return &changed
}

// Slurm returns the platform's settings, or else [DefaultSlurm].
func (p *Platform) Slurm() Slurm {
	if p.slurm == nil {
		return DefaultSlurm()
	}
	return *p.slurm
}

// slurmForVMs returns the settings without the partitions, of which no VM is a member.
func (p *Platform) slurmForVMs() *Slurm {
	if p.slurm == nil || p.slurm.Partitions == nil {
		return p.slurm
	}
	settings := *p.slurm
	settings.Partitions, settings.LeftOut = nil, append([]string{"partitions, as tasks run in VMs"}, settings.LeftOut...)
	return &settings
}
