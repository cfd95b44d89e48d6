package workloads

import (
	"cmp"

	"github.com/gridloom/gridloom/workloads/internal/excerpt"
	"github.com/gridloom/gridloom/workloads/internal/slurm"
)

func (r *reading) slurmConf() (err error) {
	r.Hosts, r.Slurm, err = slurm.ReadConf(r.file, r.options.Open, DefaultReferenceSpeed, &r.notes)
	return err
}

func (r *reading) sacctLog() error {
	options, err := r.options.forSacct()
	if err != nil {
		return err
	}
	if r.sacct, r.Skipped, err = slurm.ReadLog(r.file, options, &r.notes); err != nil {
		return err
	}
	r.Workload, _ = r.sacct.On(nil) // with no platform there is nothing to note
	return nil
}

func (o Options) forSacct() (slurm.Options, error) {
	s := slurm.Options{Columns: o.Columns, ReferenceSpeed: o.speed(), Slice: o.slice(), Walltime: o.Walltime}
	var errs [4]error
	s.IDs, errs[0] = excerpt.Numbers("ids", o.IDs)
	s.Widths, errs[1] = excerpt.Numbers("widths", o.Widths)
	s.Users, errs[2] = excerpt.NumbersOrNames("users", o.Users)
	s.Partitions, errs[3] = excerpt.NumbersOrNames("partitions", o.Partitions)
	return s, cmp.Or(errs[:]...)
}
