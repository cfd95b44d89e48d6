package energy

// For the tests outside the package.
type (
	LAD          = lad
	ECS          = ecs
	HEFTMECP     = heftMECP
	MaxMinEnergy = maxMinEnergy
	CPOPMECP     = cpopMECP
)
