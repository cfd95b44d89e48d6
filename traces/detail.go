package traces

// Detail is the detail tables of a run, in memory.
type Detail struct {
	Jobs      []Job
	Tasks     []Task
	Transfers []Transfer
	Power     []Power
	PStates   []PState
	Outages   []Outage
	Hosts     []Host
	Stores    []Store
	Submitted []Submitted
	VMs       []VM
	Replicas  []Replica
	Reads     []Read
	Sales     []Sale
	Sites     []Site
	Decisions []Decision // only from [Detail.SinkWithDecisions]
}
