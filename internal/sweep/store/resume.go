package store

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/traces"
)

// differences says why the runs of two manifests must not be mixed, or nothing.
func differences(old, now *traces.Manifest) string {
	if old.ExecutableSHA256 == "" {
		return "it holds the result of a single run"
	}
	var causes []string
	if keys := changedKeys(old.Scenario, now.Scenario); len(keys) > 0 {
		causes = append(causes, "the scenario has changed (in "+strings.Join(keys, ", ")+")")
	}
	hashes := make(map[string]string, len(old.Inputs))
	for _, in := range old.Inputs {
		hashes[in.Name] = in.SHA256
	}
	if i := slices.IndexFunc(now.Inputs, func(in traces.Input) bool { return hashes[in.Name] != "" && hashes[in.Name] != in.SHA256 }); i >= 0 {
		causes = append(causes, "the input "+now.Inputs[i].Name+" has changed")
	}
	if old.ExecutableSHA256 != now.ExecutableSHA256 {
		causes = append(causes, "the executable has changed, or a broker's program has")
	}
	if !slices.Equal(old.Metrics, now.Metrics) {
		causes = append(causes, "the program's own metrics have changed")
	}
	if old.Trace && !now.Trace {
		causes = append(causes, "it was begun with --trace")
	} else if now.Trace && !old.Trace {
		causes = append(causes, "it was begun without --trace")
	}
	if old.Decisions && !now.Decisions {
		causes = append(causes, "it was begun with --decisions")
	} else if now.Decisions && !old.Decisions {
		causes = append(causes, "it was begun without --decisions")
	}
	return strings.Join(causes, ", and ")
}

func changedKeys(a, b json.RawMessage) (keys []string) {
	old, now := topLevel(a), topLevel(b)
	both := maps.Clone(old)
	maps.Copy(both, now)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if !bytes.Equal(old[key], now[key]) {
			keys = append(keys, key)
		}
	}
	return keys
}

// topLevel returns a scenario's values in one spelling. A damaged one has none, so
// all its keys count as changed.
func topLevel(scenario json.RawMessage) map[string]json.RawMessage {
	values := map[string]json.RawMessage{}
	if compact, err := json.Marshal(scenario); err == nil && bytes.HasPrefix(compact, []byte("{")) {
		_ = json.Unmarshal(compact, &values) // it is an object
	}
	return values
}
