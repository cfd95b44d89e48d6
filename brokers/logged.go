package brokers

import "github.com/gridloom/gridloom/entities"

// Partition returns the partition to which the task was submitted in its log. Like Account and QOS, it may be empty.
func (t Task) Partition() string { return t.logged().Partition }

// Account returns the account that the task was charged to in its log.
func (t Task) Account() string { return t.logged().Account }

// QOS returns the task's quality of service in its log.
func (t Task) QOS() string { return t.logged().QOS }

func (t Task) logged() entities.Logged {
	if logged := t.live().Terms().Logged; logged != nil {
		return *logged
	}
	return entities.Logged{}
}
