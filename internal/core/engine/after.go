package engine

import (
	"errors"
	"fmt"

	"github.com/usher-cinema/usher/fault"
)

// After is for the error of a command that follows a commit in the same request. There [fault.Unavailable]
// would be untrue, so that becomes an internal error which says what is done. Others pass as they are.
func After(done string, err error) error {
	if e, ok := errors.AsType[*fault.Error](err); ok && e.Code == fault.Unavailable {
		return fmt.Errorf("%s, but what followed failed: %w", done, e.Cause)
	}
	return err
}
