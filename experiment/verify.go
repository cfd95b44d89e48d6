package experiment

import (
	"context"
	"errors"
	"fmt"

	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/internal/verify"
)

// Verify audits the result in dir, as `simrun verify` does. It returns nil if all
// holds, and otherwise the first few violations of each rule, a line each. Of a sweep
// without Trace, only the runs table can be checked. It needs the definitions that the
// scenario names, other than brokers.
func Verify(ctx context.Context, dir string, own ...define.Definition) error {
	report, err := verify.Folder(ctx, dir, own...)
	if err != nil {
		return err
	}
	var violations []error
	for _, v := range report.Violations {
		if v.RunID == nil {
			violations = append(violations, errors.New(v.String()))
		} else {
			violations = append(violations, fmt.Errorf("run %d: %v", *v.RunID, v))
		}
	}
	return errors.Join(violations...)
}
