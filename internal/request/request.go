// Package request marks the errors that mean a wrong call, not a failure.
package request

import (
	"errors"
	"fmt"
)

// ErrWrong matches every error that [Wrong] returns.
var ErrWrong = errors.New("wrong request")

type wrongError struct{ error }

func (e wrongError) Is(target error) bool { return target == ErrWrong }
func (e wrongError) Unwrap() error        { return e.error }

// Wrong is like [fmt.Errorf], for a request that could never succeed.
func Wrong(format string, args ...any) error {
	return wrongError{fmt.Errorf(format, args...)}
}

// IsWrong reports whether err comes from [Wrong].
func IsWrong(err error) bool { return errors.Is(err, ErrWrong) }
