package importer

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/usher-cinema/usher/catalog"
)

// A decoder takes many times the size of its input for some shapes of it, so these are checked before decoding.
const (
	maxVenueFile  = 8 << 20
	maxTOMLValues = 500_000
	maxTOMLDepth  = 16
	// maxKeyPath counts the bytes of a key together with those of the tables that it is in.
	maxKeyPath    = 512
	maxJSONValues = 50 * catalog.MaxPlanSeats
	// maxColumns is as many as a spreadsheet has.
	maxColumns = 1 << 14
	// maxCells counts the empty cells to the left of a value too, which take no room in a workbook.
	maxCells = 32 * catalog.MaxScreenings
	// maxUnzipped bounds what a workbook may inflate to. All of it stays in memory and off the disk.
	maxUnzipped = 256 << 20
)

// fits records a problem with a file that is past a limit.
func (r *reader) fits(file string, excess error) bool {
	if excess != nil {
		r.problems.Add(file, "%v", excess)
	}
	return excess == nil
}

// checkTOML leaves mistakes of syntax to the decoder.
func checkTOML(text string) error {
	if strings.Count(text, ",")+strings.Count(text, "=")+strings.Count(text, "[") > maxTOMLValues {
		return fmt.Errorf("the file has more than %d values; import it in parts", maxTOMLValues)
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
		return n, fmt.Errorf("tables and lists are nested more than %d deep", maxTOMLDepth)
	case n.keyBytes > maxKeyPath:
		return n, fmt.Errorf("a key, with the names of its tables, is longer than %d bytes", maxKeyPath)
	}
	for children := node.Children(); err == nil && children.Next(); {
		_, err = n.enter(children.Node())
	}
	return n, err
}

func checkJSON(text string) error {
	if strings.Count(text, ",") > maxJSONValues {
		return fmt.Errorf("the plan has more than %d values", maxJSONValues)
	}
	return nil
}

func checkCSV(text string) error {
	for separator := range strings.SplitSeq(separators, "") {
		if strings.Count(text, separator) > maxCells {
			return fmt.Errorf("the file has more than %d cells; import it in parts", maxCells)
		}
		for line := range strings.Lines(text) {
			if len(line) >= maxColumns && strings.Count(line, separator) >= maxColumns {
				return fmt.Errorf("a row has more than %d columns", maxColumns)
			}
		}
	}
	return nil
}

// checkUnzipped goes by the sizes that an archive declares, which its reader holds it to. It passes what is no archive.
func checkUnzipped(data []byte) error {
	var size uint64
	if archive, _ := zip.NewReader(bytes.NewReader(data), int64(len(data))); archive != nil {
		for _, part := range archive.File {
			size += min(part.UncompressedSize64, maxUnzipped+1)
		}
	}
	if size > maxUnzipped {
		return fmt.Errorf("the workbook unzips to more than %d MB; import it in parts, or as CSV", maxUnzipped>>20)
	}
	return nil
}
