// Package importer reads venue files, seat plans and programmes into [catalog.Changes], and an earlier system's
// gift cards, customers and sold tickets.
package importer

import (
	"bytes"
	"cmp"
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
	"github.com/usher-cinema/usher/internal/cinema/importer/workbook"
)

// MaxFileSize is the size of the largest file, in bytes.
const MaxFileSize = 64 << 20

// File is a file in memory. The ending of its name says what kind it is.
type File struct {
	Name string
	Data []byte
	// UTF8 is set if it was given as text, so that the option for the encoding is not about it.
	UTF8 bool
}

// Catalog is where changes go: the programme service.
type Catalog interface {
	Apply(ctx context.Context, changes catalog.Changes, dryRun bool) (catalog.Report, error)
}

// Import applies venue files (.toml) and programmes (.csv, .xlsx) from the disk. Where two describe the same thing, the later one holds.
// What is wrong in them comes back as [catalog.Problems], along with what the catalog has against the rows that could be read.
func Import(ctx context.Context, into Catalog, opts Options, dryRun bool, paths ...string) (catalog.Report, error) {
	r, err := read(opts, load, paths)
	if err != nil {
		return catalog.Report{}, err
	}
	return r.applyTo(ctx, into, dryRun)
}

// Upload is [Import] for files in memory, which it reads as [Read] does.
func Upload(ctx context.Context, into Catalog, opts Options, dryRun bool, files []File, plans ...File) (catalog.Report, error) {
	r, err := readMemory(opts, files, plans)
	if err != nil {
		return catalog.Report{}, err
	}
	return r.applyTo(ctx, into, dryRun)
}

func (r *reader) applyTo(ctx context.Context, into Catalog, dryRun bool) (catalog.Report, error) {
	r.changes.ChangedTimes = cmp.Or(r.opts.ChangedTimes, catalog.AskAboutTimes)
	r.changes.OnConflict = cmp.Or(r.opts.OnConflict, catalog.RefuseConflicts)
	// Without its venue, every row of a cinema would be a problem too.
	if !r.badVenue && !r.problems.Full() {
		report, err := into.Apply(ctx, r.changes, dryRun || len(r.problems) > 0)
		more, refused := errors.AsType[catalog.Problems](err)
		if len(r.problems) == 0 && !refused {
			return report, err
		}
		r.problems = append(r.problems, r.opts.Names.withRemedies(more)...)
	}
	return catalog.Report{}, r.problems.Err()
}

// Read returns what files in memory say, such as uploads. It never touches the disk: a plan_file must
// be among plans, or among the files after its venue file, where it is known by the last part of its name.
func Read(opts Options, files []File, plans ...File) (catalog.Changes, error) {
	r, err := readMemory(opts, files, plans)
	if err == nil {
		err = r.problems.Err()
	}
	if err != nil {
		return catalog.Changes{}, err
	}
	return r.changes, nil
}

func readMemory(opts Options, files, plans []File) (*reader, error) {
	var names []string
	byName := map[string]File{}
	for _, plan := range plans {
		byName[filepath.Base(plan.Name)] = plan
	}
	for _, file := range files {
		if slices.Contains(names, file.Name) {
			return nil, fault.New(fault.Invalid, "two files are called %s", file.Name)
		}
		names, byName[file.Name] = append(names, file.Name), file
	}
	return read(opts, func(name string) (File, error) {
		for _, name := range []string{name, filepath.Base(name)} {
			if found, ok := byName[name]; ok {
				return found, checkSize(found)
			}
		}
		return File{}, fault.New(fault.NotFound, "%s is not among the files", name)
	}, names)
}

// reader gathers what a number of files say, and what is wrong with them.
type reader struct {
	opts     Options
	encoding encoding.Encoding
	load     func(name string) (File, error)
	// parseHeader knows the headings of the kind of table that is read.
	parseHeader func(record) header
	// plans names the files that venue files have used as seat plans.
	plans []string
	// workbooks and values count what has been read against the limits.
	workbooks workbook.Reader
	values    int

	changes  catalog.Changes
	problems catalog.Problems
	badVenue bool
}

func newReader(opts Options, parseHeader func(record) header) (r *reader, err error) {
	r = &reader{opts: opts, parseHeader: parseHeader}
	r.opts.DateOrder = strings.ToLower(opts.DateOrder)
	if opts.DateOrder != "" && !slices.Contains(dateOrders, r.opts.DateOrder) {
		return nil, fault.New(fault.Invalid, "%s must be dmy, mdy or ymd, not %.40q", opts.Names.dateOrder(), opts.DateOrder)
	}
	r.encoding, err = opts.textEncoding()
	return r, err
}

func read(opts Options, load func(string) (File, error), names []string) (*reader, error) {
	r, err := newReader(opts, parseHeader)
	if err != nil {
		return nil, err
	}
	r.load = load
	for _, name := range names {
		if slices.Contains(r.plans, name) {
			continue
		}
		file, err := load(name)
		if err != nil {
			return nil, err
		}
		if err := r.readFile(file); err != nil {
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
		r.opts.ordersOfFile = inferDateOrders(strings.SplitSeq(string(file.Data), "="))
		read := r.readVenues(file)
		r.badVenue = r.badVenue || len(r.problems) > before
		r.changes.Venues = overlayVenues(r.changes.Venues, read.Venues)
		r.changes.Releases = overlay(r.changes.Releases, read.Releases, releaseKey)
		r.changes.PriceLists = overlay(r.changes.PriceLists, read.PriceLists, priceListKey)
		r.changes.Distributors = overlay(r.changes.Distributors, read.Distributors, distributorKey)
		r.changes.Seasons = overlay(r.changes.Seasons, read.Seasons, catalog.Season.Slug)
		r.changes.Translations = append(r.changes.Translations, read.Translations...)
		r.changes.Coupons = overlay(r.changes.Coupons, read.Coupons, couponKey)
	case ".csv", ".tsv", ".txt":
		return r.readProgramme(r.csvSheets(file))
	case ".xlsx":
		return r.readProgramme(r.xlsxSheets(file))
	case ".json":
		r.problems.Add(file.Name, "a seat plan is imported with the venue file (.toml) whose plan_file names it")
	case ".xls", ".ods", ".numbers":
		r.problems.Add(file.Name, "this kind of spreadsheet cannot be read; save it as .xlsx or .csv")
	default:
		r.problems.Add(file.Name, "this is neither a venue file (.toml) nor a programme (.csv or .xlsx)")
	}
	return nil
}

func load(path string) (File, error) {
	source, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return File{}, fault.New(fault.NotFound, "there is no file %s", path)
	}
	if err != nil {
		return File{}, fault.New(fault.Invalid, "%v", err)
	}
	defer source.Close()
	var data bytes.Buffer
	if info, err := source.Stat(); err == nil {
		data.Grow(int(min(info.Size(), MaxFileSize)) + bytes.MinRead)
	}
	if _, err := data.ReadFrom(io.LimitReader(source, MaxFileSize+1)); err != nil {
		return File{}, fault.New(fault.Invalid, "%v", err)
	}
	file := File{Name: path, Data: data.Bytes()}
	return file, checkSize(file)
}

func checkSize(file File) error {
	limit := MaxFileSize
	if strings.EqualFold(filepath.Ext(file.Name), ".toml") {
		limit = maxVenueFile
	}
	if len(file.Data) > limit {
		return fault.New(fault.TooLarge, "%s is larger than %d MB", file.Name, limit>>20)
	}
	return nil
}
