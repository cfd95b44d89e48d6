// Command extend is simrun with a generator, a platform, a power model and a governor of its own.
package main

import (
	"github.com/gridloom/gridloom/cmd/simrun/cli"
	"github.com/gridloom/gridloom/define"
)

var own = []define.Definition{scatter, racks, curved, smooth}

func main() { cli.Main(own...) }
