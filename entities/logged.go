package entities

// Logged is what the log of a batch system, or the record of a workflow, knows of a job, beyond what it needs. Its first task has it.
type Logged struct {
	Wait                    float64 // how long it waited there; negative if unknown
	Makespan                float64 // of the recorded workflow; 0 if unknown
	Partition, Account, QOS string  // any may be empty
}

// RecordedWait returns how long the job waited in the log that it comes from, if that says.
func (j Job) RecordedWait() (seconds float64, known bool) {
	if terms := j.tasks[0].Terms; terms != nil && terms.Logged != nil && terms.Logged.Wait >= 0 {
		return terms.Logged.Wait, true
	}
	return 0, false
}

// RecordedMakespan returns how long the job took in the record that it comes from, if that says.
func (j Job) RecordedMakespan() (seconds float64, known bool) {
	if terms := j.tasks[0].Terms; terms != nil && terms.Logged != nil && terms.Logged.Makespan > 0 {
		return terms.Logged.Makespan, true
	}
	return 0, false
}
