package importer

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/movein"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/phones"
)

// LoadMoveIn is [ReadMoveIn] for files on the disk.
func LoadMoveIn(opts Options, paths ...string) (_ movein.Records, err error) {
	files := make([]File, len(paths))
	for i, path := range paths {
		files[i], err = load(path)
		if err != nil {
			return movein.Records{}, err
		}
	}
	return ReadMoveIn(opts, files...)
}

// moveInReader gathers an earlier system's records.
type moveInReader struct {
	*reader
	movein.Records
	tickets int
	// phones and starts remember what is costly to read, and often repeated.
	phones, starts map[string]string
}

// ReadMoveIn reads spreadsheets of customers and of sold tickets for the options' cinema. Each sheet's header says which it has.
// What is wrong in them is among the records, so that the import can add what it has against the other rows.
func ReadMoveIn(opts Options, files ...File) (movein.Records, error) {
	base, err := newReader(opts, parseMoveInHeader)
	if err != nil {
		return movein.Records{}, err
	}
	r := &moveInReader{reader: base, phones: map[string]string{}}
	for _, file := range files {
		if err := r.readMoveIn(file); err != nil {
			return movein.Records{}, err
		}
	}
	if len(r.People)+len(r.Sales)+len(r.problems) == 0 {
		return movein.Records{}, fault.New(fault.Invalid, "there are no customers or tickets to import")
	}
	r.Notes, r.Wordings, r.Problems = r.changes.Notes, r.changes.Wordings, r.problems
	return r.Records, nil
}

func (r *moveInReader) readMoveIn(file File) error {
	columns := i18n.Message("the column email or phone, or for tickets start, seat and price")
	if err := checkSize(file); err != nil {
		return err
	}
	sheets := r.spreadsheet(file)
	usable := func(s grid) bool { return s.header.listsPeople() || s.header.listsSales() && s.header.known > 1 }
	if len(sheets) > 0 && !slices.ContainsFunc(sheets, usable) {
		r.problems.Add(at(sheets[0].name, max(1, sheets[0].header.line)), "there is no header row that names %s", columns)
		return nil
	}
	r.opts.ordersOfFile, r.starts = inferDateOrders(dateCells(sheets)), map[string]string{}
	for _, s := range sheets {
		if !usable(s) {
			r.note("%s has no header that names %s, and was not read", s.name, columns)
		} else if r.acceptMoveInHeader(s) {
			if err := r.readRows(s); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reader) acceptMoveInHeader(s grid) bool {
	source, before := at(s.name, s.header.line), len(r.problems)
	for _, text := range s.header.checkMoveIn() {
		r.problems.Add(source, "%s", text)
	}
	for _, c := range s.header.columns {
		r.checkColumn(source, s.header, c)
		if c.kind == priceColumn || c.kind == totalColumn {
			r.checkUnit(source, c.heading, "prices")
		}
	}
	return len(r.problems) == before
}

// errLeftOut is a row whose status says that it no longer counts.
var errLeftOut = errors.New("left out")

func (r *moveInReader) readRows(s grid) error {
	read := r.readPerson
	if s.header.listsSales() {
		read = r.readSale
	}
	var hidden, totals, cancelled []int
	for row := range s.records {
		if row.line <= s.header.line {
			continue
		}
		source, cells := at(s.name, row.line), cardCells(s.header, row)
		var err error
		switch {
		case r.problems.Full():
			return nil
		case row.hidden:
			hidden = append(hidden, row.line)
		case row.fault != nil:
			err = row.fault
		case isBlankOrHeader(s.header, cells):
		case isSum(row, cells):
			totals = append(totals, row.line)
		case overflows(s.header, row):
			err = i18n.Errorf("this row has more cells than the header; put quotes around a cell that has a comma")
		default:
			err = read(source, s.header, cells)
		}
		switch {
		case len(r.People)+len(r.Sales) > movein.MaxRows, r.tickets > movein.MaxTickets:
			return fault.New(fault.TooLarge, "there are more than %d rows or %d tickets; import them in parts", movein.MaxRows, movein.MaxTickets)
		case errors.Is(err, errLeftOut):
			cancelled = append(cancelled, row.line)
		case err != nil:
			r.problems.Add(source, "%v", err)
		}
	}
	r.noteHidden(s.name, hidden)
	r.noteTotals(s.name, totals)
	if s.header.listsSales() {
		r.noteLeftOut(s.name, cancelled, "this cancelled sale was left out",
			"%d cancelled sales were left out, of which this is the first", len(cancelled))
	} else {
		r.noteLeftOut(s.name, cancelled, "this cancelled membership was left out",
			"%d cancelled memberships were left out, of which this is the first", len(cancelled))
	}
	return nil
}

func isBlankOrHeader(h header, cells map[string]string) bool {
	for kind, cell := range cells {
		if cell != "" && cell != h.heading(kind) {
			return false
		}
	}
	return true
}

// isSum reports whether a row says that it is a total, and names no person and no show.
func isSum(row record, cells map[string]string) bool {
	for _, kind := range []string{emailColumn, phoneColumn, buyerColumn, startColumn, dateColumn, timeColumn, showColumn} {
		if strings.ContainsAny(cells[kind], "@0123456789") {
			return false
		}
	}
	return isCardTotal(row, "")
}

// noValue is what people write in a cell for which they have nothing.
var noValue = regexp.MustCompile(`^(?i:[-–—]+|n/?a|none|null|#n/a)$`)

func optional(cell string) string {
	if len(cell) <= len("#n/a") && noValue.MatchString(cell) {
		return ""
	}
	return cell
}

// digits reads a cell that a spreadsheet may have taken for a number.
func digits(cells map[string]string, kind string) (string, error) {
	text := quotedCode.ReplaceAllString(width.Fold.String(optional(cells[kind])), "$1$2$3")
	if roundedCode.MatchString(text) {
		return "", i18n.Errorf("the %s %s|a column and what is wrong with it", kind, lostDigits)
	}
	return text, names.CheckText("the "+kind, text, maxReference)
}

const maxName, maxReference = 200, 100

// lostPlus is too long for a national number, so a spreadsheet has dropped the + before its country code.
var lostPlus = regexp.MustCompile(`^[1-9]\d{11,}$`)

func withPlus(phone string) string { return lostPlus.ReplaceAllString(phone, "+$0") }

// fullName takes a column "Name" beside only one of the others for the missing part, unless it has that one in it.
func fullName(name, first, last string) string {
	switch {
	case first != "" && last != "":
		name = ""
	case strings.Contains(name, first+last):
		return name
	}
	return Tidy(first + " " + name + " " + last)
}

func (r *moveInReader) readContact(cells map[string]string) (buyer string, c booking.Contact, err error) {
	c.Name = fullName(cells[nameColumn], cells[firstNameColumn], cells[lastNameColumn])
	if email := strings.TrimPrefix(optional(cells[emailColumn]), "mailto:"); email != "" {
		c.Email, err = names.ParseEmail(email)
	}
	typed, badPhone := digits(cells, phoneColumn)
	if typed != "" && r.phones[typed] == "" {
		r.phones[typed], badPhone = phones.Parse(withPlus(typed), r.opts.Cinema)
	}
	c.Phone = r.phones[typed]
	buyer, badBuyer := digits(cells, buyerColumn)
	if buyer != "" {
		badBuyer = cmp.Or(badBuyer, access.CheckBuyer(buyer))
	}
	return buyer, c, cmp.Or(err, badPhone, badBuyer, names.CheckText("the name", c.Name, maxName))
}

var (
	groupedNumber = regexp.MustCompile(`^\d{1,3}(?:[,.' ]\d{2,3})*[,.' ]\d{3}$`)
	plainWhole    = regexp.MustCompile(`^(\d{1,9})(?:[.,]00?)?$`)
	notDigits     = regexp.MustCompile(`\D`)
)

// wholeNumber reads a count. As it has no decimals, 1,250 and 1.250 are the same.
func wholeNumber(cells map[string]string, kind string) (int64, error) {
	text := strings.ReplaceAll(cmp.Or(plainNumber(optional(cells[kind])), "0"), "’", "'")
	if groupedNumber.MatchString(text) {
		text = notDigits.ReplaceAllString(text, "")
	}
	parts := plainWhole.FindStringSubmatch(text)
	if parts == nil {
		return 0, i18n.Errorf("the %s must be a whole number from 0 up, not %.40q", kind, cells[kind])
	}
	return strconv.ParseInt(parts[1], 10, 64)
}

// day reads a date, and passes over any time. An empty cell gives zero.
func (r *reader) day(cells map[string]string, kind string) (time.Time, error) {
	written := optional(cells[kind])
	if written == "" {
		return time.Time{}, nil
	}
	day, err := parseDate(normalizeTime(written), r.opts)
	if errors.Is(err, errNoSuchDate) {
		m, other := splitMoment(r.opts, []string{written}, written)
		if !errors.Is(other, errNoStart) {
			day, err = m.day, other
		}
	}
	if err != nil {
		return day, i18n.Errorf("the %s %.60q %v", kind, written, err)
	}
	return day, nil
}

var (
	standingStatuses = slices.Concat(liveStatuses, strings.Fields("paid confirmed booked complete completed collected printed current bezahlt"))
	endedStatuses    = strings.Fields("cancelled canceled refunded returned void voided storniert inactive ended suspended")
)

// checkStatus gives errLeftOut for what has been cancelled. Others are further statuses that mean that.
func checkStatus(cell string, others ...string) error {
	switch status := cardHeadingKey(cell); {
	case slices.Contains(endedStatuses, status), slices.Contains(others, status):
		return errLeftOut
	case status != "" && !slices.Contains(standingStatuses, status):
		return i18n.Errorf("the status %.40q is unknown; write active, paid or cancelled", cell)
	}
	return nil
}
