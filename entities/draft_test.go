package entities_test

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/network"
)

func TestSlipsInGoValuesAreRefused(t *testing.T) {
	var one, twins, cycle entities.Draft
	one.Add(entities.Task{Name: "a"})
	twins.Order(twins.Add(entities.Task{Name: "a"}), twins.Add(entities.Task{Name: "a"}))
	a, b := cycle.Add(entities.Task{Name: "a"}), cycle.Add(entities.Task{Name: "b"})
	cycle.Order(a, b)
	cycle.Pass(entities.Datum{}, b, a)
	failure := func(_ any, err error) error { return err }
	host, link := entities.Host{Name: "h", Speed: 1}, network.Link{Bandwidth: 1}
	for want, err := range map[string]error{
		"two jobs are called":        failure(entities.WorkloadOf(one, one)),
		`two tasks are called "a"`:   failure(entities.WorkloadOf(twins)),
		"cycle":                      failure(entities.WorkloadOf(cycle)),
		`job "none": there are no`:   failure(entities.WorkloadOf(entities.Draft{Name: "none"})),
		"positive bandwidth":         failure(entities.PlatformOf(network.Star, network.Link{}, host)),
		"no hosts":                   failure(entities.PlatformOf(network.Complete, link)),
		"another host has that name": failure(entities.PlatformOf(network.Star, link, host, host)),
		"needs a topology":           failure(entities.NewPlatform([]entities.Host{{Name: "h", Speed: 1, Cores: 1}}, nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
