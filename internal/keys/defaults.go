package keys

import (
	"cmp"
	"errors"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/units"
)

// HostDefaults are the keys that a platform may give for all its hosts.
type HostDefaults struct {
	Sharing         string         `choices:"space,time" doc:"how a host shares its cores; space if not given"`
	Price           *float64       `min:"0" doc:"per busy core-hour"`
	TransferPrice   *float64       `min:"0" doc:"per GB that enters or leaves a host"`
	Cache           *units.Bytes   `inf:"ok" doc:"a host's room for copies of shared files; none if not given"`
	BackgroundLoad  *config.Node   `doc:"the share of a host's speed that its owner takes: a figure, figures by time, or a CSV file"`
	SendOverhead    *units.Seconds `doc:"added to each transfer that a host sends"`
	ReceiveOverhead *units.Seconds `doc:"added to each that it receives"`

	Power         *Power         `doc:"the watts of a whole host, in its fastest P-state"`
	PowerModel    *config.Node   `doc:"in place of power: a model of your own program, with its parameters"`
	CPU           string         `key:"cpu" choices:"pentium-m,crusoe-tm5800,turion-mt34,phenom-x4" doc:"the P-states and watts of a known processor"`
	Governor      *config.Node   `doc:"a name, with any parameters; if not given, performance unless the broker asks for a P-state"`
	Frequency     string         `choices:"core,package" doc:"what has a P-state of its own; core if not given"`
	SwitchLatency *units.Seconds `doc:"how long a change of P-state keeps its cores from working"`
	Ondemand      *Ondemand      `doc:"that governor's settings"`
	Conservative  *Conservative  `doc:"that governor's settings"`
	Off           *Rest          `doc:"the state of being off"`
	Sleep         *Rest          `doc:"the state of being asleep"`
	TariffKeys
}

const carbonKey = "carbon_intensity"

// TariffKeys are what a device's electricity costs.
type TariffKeys struct {
	ElectricityPrice *config.Node `doc:"per kWh: a figure, figures by time or date, or a CSV or Parquet file"`
	CarbonIntensity  *config.Node `doc:"grams of CO2 per kWh, likewise"`
}

// Defaults are [HostDefaults] with their series read and their names looked up.
type Defaults struct {
	keys   HostDefaults
	load   *power.Series
	tariff power.Tariff

	governor, model *chosen // or nil
}

// Resolve reads the series, and looks up the names.
func (k *HostDefaults) Resolve(files *Files) (d *Defaults, err error) {
	d = &Defaults{keys: *k}
	if k.Power != nil && k.PowerModel != nil {
		return nil, k.PowerModel.At.Errorf("give power or power_model, not both")
	} else if d.governor, err = choose(definition.Governor, k.Governor, files); err != nil {
		return nil, err
	} else if d.model, err = choose(definition.PowerModel, k.PowerModel, files); err != nil {
		return nil, err
	}
	if d.load, err = readSeries("background_load", k.BackgroundLoad, files); err == nil {
		d.tariff, err = k.resolveTariff(files)
	}
	return d, err
}

func (k TariffKeys) resolveTariff(files *Files) (t power.Tariff, err error) {
	if t.Price, err = readSeries("electricity_price", k.ElectricityPrice, files); err == nil {
		t.Carbon, err = readSeries(carbonKey, k.CarbonIntensity, files)
	}
	if err == nil && t.Carbon != nil { // a price can be negative
		if least, _ := t.Carbon.Range(); least < 0 {
			err = k.CarbonIntensity.At.Errorf("carbon_intensity: %v is negative", least)
		}
	}
	return t, err
}

func tariffOr(t, otherwise power.Tariff) power.Tariff {
	return power.Tariff{Price: cmp.Or(t.Price, otherwise.Price), Carbon: cmp.Or(t.Carbon, otherwise.Carbon)}
}

// over returns d with its missing keys taken from base, which may be nil.
func (d *Defaults) over(base *Defaults) *Defaults {
	if base == nil {
		return d
	}
	k, b := &d.keys, &base.keys
	merged := &Defaults{load: cmp.Or(d.load, base.load), tariff: tariffOr(d.tariff, base.tariff), keys: HostDefaults{
		Sharing: cmp.Or(k.Sharing, b.Sharing), Price: cmp.Or(k.Price, b.Price), TransferPrice: cmp.Or(k.TransferPrice, b.TransferPrice),
		Cache: cmp.Or(k.Cache, b.Cache), Power: b.Power, CPU: cmp.Or(k.CPU, b.CPU), Frequency: cmp.Or(k.Frequency, b.Frequency),
		SwitchLatency: cmp.Or(k.SwitchLatency, b.SwitchLatency), Ondemand: cmp.Or(k.Ondemand, b.Ondemand), Conservative: cmp.Or(k.Conservative, b.Conservative),
		SendOverhead: cmp.Or(k.SendOverhead, b.SendOverhead), ReceiveOverhead: cmp.Or(k.ReceiveOverhead, b.ReceiveOverhead),
		Off: cmp.Or(k.Off, b.Off), Sleep: cmp.Or(k.Sleep, b.Sleep),
	}}
	merged.governor, merged.model = cmp.Or(d.governor, base.governor), base.model
	if k.CPU != "" || k.Power != nil || d.model != nil { // its watts are the host's own
		merged.keys.Power, merged.model = k.Power, d.model
	}
	return merged
}

// Apply gives the host the settings that it lacks.
func (d *Defaults) Apply(h *entities.Host) error {
	k := &d.keys
	h.Sharing = cmp.Or(h.Sharing, entities.Sharing(choice(k.Sharing, "space", "time")))
	h.Price, h.TransferPrice = cmp.Or(h.Price, k.Price), cmp.Or(h.TransferPrice, k.TransferPrice)
	h.BackgroundLoad, h.Tariff = cmp.Or(h.BackgroundLoad, d.load), tariffOr(h.Tariff, d.tariff)
	h.SendOverhead, h.ReceiveOverhead = orGiven(h.SendOverhead, k.SendOverhead), orGiven(h.ReceiveOverhead, k.ReceiveOverhead)
	h.Cache = orGiven(h.Cache, k.Cache)

	s := &h.Scaling
	if err := d.applyGovernor(s); err != nil {
		return err
	}
	s.Domain = cmp.Or(s.Domain, power.Domain(choice(k.Frequency, "core", "package")))
	s.Latency = orGiven(s.Latency, k.SwitchLatency)

	if h.Rental != nil { // its power is its provider's concern
		return nil
	}
	if err := d.applyProcessor(h); err != nil {
		return err
	} else if err := s.Settle(h.PStates); err != nil {
		return err
	}
	if h.Power == nil && (k.Off != nil || k.Sleep != nil) {
		return errors.New("off and sleep need the host's power too")
	}
	h.Off, h.Sleep = cmp.Or(h.Off, k.Off.resolve(h.Power)), cmp.Or(h.Sleep, k.Sleep.resolve(h.Power))
	return nil
}

func orGiven[Q ~float64](own float64, given *Q) float64 {
	if own != 0 || given == nil {
		return own
	}
	return float64(*given)
}

// choice numbers a key's values from 1, as the constants that they stand for are.
func choice(given string, values ...string) uint8 {
	for i, value := range values {
		if value == given {
			return uint8(i + 1)
		}
	}
	return 0
}
