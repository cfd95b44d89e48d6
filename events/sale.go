package events

// A Sale tells that a broker has agreed with a site on a price for a job. It replaces any earlier sale of that job.
type Sale struct {
	Job
	Time  float64
	Site  int // as in the platform's sites
	Price float64
}
