package grid

import (
	"math"
	"math/rand/v2"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/units"
)

// twoLevelParams are the parameters of [newTwoLevel].
type twoLevelParams struct {
	Local  string        `default:"easy" doc:"the broker of each site"`
	Sites  []string      `doc:"other brokers for some sites, each as site=broker"`
	Pick   string        `default:"earliest" choices:"earliest,least-loaded,cheapest,data,access-cost,queue-access-cost,random,round-robin" doc:"how a site is chosen"`
	Period units.Seconds `doc:"between updates of what is known of the sites; 0 is always fresh"`
}

const twoLevelDetails = `Among the sites that can run the whole job, it picks by:
  - earliest: the site's load, plus the job's staging and run time;
  - least-loaded: unfinished core-seconds for each core that is up;
  - cheapest: cores, staging and rent on the site's cheapest hosts;
  - data: the bytes of shared files that the site lacks;
  - access-cost: the summed time to fetch those files;
  - queue-access-cost: that time for the job and all tasks that wait there.

Waiting jobs are handed out anew when an outage blocks their site. A job that fits no one site is placed task by task.
Source: Krnáč (see hill-climb).`

// newTwoLevel returns the broker. It discovers sites by rights, tags, memory, cores and, if any site is fast enough,
// walltimes. It picks among those that it believes to be up. Ties go to the earlier site, but in finish time first to
// the faster, and in data and access cost to the less loaded.
//
// A site's figure is that of its best host. The local broker may take others, so hosts with caches of their own want
// one that heeds data, such as mct or delay-scheduling. With a period it knows the sites as they were at the last
// multiple of that, without even its own decisions since.
//
// When it learns that outages keep a waiting job from running at its site but not at another, it takes back all that
// wait there, and the site gets a new local broker. Each ready task of a job that fits no site goes to the host with
// least to do. It takes time linear in the sites and their hosts for each task.
func newTwoLevel(params twoLevelParams, env *brokers.Env) (brokers.Broker, error) {
	d, err := newDispatcher(env, params.Local, params.Sites, float64(params.Period))
	if err != nil {
		return nil, err
	}
	return &twoLevel{twoLevelParams: params, dispatcher: d, random: env.Rand("sites")}, nil
}

type twoLevel struct {
	twoLevelParams
	*dispatcher
	random *rand.Rand
	next   int // for round robin
}

func (b *twoLevel) Decide(view *brokers.View) error {
	if err := b.dispatch(view, b.route); err != nil {
		return err
	}
	b.placeHomeless(view)
	return nil
}

// route hands a task's job to the site with the least score.
func (b *twoLevel) route(task brokers.Task) {
	var best bid
	least := math.Inf(1)
	offers, fitAnywhere := b.offersFor(task)
	for _, offer := range offers {
		if b.Pick == "cheapest" {
			offer.price(listPrice, nil)
		}
		if score := b.score(offer); offer.hasCores() && (best.site == nil || score < least || score == least && b.winsTie(offer, best)) {
			best, least = offer, score
		}
	}
	if best.site == nil {
		b.hold(task, fitAnywhere)
		return
	}
	b.book(best)
	if b.Pick == "queue-access-cost" {
		best.site.enqueue(best.tasks)
	}
	best.site.Hand(task)
	b.next = best.site.index + 1
}

func (b *twoLevel) score(offer bid) float64 {
	known := offer.site.known
	wait := known.wait()
	switch b.Pick {
	case "data":
		return brokers.Rounded(offer.site.accessFor(offer.tasks).missing)
	case "access-cost":
		return brokers.Rounded(offer.site.accessFor(offer.tasks).seconds)
	case "queue-access-cost":
		return brokers.Rounded(offer.site.accessFor(offer.tasks).seconds + offer.site.queueAccess())
	case "least-loaded":
		return brokers.Rounded(wait)
	case "cheapest":
		return brokers.Rounded(offer.cost)
	case "random":
		return b.random.Float64()
	case "round-robin":
		if offer.site.index < b.next {
			return float64(offer.site.index)
		}
		return -1 / float64(offer.site.index+1)
	default:
		return brokers.Rounded(wait + offer.staging() + max(offer.longest, offer.work/float64(max(1, known.cores))))
	}
}

func (b *twoLevel) winsTie(offer, best bid) bool {
	switch b.Pick {
	case "earliest":
		return offer.speed > best.speed
	case "data", "access-cost", "queue-access-cost":
		return offer.site.known.wait() < best.site.known.wait()
	default:
		return false
	}
}
