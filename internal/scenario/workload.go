package scenario

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

type listedWorkload struct {
	At        input.Position
	Tasks     []keys.Task     `doc:"in place of use"`
	Transfers []keys.Transfer `doc:"traffic that belongs to no task"`
}

type workloadFileParams struct {
	workloads.Options
	workloads.Stream
	shape
}

func (r *Resolver) resolveWorkload(node *config.Node, platform *entities.Platform, key sim.Key, generate bool) (*entities.Workload, error) {
	use := node.Get(config.UseKey)
	if entry, named := definition.Find(r.Catalog.Workloads, use); named {
		params, err := entry.Decode(node)
		if err != nil {
			return nil, err
		}
		if !generate {
			return entities.NewWorkload(nil, nil), nil
		}
		return generateWorkload(entry, params, key.Named("workload"), r.targetOf(platform), use.At)
	}
	// A list's or a file's workload is read once for all runs, but its arrivals are drawn for each.
	streamKeys := streamSchema().Keys()
	workload, err := r.workloadOn(node.Without(streamKeys...), platform, key.Named("workload"))
	if err != nil {
		return nil, err
	}
	var stream workloads.Stream
	if err := streamSchema().Decode(only(node, streamKeys), &stream); err != nil {
		return nil, err
	}
	workload, err = workloads.Streamed(workload, stream, key.Named("workload"))
	return workload, cmp.Or(use, node).At.Locate(err)
}

func (r *Resolver) targetOf(platform *entities.Platform) *workloads.Target {
	r.mu.Lock()
	defer r.mu.Unlock()
	target, _ := r.targets.get(r.notes, platform, func() (*workloads.Target, int, error) { // which cannot fail
		return workloads.NewTarget(platform, nil), len(platform.Hosts()), nil
	})
	return target.WithWarn(func(warning string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if !slices.Contains(r.notes.list, warning) {
			r.warnOnce(warning)
		}
	})
}

// workloadOn returns a workload that is listed, or in a file. The platform may be nil.
func (r *Resolver) workloadOn(node *config.Node, platform *entities.Platform, key sim.Key) (*entities.Workload, error) {
	contents, err := r.sharedWorkload(node)
	if err != nil {
		return nil, err
	} else if platform == nil {
		return contents.Workload, nil
	}
	workload, notes, err := contents.DrawnOn(platform, key)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.warnOfNotes(contents.Workload.File, notes)
	return workload, err
}

// sharedWorkload returns the part of that which is the same on any platform.
func (r *Resolver) sharedWorkload(node *config.Node) (*workloads.Contents, error) {
	use, text := node.Get(config.UseKey), cacheKey(node)
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.workloads.get(r.notes, text, func() (c *workloads.Contents, weight int, err error) {
		if use != nil {
			c, err = r.readWorkload(node, use)
		} else {
			c, err = r.listWorkload(node)
		}
		if err != nil {
			return nil, 0, err
		}
		return c, c.Workload.Tasks + len(c.Workload.Transfers) + len(c.Workload.VMs), nil
	})
}

// parseWithOptions reads the file that a workload uses, as its other keys say. Whether those
// are right is told apart, as a mistyped name or a file of another kind has wrong ones too.
// The caller holds the lock.
func (r *Resolver) parseWithOptions(kind string, node *config.Node, known []string) (file parsedFile, wrongKeys, err error) {
	var params workloadFileParams
	if wrongKeys = fileOptionsSchema().Decode(node.Without(config.UseKey), &params); wrongKeys != nil {
		params.Options = workloads.Options{}
	}
	use := node.Get(config.UseKey)
	if file, err = r.parseFile(kind, use, known, params.Options); err != nil && wrongKeys != nil && r.files[use.Text] != nil {
		err = wrongKeys // the right ones might have let it be read
	}
	return file, wrongKeys, err
}

func (r *Resolver) readWorkload(node, use *config.Node) (*workloads.Contents, error) {
	file, wrongKeys, err := r.parseWithOptions("workload", node, definition.Names(r.Catalog.Workloads))
	switch {
	case err != nil:
		return nil, err
	case file.keys != nil:
		if node, err = file.writtenOut("workload", node); err != nil {
			return nil, err
		}
		return r.listWorkload(node.Without(r.outerKeys()...))
	case file.contents.Format == "csv-hosts":
		return nil, use.At.Errorf("%s holds a platform (csv-hosts), not a workload; a list of tasks has the columns id and work, and a list of VMs has vm in place of name", file.path)
	case file.contents.Workload == nil:
		return nil, use.At.Errorf("%s holds a platform (%s), not a workload", file.path, file.contents.Format)
	default:
		return file.contents, wrongKeys
	}
}

func (r *Resolver) listWorkload(node *config.Node) (*workloads.Contents, error) {
	var tasks []*config.Node // decoded one by one, as all their keys together would take more memory than the run
	if list := node.Get("tasks"); list != nil && list.Kind == config.List {
		tasks, node = list.Items, node.Without("tasks")
	}
	var listed listedWorkload
	if err := listedSchema().Decode(node, &listed); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(tasks, func(task *config.Node) bool { return task.Get("count") != nil }) {
		if err := r.eachTask(tasks, new(keys.Tally).Task); err != nil {
			return nil, err
		}
	}
	var builder keys.Workload
	if len(tasks) > 1 { // one has room made for its count
		builder.Reserve(len(tasks))
	}
	if err := cmp.Or(r.eachTask(tasks, builder.AddTask), keys.Each(listed.Transfers, builder.AddTransfer)); err != nil {
		return nil, err
	}
	workload, err := builder.Build()
	if err != nil {
		return nil, listed.At.Locate(err)
	}
	workload.File = listed.At.File
	return &workloads.Contents{Workload: workload}, nil
}

func (r *Resolver) eachTask(items []*config.Node, add func(*keys.Task) error) error {
	var task keys.Task
	decoder := taskSchema().NewDecoder(&task)
	for _, item := range items {
		if err := decoder.Decode(item); err != nil {
			return err
		} else if err := add(&task); err != nil {
			return err
		}
	}
	return nil
}
