//go:build !linux

package backup

import (
	"errors"
	"os"
)

func createUnnamed(string) (file *os.File, link func(path string) error, err error) {
	return nil, nil, errors.ErrUnsupported
}
