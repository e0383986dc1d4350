package fill

import (
	"context"
	"errors"
)

// Run enters the rows that earlier runs have left to do.
func Run(context.Context, Job) (Result, error) { return Result{}, errors.ErrUnsupported }
