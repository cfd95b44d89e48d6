package program_test

import (
	"context"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep/trial"
	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/program"
	"github.com/gridloom/gridloom/traces"
)

const (
	tasksOnHosts = `
platform: {hosts: [{name: p, cores: 2, pstates: [{speed: 2Gf, idle: 1, busy: 4}, {speed: 1Gf, idle: 1, busy: 2}], off: {watts: 0}}, {name: q}]}
workload: {tasks: [{id: a, work: 2Gf}, {id: b, work: 4Gf, cores: 2, spread: true, submit: 1}]}`
	tasksOnVMs = `
platform: {bandwidth: 1, hosts: [{name: p}, {name: q}]}
workload: {vms: [{name: v, memory: 2}], tasks: [{id: a, work: 2Gf}]}`
)

// A script is all that a program replies, from hello on.
func scripts() map[string]string {
	const idle = "{}\n{}\n{}\n{}\n{}\n{}\n"
	return map[string]string{
		`{"protocol": 1, "brokers": [{"name": "x", "doc": "d", "refuses": ["vms"], "params": [{"name": "n", "type": "int", "default": 1}, {"name": "s", "type": "string", "default": "[a"}]}]}
{}
{"decisions": [{"kind": "scale", "host": 0, "pstate": 1}, {"kind": "switch", "host": 0, "mode": "on"}], "ask": {"what": "estimates", "task": 0}}
{"decisions": [{"kind": "assign", "task": 0, "host": 1}, {"kind": "unassign", "task": 0}], "ask": {"what": "room", "task": 0}}
{"decisions": [{"kind": "assign", "task": 0, "host": 1}, {"kind": "wake", "time": 0.5}, {"kind": "warn", "text": "w"}]}
{"decisions": [{"kind": "move", "task": 0, "host": 0}], "ask": {"what": "transfer_time", "from": 0, "to": 1, "bytes": 9}}
{"ask": {"what": "running"}}
{}
{}
{"decisions": [{"kind": "preempt", "task": 0}, {"kind": "decline", "task": 0}, {"kind": "assign", "task": 1, "shares": [{"host": 0, "cores": 1}, {"host": 1, "cores": 1}]}]}
` + idle: tasksOnHosts,
		`{"protocol": 1, "brokers": [{"name": "x", "places_vms": true}]}
{}
{"decisions": [{"kind": "wake", "time": 1}], "ask": {"what": "room", "vm": 0}}
{"decisions": [{"kind": "place-vm", "vm": 0, "host": 0}]}
{"decisions": [{"kind": "assign", "task": 0, "host": 2}], "ask": {"what": "running_vms"}}
{"decisions": [{"kind": "migrate", "vm": 0, "host": 1}]}
` + idle: tasksOnVMs,
		`{"protocol": 1, "brokers": [{"name": "x", "environment": {"name": "queue", "options": {"slots": 4}}}]}
{}
` + strings.Repeat(`{"action": 0}`+"\n", 4): tasksOnHosts,
		`{"protocol": 1, "brokers": [{"name": "x", "environment": {"name": "placement"}}]}
{}
` + strings.Repeat(`{"action": 0}`+"\n", 4): tasksOnVMs,
	}
}

// FuzzReplies wants any replies to end in an error, or in a run that passes the audit.
func FuzzReplies(f *testing.F) {
	words := command()
	ended := exec.Command(words[0], words[1:]...)
	if err := ended.Run(); err != nil {
		f.Fatal(err)
	}
	seeds, large := scripts(), regexp.MustCompile(`"options".*\d(\d\d\d|[eE])`)
	for script, text := range seeds {
		f.Add(script, text == tasksOnVMs)
	}
	f.Fuzz(func(t *testing.T, script string, hasVMs bool) {
		if large.MatchString(script) {
			t.Skip("an observation may rightly take gigabytes")
		}
		text := map[bool]string{false: tasksOnHosts, true: tasksOnVMs}[hasVMs]
		violations, err := audit(t.Context(), script, text, ended)
		if err != nil && (seeds[script] == text || strings.Contains(err.Error(), "panicked")) || len(violations) > 0 {
			t.Errorf("the error is %v, and the violations are %v", err, violations)
		}
	})
}

func audit(ctx context.Context, script, text string, ended *exec.Cmd) ([]verify.Violation, error) {
	p, err := program.Scripted(script, ended)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	catalog, err := scenario.NewCatalog(p.Brokers())
	if err != nil {
		return nil, err
	}
	resolver := scenario.NewResolver(catalog, nil)
	document, err := resolver.Load(scenario.Source{Text: text + "\nbroker: x"})
	if err != nil {
		return nil, err
	}
	point, err := resolver.Single(document)
	if err != nil {
		return nil, err
	}
	run, err := trial.New(resolver, point)
	if err != nil {
		return nil, err
	}
	var detail traces.Detail
	row, err := run.Run(ctx, detail.Sink())
	if err != nil {
		return nil, err
	}
	return verify.Run(run.Setup, row, &detail), nil
}
