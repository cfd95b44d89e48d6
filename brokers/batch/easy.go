package batch

import "github.com/gridloom/gridloom/brokers"

const easyDetails = `The first job that must wait gets a reservation. A later job starts if it ends by then, or takes
only what the reservation leaves spare. Source: the usual statement of Lifka, "The ANL/IBM SP Scheduling System", JSSPP
1995.`

// newEASY returns a broker that is [newFCFS] until a job must wait. It tries the later jobs in order. With k kinds of
// job in a queue of n, and r running, a turn takes O(k), and O(r + log n) for each job or kind that it tries.
func newEASY(struct{}, *brokers.Env) (brokers.Broker, error) { return &queue{rule: harmlessPass}, nil }
