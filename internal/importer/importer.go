// Package importer reads venue files, seat plans and programmes into [catalog.Changes].
package importer

import (
	"context"
	"errors"

	"github.com/usher-cinema/usher/catalog"
)

// Options settle what a file cannot say about itself.
type Options struct {
	// Encoding is that of text files without a byte-order mark, such as "windows-1252". Default: UTF-8.
	Encoding string
	// DateOrder is "dmy", "mdy" or "ymd". Without it, a date that could be read in two ways is an error.
	DateOrder string
}

// ReadFiles reads venue files and programmes from the disk.
func ReadFiles(Options, ...string) (catalog.Changes, error) {
	return catalog.Changes{}, errors.ErrUnsupported
}

// Catalog is where changes go: the programme service.
type Catalog interface {
	Apply(ctx context.Context, changes catalog.Changes, dryRun bool) (catalog.Report, error)
}

// Import is [ReadFiles] and then Apply. Prefer it to calling the two: where some rows cannot
// be read, its error also names what the catalog has against the others, such as clashes.
func Import(ctx context.Context, into Catalog, opts Options, dryRun bool, paths ...string) (catalog.Report, error) {
	changes, err := ReadFiles(opts, paths...)
	if err != nil {
		return catalog.Report{}, err
	}
	return into.Apply(ctx, changes, dryRun)
}
