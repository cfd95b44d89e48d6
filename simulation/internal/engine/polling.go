package engine

import "github.com/gridloom/gridloom/internal/state"

// poll starts the ranks that poll for as long as a job lasts, or with -1 stops them.
func (l *lifecycle) poll(j *state.Job, sign int) {
	for _, host := range j.PollingHosts() {
		l.attempts.machines.Poll(host, sign)
	}
}
