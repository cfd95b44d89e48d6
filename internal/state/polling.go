package state

import "fmt"

// resolvePolling adds the hosts that a task names for polling to those of its job.
func (r *Run) resolvePolling(t *Task) error {
	for _, name := range t.Terms().Polling {
		host, err := r.platform.Find(name)
		if err != nil {
			return fmt.Errorf("polling: %w", err)
		} else if h := &r.platform.Hosts()[host]; h.VM != nil || h.CarriesVMs {
			return fmt.Errorf("polling: %q is a VM or carries VMs, and ranks poll only on a host that runs tasks itself", name)
		}
		x := t.job.ownExtras()
		x.polling = append(x.polling, host)
	}
	return nil
}

// PollingHosts returns the hosts on which ranks of a job poll. A host may be there several times.
func (j *Job) PollingHosts() []int {
	if j.extras == nil {
		return nil
	}
	return j.extras.polling
}
