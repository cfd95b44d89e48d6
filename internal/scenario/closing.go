package scenario

import (
	"errors"
	"io"
	"reflect"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/keys/definition"
)

// Close closes a broker, if that is an [io.Closer].
func Close(broker brokers.Broker) error {
	if closer, closes := broker.(io.Closer); closes {
		return callEnd(closer.Close)
	}
	return nil
}

func callEnd(end func() error) (err error) {
	defer definition.Recover("it", &err)
	return end()
}

// Discard closes a broker that will not run.
func Discard(broker brokers.Broker) { _ = Close(broker) } // it has no result that an error could spoil

// closing is a broker, and what is to be called at the end for it and those that it builds, even during the run.
type closing struct {
	brokers.Broker
	ends    []func() error
	adopted []reflect.Value // which, unlike brokers, can always be compared
}

func (c *closing) onEnd(end func() error) { c.ends = append(c.ends, end) }

// adopt has a broker closed once, even if each constructor around it returns it as its own.
func (c *closing) adopt(broker brokers.Broker) {
	if closer, closes := broker.(io.Closer); closes && !slices.Contains(c.adopted, reflect.ValueOf(broker)) {
		c.adopted = append(c.adopted, reflect.ValueOf(broker))
		c.onEnd(closer.Close)
	}
}

func (c *closing) Close() (err error) {
	for _, end := range slices.Backward(c.ends) {
		err = errors.Join(err, callEnd(end))
	}
	return err
}

func (c *closing) HeedsOnlyArrivals() bool {
	inner, asked := c.Broker.(interface{ HeedsOnlyArrivals() bool })
	return asked && inner.HeedsOnlyArrivals()
}

// Bare returns a result of [Resolver.NewBroker] without what closes it, for tests that look at its type.
func Bare(broker brokers.Broker) brokers.Broker {
	if c, wraps := broker.(*closing); wraps {
		return c.Broker
	}
	return broker
}
