// Package chain is the program in the first release's docs/communication.md.
package chain

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/cmd/simrun/cli"
)

func chain(b *brokers.Broadcast) (sends []brokers.Send) {
	for host := 1; host < b.NumHosts(); host++ { // 0 is the root; b.Time(from, to) estimates a send
		sends = append(sends, brokers.Send{From: host - 1, To: host})
	}
	return sends
}

func Main() {
	cli.Main(brokers.DefinePlanner("chain", "Passes it on.", brokers.Broadcaster{Sends: chain}))
}
