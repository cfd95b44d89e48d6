package mine

import (
	"testing"

	"github.com/gridloom/gridloom/brokers/brokertest"
)

// TestBroker tries the broker on hundreds of awkward scenarios, and prints a small
// one on which it fails.
func TestBroker(t *testing.T) { brokertest.Check(t, broker) }
