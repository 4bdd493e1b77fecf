package importer

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer/workbook"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// A decoder takes many times the size of its input for some shapes of it, so these are checked before decoding.
const (
	maxVenueFile  = 8 << 20
	maxTOMLValues = 500_000
	maxTOMLDepth  = 16
	// maxKeyPath counts the bytes of a key together with those of the tables that it is in.
	maxKeyPath    = 512
	maxJSONValues = 50 * catalog.MaxPlanSeats
	maxLines      = 2_000_000
	// maxRow and maxCell are in bytes. The second is for the columns that are read.
	maxRow, maxCell              = 1 << 20, 6000
	maxHeadings, maxPriceColumns = 1000, 50
	// maxValues counts the prices and tags of all shows.
	maxValues = 8 * catalog.MaxScreenings
)

// withinLimit records a problem with a file that is past a limit.
func (r *reader) withinLimit(file string, excess error) bool {
	if excess != nil {
		r.problems.Add(file, "%v", excess)
	}
	return excess == nil
}

// checkTOML leaves mistakes of syntax to the decoder.
func checkTOML(text string) error {
	if strings.Count(text, ",")+strings.Count(text, "=")+strings.Count(text, "[") > maxTOMLValues {
		return i18n.Errorf("the file has more than %d values; import it in parts", maxTOMLValues)
	}
	var parser unstable.Parser
	var table nesting
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		var err error
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			_, err = table.enter(node)
		} else {
			table, err = nesting{}.enter(node)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// nesting is how far into a TOML file something lies.
type nesting struct{ depth, keyBytes int }

// enter checks a node and all that is in it, and returns where it lies.
func (n nesting) enter(node *unstable.Node) (_ nesting, err error) {
	switch node.Kind {
	case unstable.Table, unstable.ArrayTable, unstable.KeyValue:
		for keys := node.Key(); keys.Next(); {
			n.depth, n.keyBytes = n.depth+1, n.keyBytes+len(keys.Node().Data)
		}
	case unstable.Array:
		n.depth++
	}
	switch {
	case n.depth > maxTOMLDepth:
		return n, i18n.Errorf("tables and lists are nested more than %d deep", maxTOMLDepth)
	case n.keyBytes > maxKeyPath:
		return n, i18n.Errorf("a key, with the names of its tables, is longer than %d bytes", maxKeyPath)
	}
	for children := node.Children(); err == nil && children.Next(); {
		_, err = n.enter(children.Node())
	}
	return n, err
}

func checkJSON(text string) error {
	if strings.Count(text, ",") > maxJSONValues {
		return i18n.Errorf("the plan has more than %d values", maxJSONValues)
	}
	return nil
}

func checkCSV(text string) error {
	if strings.Count(text, "\n") > maxLines {
		return i18n.Errorf("the file has more than %d lines; import it in parts", maxLines)
	}
	for separator := range strings.SplitSeq(separators, "") {
		if strings.Count(text, separator) > workbook.MaxCells {
			return i18n.Errorf("the file has more than %d cells; import it in parts", workbook.MaxCells)
		}
		for line := range strings.Lines(text) {
			if len(line) >= workbook.MaxColumns && strings.Count(line, separator) >= workbook.MaxColumns {
				return i18n.Errorf("a row has more than %d columns", workbook.MaxColumns)
			}
		}
	}
	return nil
}

// checkRows counts a programme's rows, which takes a fraction of the time and memory of reading them.
func checkRows(s grid) error {
	if !s.header.plausible() {
		return nil
	}
	rows := 0
	for range s.records {
		rows++
		if rows > catalog.MaxScreenings+s.header.line {
			return fault.New(fault.TooLarge, "%s has more than %d rows; import it in parts", s.name, catalog.MaxScreenings)
		}
	}
	return nil
}

// checkTotals bounds what all programmes of an import hold together.
func (r *reader) checkTotals(screenings int) error {
	switch {
	case screenings > catalog.MaxScreenings:
		return fault.New(fault.TooLarge, "there are more than %d shows; import them in parts", catalog.MaxScreenings)
	case r.values > maxValues:
		return fault.New(fault.TooLarge, "the shows have more than %d prices and tags; import them in parts", maxValues)
	}
	return nil
}
