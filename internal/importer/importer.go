// Package importer reads venue files, seat plans and programmes into [catalog.Changes].
package importer

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

// MaxFileSize is the size of the largest file, in bytes.
const MaxFileSize = 64 << 20

// Options settle what a file cannot say about itself.
type Options struct {
	// Encoding is that of a CSV file without a byte-order mark, such as "windows-1252". Default: UTF-8.
	Encoding string
	// DateOrder is "dmy", "mdy" or "ymd". Without it, a date that could be read in two ways is an error.
	DateOrder string
}

// File is a file in memory. The ending of its name says what kind it is.
type File struct {
	Name string
	Data []byte
}

// Catalog is where changes go: the programme service.
type Catalog interface {
	Apply(ctx context.Context, changes catalog.Changes, dryRun bool) (catalog.Report, error)
}

// Import is [ReadFiles] and then Apply. Prefer it to calling the two: where some rows cannot
// be read, its error also names what the catalog has against the others, such as clashes.
func Import(ctx context.Context, into Catalog, opts Options, dryRun bool, paths ...string) (catalog.Report, error) {
	r, err := read(opts, load, paths)
	if err != nil {
		return catalog.Report{}, err
	}
	if len(r.problems) == 0 {
		return into.Apply(ctx, r.changes, dryRun)
	}
	// Without its venue, every row of a cinema would be a problem too.
	if !r.badVenue {
		_, err := into.Apply(ctx, r.changes, true)
		more, _ := errors.AsType[catalog.Problems](err)
		r.problems = append(r.problems, more...)
	}
	return catalog.Report{}, r.problems.Err()
}

// ReadFiles reads venue files (.toml) and programmes (.csv, .xlsx) from the disk. Where two files
// describe the same thing, the later one holds. What is wrong in them comes back as [catalog.Problems].
func ReadFiles(opts Options, paths ...string) (catalog.Changes, error) {
	return changesOf(read(opts, load, paths))
}

// Read is [ReadFiles] for files in memory, such as uploads. It never touches the disk:
// a plan_file must be among plans, where it is known by the last part of its name.
func Read(opts Options, files []File, plans ...File) (catalog.Changes, error) {
	var names []string
	data := map[string][]byte{}
	for _, plan := range plans {
		data[filepath.Base(plan.Name)] = plan.Data
	}
	for _, file := range files {
		if slices.Contains(names, file.Name) {
			return catalog.Changes{}, fault.New(fault.Invalid, "two files are called %s", file.Name)
		}
		names, data[file.Name] = append(names, file.Name), file.Data
	}
	return changesOf(read(opts, func(name string) ([]byte, error) {
		for _, name := range []string{name, filepath.Base(name)} {
			if found, ok := data[name]; ok {
				return found, checkSize(name, found)
			}
		}
		return nil, fault.New(fault.NotFound, "%s is not among the files", name)
	}, names))
}

func changesOf(r *reader, err error) (catalog.Changes, error) {
	if err == nil {
		err = r.problems.Err()
	}
	if err != nil {
		return catalog.Changes{}, err
	}
	return r.changes, nil
}

// reader gathers what a number of files say, and what is wrong with them.
type reader struct {
	encoding  encoding.Encoding
	dateOrder string
	load      func(name string) ([]byte, error)

	changes  catalog.Changes
	problems catalog.Problems
	badVenue bool
}

func read(opts Options, load func(string) ([]byte, error), names []string) (r *reader, err error) {
	r = &reader{load: load, dateOrder: strings.ToLower(opts.DateOrder)}
	if !slices.Contains([]string{"", "dmy", "mdy", "ymd"}, r.dateOrder) {
		return nil, fault.New(fault.Invalid, "--date-order must be dmy, mdy or ymd, not %.40q", opts.DateOrder)
	}
	if r.encoding, err = encodingNamed(opts.Encoding); err != nil {
		return nil, err
	}
	for _, name := range names {
		data, err := load(name)
		if err != nil {
			return nil, err
		}
		if err := r.readFile(File{name, data}); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// readFile records the problems of a file, and fails only on one that is too large.
func (r *reader) readFile(file File) error {
	switch strings.ToLower(filepath.Ext(file.Name)) {
	case ".toml":
		before := len(r.problems)
		read := r.readVenues(file)
		r.badVenue = r.badVenue || len(r.problems) > before
		r.changes.Venues = overlayVenues(r.changes.Venues, read.Venues)
		r.changes.Releases = overlay(r.changes.Releases, read.Releases, releaseKey)
		r.changes.Coupons = overlay(r.changes.Coupons, read.Coupons, couponKey)
		return nil
	case ".csv", ".tsv", ".txt":
		return r.readProgramme(r.csvSheets(file))
	case ".xlsx":
		return r.readProgramme(r.xlsxSheets(file))
	}
	r.problems.Add(file.Name, "this is neither a venue file (.toml) nor a programme (.csv or .xlsx)")
	return nil
}

func load(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.NotFound, "there is no file %s", path)
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "%v", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if err != nil {
		return nil, fault.New(fault.Invalid, "%v", err)
	}
	return data, checkSize(path, data)
}

func checkSize(name string, data []byte) error {
	if len(data) > MaxFileSize {
		return fault.New(fault.TooLarge, "%s is larger than %d MB", name, MaxFileSize>>20)
	}
	return nil
}
