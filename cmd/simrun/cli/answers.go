package cli

// These are what commands print for --json, where no other package has a type for it.

type genAnswer struct {
	File   string `json:"file"`
	Format string `json:"format"`
}

type newAnswer struct {
	Name string `json:"name"`
	Dir  string `json:"dir"`
}

type plotAnswer struct {
	File    string `json:"file"`
	Title   string `json:"title"`
	Caption string `json:"caption"`
}

type offeredFigure struct {
	Figure string `json:"figure"`
	Title  string `json:"title"`
}

type reportAnswer struct {
	File  string `json:"file"`
	Bytes int    `json:"bytes"`
}

type dryRunAnswer struct {
	Runs    int64         `json:"runs"`
	Axes    []plannedAxis `json:"axes"`
	Repeats int64         `json:"repeats"`
}

type plannedAxis struct {
	Path   string `json:"path"`
	Column string `json:"column"`
	Values int64  `json:"values"`

	Lacking []string `json:"lacking,omitempty"` // the brokers that run once for all of them
}

type detachAnswer struct {
	Runs     int64    `json:"runs"`
	Finished int64    `json:"finished"`
	Failed   int64    `json:"failed"`
	Jobs     []string `json:"slurm_jobs"`
}

type conformAnswer struct {
	Passed   bool   `json:"passed"`
	Error    string `json:"error,omitempty"`
	Scenario string `json:"scenario,omitempty"` // in YAML
}

type versionAnswer struct {
	Version       string `json:"version"`
	FormatVersion int    `json:"format_version"`
	Go            string `json:"go"`
}

type serveAnswer struct {
	URL string `json:"url"`
}
