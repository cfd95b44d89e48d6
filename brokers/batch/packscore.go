package batch

import "github.com/gridloom/gridloom/brokers"

// waitParams are the parameters that all packers have.
type waitParams struct {
	Wait bool `default:"true" doc:"a task that fits nowhere waits for room; if false, it is rejected"`
}

// packParams is the parameters of [newPack].
type packParams struct {
	By      string     `default:"best-fit" choices:"best-fit,dot-product,gpu-packing,gpu-clustering,random" doc:"how a host is scored"`
	Waiting waitParams `key:",inline"`
}

const packDetails = `Places ready tasks one by one, as Kubernetes does, and ignores host speeds. Scores are whole
numbers, and the many ties go by a seeded order of the hosts. It prefers:
  - best-fit: the host with least cores and GPUs left;
  - dot-product: the least product of what is free and what is asked for;
  - gpu-packing: a partly used GPU, then a partly used host;
  - gpu-clustering: a host whose tasks ask for as many GPUs.

Source: the baselines of Weng et al. (2023).`

// newPack returns a [packer] with one of the baselines. Scores go up to 100. Under gpu-packing and gpu-clustering, a
// task without GPUs scores 0 everywhere. Memory and tags decide whether a host has room, but play no part in its score.
// A share takes the fullest GPU that has room, except under random.
func newPack(params packParams, env *brokers.Env) (brokers.Broker, error) {
	if params.By == "random" {
		return newPacker(nil, params.Waiting.Wait, env), nil
	}
	score := map[string]func(*baseline, *gpuNode, demand) float64{
		"best-fit": (*baseline).bestFit, "dot-product": (*baseline).dotProduct, "gpu-packing": (*baseline).packing, "gpu-clustering": (*baseline).clustering,
	}[params.By]
	return newPacker(&baseline{score: score}, params.Waiting.Wait, env), nil
}

// A baseline measures cores and GPUs against the most that any host has.
type baseline struct {
	score               func(*baseline, *gpuNode, demand) float64
	mostCores, mostGPUs float64
}

func (b *baseline) open(nodes []gpuNode) {
	for i := range nodes {
		b.mostCores, b.mostGPUs = max(b.mostCores, float64(nodes[i].host.Cores())), max(b.mostGPUs, 1, float64(nodes[i].allGPUs()))
	}
}

func (*baseline) learn([]*job) bool { return false }

func (b *baseline) rate(n *gpuNode, d demand) (score, slot int) {
	const rounding = 1e-9 // so that a score that is whole is not cut to the one below
	return max(0, int(b.score(b, n, d)+rounding)), n.fullestSlot(d)
}

// bestFit prefers the host on which least is left.
func (b *baseline) bestFit(n *gpuNode, d demand) float64 {
	return 100 - 50*float64(n.cores-d.cores)/b.mostCores - 50*(n.freeGPUs()-d.gpus).gpus()/b.mostGPUs
}

// dotProduct prefers the least product of what is free and what is asked for.
func (b *baseline) dotProduct(n *gpuNode, d demand) float64 {
	return 100 - 50*float64(n.cores)*float64(d.cores)/(b.mostCores*b.mostCores) - 50*n.freeGPUs().gpus()*d.gpus.gpus()/(b.mostGPUs*b.mostGPUs)
}

// packing prefers a GPU that is partly used, then a host that is, and then the idle host with fewest GPUs.
func (*baseline) packing(n *gpuNode, d demand) float64 {
	free := n.freeIn(n.fullestSlot(d))
	switch {
	case d.gpus == 0:
		return 0
	case n.untouched == n.allGPUs():
		return float64(33 - n.untouched)
	case d.isShare() && free < oneGPU:
		return float64(100 - free/(oneGPU/10))
	}
	return float64(50 - max(1, d.whole()))
}

// clustering prefers a host whose tasks ask for as many whole GPUs, or like this one for shares; and then a full one.
func (b *baseline) clustering(n *gpuNode, d demand) float64 {
	if d.gpus == 0 {
		return 0
	}
	var alike, others bool
	for _, t := range n.tenants {
		if t.gpus > 0 {
			alike, others = alike || t.whole() == d.whole(), others || t.whole() != d.whole()
		}
	}
	score := 25 * (b.mostGPUs - n.freeGPUs().gpus()) / b.mostGPUs
	switch {
	case alike && !others:
		return score + 75
	case alike:
		return score + 50
	case !others:
		return score + 25
	}
	return score
}
