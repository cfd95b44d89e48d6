package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/studies"
	"github.com/gridloom/gridloom/internal/sweep"
	"github.com/gridloom/gridloom/internal/sweep/store"
)

type reproduceFlags struct {
	sweep.Options
	quick, scenario  bool
	from, part, data string
}

func (a *app) reproduceCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "reproduce STUDY",
		Short: "Rerun a published study, and say which of its claims hold",
		Long: "Rerun a published study, and print each claim with the published figure, ours, and whether it holds.\n" +
			"The exit status is 0 whether or not the claims hold, and 1 if runs failed or are missing. See 'simrun list studies'.",
		Example: "  simrun reproduce hets --quick\n" +
			"  simrun reproduce hets --print-scenario > mine.yaml\n" +
			"  simrun sweep mine.yaml --out mine && simrun reproduce hets --result mine",
		Args:      cobra.ExactArgs(1),
		ValidArgs: studies.Names(),
	}
	var f reproduceFlags
	flags := command.Flags()
	flags.BoolVar(&f.quick, "quick", false, "shrink the study to a few seconds")
	flags.BoolVar(&f.scenario, "print-scenario", false, "print the study's scenarios, and run nothing")
	flags.StringVar(&f.part, "part", "", "with --print-scenario, print only the scenario of this `name`")
	flags.StringVar(&f.data, "data", "", "the `path` of the study's public data: for consolidation, a folder or archive of PlanetLab traces; for fgd, the folder of Alibaba's lists; for rlscheduler, the log lublin_256.swf; for wait-awhile, the series of carbon intensity")
	flags.StringVar(&f.from, "result", "", "judge the claims on the result in this `folder`, and run nothing")
	flags.StringVar(&f.Out, "out", "", "keep the result in this `folder`; run again, it resumes")
	flags.BoolVar(&f.Overwrite, "overwrite", false, "start over if the folder holds another result")
	flags.IntVarP(&f.Jobs, "jobs", "j", 0, "runs at once (default: all cores)")
	command.RunE = func(_ *cobra.Command, args []string) error {
		study, err := studies.Find(args[0])
		if err = cmp.Or(err, f.check(command)); err != nil {
			return err
		}
		if f.data != "" {
			if study, err = study.WithData(f.data); err != nil {
				return err
			}
		}
		switch {
		case f.scenario:
			return a.printScenario(study, f)
		case f.from != "":
			return a.judge(command.Context(), study, f.from, "These are the runs in "+f.from+", whose scenario may not be the study's.")
		default:
			return a.reproduce(command.Context(), study, f)
		}
	}
	return command
}

func (f *reproduceFlags) check(command *cobra.Command) error {
	changed := command.Flags().Changed
	isToRun := changed("out") || changed("overwrite") || changed("jobs")
	switch {
	case f.scenario && (isToRun || changed("result") || changed("json")):
		return usageErrorf("--print-scenario only prints YAML, and goes with no flag but --quick, --part and --data")
	case changed("part") && !f.scenario:
		return usageErrorf("--part goes with --print-scenario")
	case changed("result") && (isToRun || f.quick || changed("data")):
		return usageErrorf("--result runs nothing, and goes with no flag but --json")
	case changed("data") && f.quick:
		return usageErrorf("--quick shrinks made-up data, and does not go with --data")
	case changed("data") && f.data == "", changed("result") && f.from == "", changed("out") && f.Out == "":
		return usageErrorf("the name of the folder is empty")
	case f.Overwrite && f.Out == "":
		return usageErrorf("--overwrite goes with --out DIR")
	case changed("jobs") && f.Jobs < 1:
		return usageErrorf("--jobs must be at least 1")
	}
	return nil
}

func (a *app) printScenario(study studies.Study, f reproduceFlags) error {
	text := study.Scenario(f.quick)
	if f.part != "" {
		part, err := study.Part(f.part, f.quick)
		if err != nil {
			return err
		}
		text = part.Scenario
	}
	_, err := io.WriteString(a.stdout, text)
	return err
}

func (a *app) reproduce(ctx context.Context, study studies.Study, f reproduceFlags) (err error) {
	isKept := f.Out != ""
	if !isKept {
		if f.Out, err = os.MkdirTemp("", "gridloom-study-"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(f.Out) }()
	}
	if err := studies.CheckLabel(f.Out); err != nil {
		return err
	}
	label := studies.Label{Study: study.Name, Warnings: []string{}}
	if study.WithoutData != "" {
		label.Warnings = append(label.Warnings, study.WithoutData)
	}
	if f.quick {
		label.Warnings = append(label.Warnings, "This is the study shrunk by --quick: a trial, whose figures are not the study's.")
	}
	for _, part := range study.Parts(f.quick) {
		if err := a.runPart(ctx, part, &label, f.Options, isKept); err != nil {
			return err
		}
	}
	return a.judge(ctx, study, f.Out, label.Warnings...)
}

func (a *app) runPart(ctx context.Context, part studies.Part, label *studies.Label, options sweep.Options, isKept bool) error {
	plan, err := sweep.NewPlan(a.catalog, scenario.Source{Text: part.Scenario}, a.warn)
	if err != nil {
		return err
	}
	dir := options.Out
	options.Out = filepath.Join(dir, part.Name)
	bar := newProgress(a.stderr, "run")
	options.Program, options.Progress, options.Warn = ownCommand(), bar.update, func(warning string) { bar.clear(); a.warn(warning) }
	job, err := plan.Open(options)
	if err != nil {
		return err
	}
	defer job.Close()
	if options.Overwrite && label.Scenarios == nil {
		err = store.RemoveStudyFiles(dir)
	}
	if err := errors.Join(err, label.Add(dir, part.Name)); err != nil {
		return err
	}
	a.printResuming(job)
	err = job.Run(ctx)
	bar.clear()
	a.printFailures(job, isKept) // the commands name the folder
	if err != nil && isKept {
		return resumable(job, err)
	}
	return err
}

// judge prints the study's claims on the results in dir. The warnings go with them.
func (a *app) judge(ctx context.Context, study studies.Study, dir string, warnings ...string) error {
	results, err := study.Open(dir)
	if err != nil {
		return err
	}
	findings, err := untilInterrupted(ctx, func() (*studies.Findings, error) { return study.Evaluate(results) })
	if err != nil {
		return err
	}
	warnings = append(warnings, findings.Gaps()...)
	if a.json {
		for _, warning := range slices.Concat(warnings, findings.Warnings) {
			a.warn(warning)
		}
		err = a.printJSON(findings.Claims)
	} else {
		err = a.printFindings(study, findings, warnings)
	}
	if err == nil && findings.Gaps() != nil {
		return exitStatus(1)
	}
	return err
}
