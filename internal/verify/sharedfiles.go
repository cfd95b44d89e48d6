package verify

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

// A dataGrid is what is known of the workload's shared files.
type dataGrid struct {
	files     []sharedFile
	fileNamed map[string]*sharedFile
	replicas  []*fileCopy // by their start
	reads     []*fileRead // by when they were asked for
	fetches   []*fetch
	caches    map[*host]*device // where each host that has been asked about keeps its copies
	passages  map[[2]int]*passage

	// A VM may have left a host that then failed before its files had come. They go to its new host, and the reads table has only that.
	mayReroute  bool
	lastTaskEnd doubt // when the last task ended; one that never started has no time in its row
}

type sharedFile struct {
	*entities.SharedFile
	places []*place
	at     map[*device]*place

	hasFailedTask bool // for which no other file can be to blame
}

func (f *sharedFile) String() string { return fmt.Sprintf("file %q", f.Name) }

// A place is what has happened to one file on one host, or in one store. Its lists are in order of their starts.
type place struct {
	file   *sharedFile
	device *device

	copies  []*fileCopy
	fetches []*fetch    // to it
	reads   []*fileRead // of the tasks on it, or on the hosts whose store it is
	used    spans       // by those, and by the transfers from it
}

// placeOn returns a place, which may be a new one.
func (f *sharedFile) placeOn(d *device) *place {
	if f.at[d] == nil {
		f.at[d] = &place{file: f, device: d}
		f.places = append(f.places, f.at[d])
	}
	return f.at[d]
}

func (p *place) String() string { return fmt.Sprintf("%v at %v", p.file, p.device) }

func (a *audit) indexFiles() {
	listed := a.setup.Workload.Files
	a.files, a.fileNamed = make([]sharedFile, len(listed)), make(map[string]*sharedFile, len(listed))
	a.caches, a.passages = map[*host]*device{}, map[[2]int]*passage{}
	for i := range listed {
		a.files[i] = sharedFile{SharedFile: &listed[i], at: map[*device]*place{}}
		a.fileNamed[listed[i].Name] = &a.files[i]
	}
}

// filesNamed leaves out any that the workload lacks, for which a run is refused.
func (a *audit) filesNamed(names []string) (files []*sharedFile) {
	for _, name := range names {
		if f := a.fileNamed[name]; f != nil {
			files = append(files, f)
		}
	}
	return files
}

// readFiles needs the run's span and its outages.
func (a *audit) readFiles(detail *traces.Detail) {
	a.readCopies(detail.Replicas)
	a.readReads(detail.Reads)
	a.readFetches()
	for i := range a.files {
		for _, p := range a.files[i].places {
			p.used = p.used.merged()
		}
	}
	if len(a.files) > 0 {
		a.findArrivals()
		a.findLastTaskEnd()
	}
}

// checkFiles follows the checks of staging and of the data between tasks.
func (a *audit) checkFiles() {
	if len(a.files) == 0 {
		return
	}
	for _, c := range a.replicas {
		a.checkCopy(c)
	}
	a.checkMastersWritten()
	a.checkFetches()
	a.checkReads()
	a.checkCaches()
	a.checkMinCopies()
}

func (a *audit) findLastTaskEnd() {
	for t := range a.allTasks {
		if t.settled != nil {
			a.lastTaskEnd = a.lastTaskEnd.atLeast(doubt{t.settled.finish, t.attempts[len(t.attempts)-1].finish})
		}
		if t.unstarted != nil {
			a.lastTaskEnd.most = math.Inf(1)
		}
	}
	if a.anyLater {
		a.lastTaskEnd.most = math.Inf(1)
	}
}

// cacheOf returns the host itself if it has a cache, or else the store of its site, or nil.
func (a *audit) cacheOf(h *host) *device {
	if h.Cache > 0 {
		return &h.device
	}
	cache, known := a.caches[h]
	if known {
		return cache
	}
	least := math.Inf(1)
	for i := range a.stores {
		if s := &a.stores[i]; s.Site != "" && s.Site == h.Site {
			if p := a.passageBetween(&s.device, &h.device); p != nil && p.time(1e9) < least {
				cache, least = &s.device, p.time(1e9)
			}
		}
	}
	a.caches[h] = cache
	return cache
}

// passageBetween returns nil if there is no route.
func (a *audit) passageBetween(src, dst *device) *passage {
	ends, topology := [2]int{src.index, dst.index}, a.setup.Platform.Topology()
	p, known := a.passages[ends]
	if known {
		return p
	} else if route, exists := topology.AppendRoute(nil, src.index, dst.index); exists {
		p = new(passageOf(topology, route))
		p.latency += a.overheadOf(src.index, dst.index)
	}
	a.passages[ends] = p
	return p
}

func (p *passage) time(bytes float64) float64 { return p.latency + bytes/p.bottleneck }

// capacityOf returns the room for copies, which is 0 on a host without a cache.
func (a *audit) capacityOf(d *device) float64 {
	switch {
	case !d.isStore:
		return a.hosts[d.index].Cache
	case a.storeAt(d).Capacity > 0:
		return a.storeAt(d).Capacity
	default:
		return math.Inf(1)
	}
}

func (a *audit) isRented(d *device) bool { return !d.isStore && a.hosts[d.index].Rental != nil }

// mayBeLostLater reports whether a copy may be lost as the run ends, or after that, which leaves no row.
func (a *audit) mayBeLostLater(c *fileCopy) bool { return isAmount(a.mayBeLostAt(c.device, a.end)) }

// isLost reports whether a file ends the run with no whole copy for others to read, or may come to that afterwards.
func (a *audit) isLost(f *sharedFile) (certainly, possibly bool) {
	certainly, possibly = true, true
	for _, p := range f.places {
		if c := p.lastCopy(); c != nil && c.Status == traces.ReplicaKept && !a.isRented(p.device) && (c.isMaster() || isAmount(c.ready)) {
			certainly, possibly = false, possibly && (a.mayBeLostLater(c) || !isAmount(c.ready))
		}
	}
	return certainly, possibly
}

func (f *sharedFile) hasExisted() bool { return isAmount(f.firstWhole()) }

func (a *audit) checkFileFigures(got *traces.Metrics) {
	var reads, hits float64
	for _, r := range a.reads {
		if r.task.job.submit >= a.setup.Warmup {
			reads++
			if r.Hit {
				hits++
			}
		}
	}
	a.compare("hit_ratio", got.HitRatio, onlyIf(reads > 0, hits/reads))
	var lost doubt
	for i := range a.files {
		switch certainly, possibly := a.isLost(&a.files[i]); {
		case !a.files[i].hasExisted():
		case certainly || possibly && a.files[i].hasFailedTask:
			lost = lost.plus(doubt{1, 1})
		case possibly:
			lost.most++
		}
	}
	if (got.FilesLost != nil) != (len(a.files) > 0) || got.FilesLost != nil && !lost.admits(float64(*got.FilesLost), 0) {
		a.report(Figures, "files_lost is %s, but the replicas table makes it %v of %d", figure(asFloat(got.FilesLost)), lost, len(a.files))
	}
}

// checkFailedForFile checks that one of a task's files is lost, or was never written.
func (a *audit) checkFailedForFile(t *task) {
	suspects := slices.DeleteFunc(a.filesNamed(t.TermsOrNone().Reads), func(f *sharedFile) bool {
		_, possibly := a.isLost(f)
		return !possibly
	})
	if len(suspects) == 0 {
		a.report(Status, "%v has failed for a file, but none that it reads is lost or unwritten", t)
	} else if len(suspects) == 1 {
		suspects[0].hasFailedTask = true
	}
}
