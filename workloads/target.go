package workloads

import (
	"slices"
	"sync"

	"github.com/gridloom/gridloom/entities"
)

// A Target is the platform that workloads are generated for. It keeps what
// generators work out about it, so make one for each platform, not for each
// workload. It is safe for concurrent use.
type Target struct {
	warn     func(string)
	hosts    func() hostFigures
	workers  func() *workers
	platform *entities.Platform
}

type hostFigures struct {
	names       []string // in platform order, shared by all tasks
	commonSpeed float64  // 0 if the speeds differ
}

// NewTarget returns the target of a platform. Generators pass their warnings to
// warn, which may be nil.
func NewTarget(platform *entities.Platform, warn func(string)) *Target {
	if warn == nil {
		warn = func(string) {}
	}
	return &Target{
		warn:     warn,
		hosts:    sync.OnceValue(func() hostFigures { return figuresOf(platform.Hosts()) }),
		workers:  sync.OnceValue(func() *workers { return workersOf(platform) }),
		platform: platform,
	}
}

// WithWarn returns the same target, whose generators pass their warnings to warn.
func (t *Target) WithWarn(warn func(string)) *Target {
	own := *t
	own.warn = warn
	return &own
}

// Platform returns the platform.
func (t *Target) Platform() *entities.Platform { return t.platform }

func figuresOf(hosts []entities.Host) hostFigures {
	f := hostFigures{names: make([]string, len(hosts))}
	for i := range hosts {
		f.names[i] = hosts[i].Name
	}
	if !slices.ContainsFunc(hosts, func(h entities.Host) bool { return h.Speed != hosts[0].Speed }) {
		f.commonSpeed = hosts[0].Speed
	}
	return f
}
