package events

// A FileRead is a shared file that a placed task has needed. It is told when the task gives the file up.
type FileRead struct {
	Task Task
	File int // of the workload
	// Host is where the file had to come: the task's lead, or the host that carried that VM.
	Host int
	Hit  bool // it was on the host, or in the store of its site
	// Arrived is +Inf if the task gave the file up before.
	Asked, Arrived, Released float64
}

// A Replica is the stay of a shared file on a host or in a store. It is told once it is known how much of it lies within the run.
type Replica struct {
	File, Endpoint int
	Origin, Status string // as in the replicas table
	// It takes room from Start, and is whole from Ready, which is +Inf if it never was.
	Start, Ready, Finish float64
}

// A FileLost is a shared file whose last copy is gone.
type FileLost struct {
	File int
	Time float64
}
