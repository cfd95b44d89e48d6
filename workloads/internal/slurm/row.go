package slurm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"unique"

	"github.com/gridloom/gridloom/entities"
)

// A job is all that is kept of a row until a run reaches it.
type job struct {
	id             string
	arrival, start float64 // since 1970; start is NaN if unknown
	elapsed, limit float64 // elapsed is NaN for a running job whose row does not give it; a limit of 0 is none
	allocation
	owner        unique.Handle[owner]
	line, repeat int32 // repeat counts the earlier runs that have its id
}

type owner struct{ user, account, partition, qos string }

// An allocation is what a job has on all its nodes together.
type allocation struct {
	memory            float64
	gpuType           unique.Handle[string] // its resource, if the job asks for one type; or the zero value
	cpus, nodes, gpus int32                 // nodes is 0 if unknown
}

// A remark is a set of things that are noted of a row which is used.
type remark uint8

const (
	heldBack remark = 1 << iota
	stillRunning
	startedEarly
	heterogeneous
	reserved
	otherResources
)

var remarks = [...]string{
	"job that was held, or waited for another, submitted when it became eligible",
	"job that is still running given its time so far",
	"job that started before its submit time, as when clocks go back, given no recorded wait",
	"part of a heterogeneous job taken as a job of its own",
	"reservation left out",
	"licences and generic resources other than GPUs left out",
}

// A row is the cells of one line, as they are being read.
type row struct {
	*header
	cells   []string
	surplus int // cells that belong to the column of free text at wide
	wide    int

	remarks remark
	latest  float64 // of its times
	fault   string  // why it cannot be used
	err     error   // why the file cannot
}

// cell returns the first of some columns' that is not empty.
func (r *row) cell(columns ...column) (string, column) {
	for _, c := range columns {
		at := r.at[c]
		if at > r.wide {
			at += r.surplus
		}
		if at >= 0 && r.cells[at] != "" {
			return r.cells[at], c
		}
	}
	return "", 0
}

func (r *row) text(columns ...column) string {
	text, _ := r.cell(columns...)
	return text
}

func (r *row) skip(why string) { r.fault = cmp.Or(r.fault, why) }

func (r *row) malformed(c column) { r.skip("row with a malformed " + columnNames[c] + " skipped") }

func (r *row) remark(what remark, applies bool) {
	if applies {
		r.remarks |= what
	}
}

func (r *row) instant(c column) float64 {
	seconds, err := instant(r.text(c))
	if errors.Is(err, errAmbiguous) {
		r.err = cmp.Or(r.err, fmt.Errorf("%s %q %w", columnNames[c], r.text(c), err))
	}
	if err != nil {
		r.malformed(c)
	} else if seconds > r.latest {
		r.latest = seconds
	}
	return seconds
}

// count returns 0 if none of the columns has one.
func (r *row) count(columns ...column) int32 {
	text, c := r.cell(columns...)
	n, ok := count(text)
	if !ok && text != "" {
		r.malformed(c)
	}
	return n
}

// read returns the row's job, unless it is a step or has a fault.
func (r *row) read() (j job, isStep bool) {
	id, c := r.cell(jobID, jobIDRaw)
	if id == "" || id[0] < '0' || id[0] > '9' {
		r.malformed(c)
		return j, false
	} else if strings.Contains(id, ".") {
		return j, true
	}
	j.id = id
	r.readTimes(&j)
	j.allocation = r.allocation()
	if j.cpus == 0 {
		r.skip("job without CPUs skipped")
	} else if j.cpus > entities.MaxCores || j.nodes > min(j.cpus, entities.MaxHosts) {
		r.skip("job with an impossible number of CPUs or nodes skipped")
	}
	first, _, _ := strings.Cut(r.text(partition), ",")
	j.owner = unique.Make(owner{r.text(user, uid), r.text(account), first, r.text(qos)})
	r.remark(heterogeneous, strings.Contains(id, "+"))
	r.remark(reserved, r.text(reservation) != "")
	return j, false
}

func (r *row) readTimes(j *job) {
	j.arrival = r.instant(submit)
	if from := r.instant(eligible); from > j.arrival || math.IsNaN(j.arrival) {
		r.remark(heldBack, from > j.arrival)
		j.arrival = from
	}
	status, before := strings.ToUpper(r.text(state)), r.latest
	isPending := strings.HasPrefix(status, "PENDING")
	j.start = r.instant(start)
	ended := r.instant(end)
	isRunning := strings.HasPrefix(status, "RUNNING") || strings.HasPrefix(status, "SUSPEND") || r.has(end) && math.IsNaN(ended)
	if isPending || isRunning { // such a job's start or end may be a forecast
		r.latest, ended = before, math.NaN()
	}
	if isRunning && !isPending && j.start > r.latest {
		r.latest = j.start
	}
	j.elapsed, j.limit = r.duration(elapsedRaw, 1, elapsed, ended-j.start), r.duration(timelimitRaw, minute, timelimit, 0)
	wasCancelled := strings.HasPrefix(status, "CANCEL") || strings.HasPrefix(status, "DEADLINE") || strings.HasPrefix(status, "REVOKED") || r.text(nodeList) == "None assigned"
	switch {
	case isPending || !(j.elapsed > 0) && (wasCancelled && !isRunning || r.has(start) && math.IsNaN(j.start)):
		r.skip("job that never started skipped")
	case math.IsNaN(j.arrival):
		r.skip("job without a submit time skipped")
	case j.elapsed < 0 || math.IsNaN(j.elapsed) && (!isRunning || math.IsNaN(j.start)):
		r.skip("job without a run time skipped")
	}
	r.remark(stillRunning, isRunning)
	r.remark(startedEarly, j.start < j.arrival)
}

// duration reads a column of plain figures in a unit, or else one in Slurm's form.
func (r *row) duration(raw column, unit float64, spelled column, otherwise float64) (seconds float64) {
	text, c := r.cell(raw, spelled)
	ok := false
	switch {
	case text == "" || isUnlimited(text):
		return otherwise
	case c == raw:
		seconds, ok = figure(text)
		seconds *= unit
	case strings.Contains(text, ":"): // sacct writes no bare figure here, so its unit would be a guess
		seconds, ok = duration(text)
	}
	if !ok {
		r.malformed(c)
	}
	return seconds
}

// allocation prefers what the job got to what it asked for. Only the type of its GPUs is that asked for, as any other would have done.
func (r *row) allocation() allocation {
	a, asked := r.tres(allocTRES), r.tres(reqTRES)
	if a.cpus == 0 {
		a.gpus, a.gpuType = asked.gpus, asked.gpuType
	} else if asked.gpus > 0 {
		a.gpuType = asked.gpuType
	}
	if a.cpus == 0 {
		a.cpus = cmp.Or(r.count(nCPUs, allocCPUs), asked.cpus, r.count(reqCPUs))
	}
	if a.nodes == 0 {
		a.nodes = r.count(nNodes, allocNodes)
	}
	if a.nodes == 0 {
		names, err := expand(r.text(nodeList))
		if err != nil {
			r.malformed(nodeList)
		}
		a.nodes = cmp.Or(int32(len(names)), asked.nodes, r.count(reqNodes))
	}
	if a.memory = cmp.Or(a.memory, asked.memory); a.memory == 0 {
		a.memory = r.requestedMemory(a)
	}
	return a
}

// tres reads a list such as "cpu=32,gres/gpu:a100=1,gres/gpu=1,mem=128G,node=1", which has one GPU.
func (r *row) tres(c column) (a allocation) {
	var typed int32
	var types int
	var gpuType string
	for item := range strings.SplitSeq(r.text(c), ",") {
		name, value, ok := strings.Cut(item, "=")
		switch {
		case item == "":
			continue
		case name == "cpu":
			a.cpus, ok = count(value)
		case name == "node":
			a.nodes, ok = count(value)
		case name == "mem":
			a.memory, ok = scaled(value, mebibyte)
		case name == "gres/gpu":
			a.gpus, ok = count(value)
		case strings.HasPrefix(name, "gres/gpu:"):
			var n int32
			n, ok = count(value)
			typed, types, gpuType = typed+n, types+1, name[len("gres/"):]
		case name != "gres/gpumem" && name != "gres/gpuutil":
			r.remark(otherResources, strings.HasPrefix(name, "gres/") || strings.HasPrefix(name, "license/"))
		}
		if !ok {
			r.malformed(c)
		}
	}
	if a.gpus = cmp.Or(a.gpus, typed); types == 1 && typed == a.gpus {
		a.gpuType = unique.Make(resourceName(gpuType))
	}
	return a
}

// requestedMemory reads ReqMem, which older versions give for each node (n) or CPU (c).
func (r *row) requestedMemory(a allocation) float64 {
	const perCPU = 1 << 31 * mebibyte // a flag that some databases have left in the figure
	text, times := strings.TrimSuffix(r.text(reqMem), "?"), int32(1)
	if each, found := strings.CutSuffix(text, "n"); found {
		text, times = each, max(1, a.nodes)
	} else if each, found := strings.CutSuffix(text, "c"); found {
		text, times = each, a.cpus
	}
	bytes, ok := scaled(cmp.Or(text, "0"), mebibyte)
	if !ok {
		r.malformed(reqMem)
	} else if bytes >= perCPU {
		bytes, times = bytes-perCPU, a.cpus
	}
	return bytes * float64(times)
}
