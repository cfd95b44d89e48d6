package main

import (
	"math"

	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/units"
)

var curved = define.PowerModel("curved", "A draw that rises with a power of the load, and the cube of the speed.", curvedParams.draw)

type curvedParams struct {
	Idle     units.Watts `default:"40"`
	PerCore  units.Watts `default:"30" doc:"more at full load and speed"`
	Exponent float64     `default:"0.5" min:"0.1" max:"10" doc:"of the load"`
}

func (p curvedParams) draw(cpu power.Processor) (*power.Curve, error) {
	pace := cpu.State.Speed / cpu.Fastest.Speed
	dynamic := float64(p.PerCore) * float64(cpu.Cores) * pace * pace * pace
	return power.Sampled(func(load float64) float64 { return float64(p.Idle) + dynamic*math.Pow(load, p.Exponent) }), nil
}
