package setup

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// spareRows are the empty rows beneath a list, by which it grows without a script.
const spareRows = 2

// list is a field with rows. Its Value is JSON: the text of each cell, row by row.
type list struct {
	columns []*field
	rows    [][]*field
}

// rowsOf makes a list. Cells gives the fields of an entry, and keep is given all entries once they have been changed.
func rowsOf[T any](name string, label i18n.Text, entries []T, cells func(*T) []*field, keep func([]T) error) *field {
	var table [][]string
	for _, entry := range entries {
		var row []string
		for _, cell := range cells(&entry) {
			row = append(row, cell.Value)
		}
		table = append(table, row)
	}
	return &field{
		Name: name, Label: label, Kind: "list", Value: encodeTable(table), list: &list{columns: cells(new(T))},
		set: func(typed string) error {
			var problems catalog.Problems
			table := decodeTable(typed)
			entries := make([]T, len(table))
			for i, row := range table {
				for j, cell := range cells(&entries[i]) {
					problems = append(problems, cell.accept(cellName(name, i, cell.Name), row[j])...)
				}
			}
			if len(problems) > 0 {
				return problems
			}
			return keep(entries)
		},
	}
}

// sliceOf is rowsOf for a list that is stored as one.
func sliceOf[T any](name string, label i18n.Text, entries *[]T, cells func(*T) []*field) *field {
	return rowsOf(name, label, *entries, cells, func(changed []T) error {
		*entries = changed
		return nil
	})
}

func cellName(list string, row int, column string) string {
	return fmt.Sprintf("%s.%d.%s", list, row+1, column)
}

func encodeTable(table [][]string) string {
	encoded, _ := json.Marshal(table) // text always encodes
	return string(encoded)
}

func decodeTable(encoded string) (table [][]string) {
	_ = json.Unmarshal([]byte(encoded), &table) // it comes from encodeTable
	return table
}

// typed leaves out the rows that are empty or marked for removal. Each row sends the list's own name once.
func (l *list) typed(sent url.Values, name string) string {
	var table [][]string
	for i := range sent[name] {
		var row []string
		for _, column := range l.columns {
			row = append(row, column.typed(sent, cellName(name, i, column.Name)))
		}
		if strings.Join(row, "") != "" && !sent.Has(cellName(name, i, "remove")) {
			table = append(table, row)
		}
	}
	return encodeTable(table)
}

// Rows returns the inputs of a list, with its spare rows.
func (f *field) Rows() [][]*field {
	if f.list == nil {
		return nil
	}
	if f.list.rows == nil {
		spare := slices.Repeat([][]string{make([]string, len(f.list.columns))}, spareRows)
		for i, texts := range append(decodeTable(f.Value), spare...) {
			var row []*field
			for j, column := range f.list.columns {
				cell := *column
				cell.Name, cell.Value, cell.Required = cellName(f.Name, i, column.Name), texts[j], false
				row = append(row, &cell)
			}
			f.list.rows = append(f.list.rows, row)
		}
	}
	return f.list.rows
}

// Removal is the name of a row's box that removes it, and empty for a spare row.
func (f *field) Removal(row int) string {
	if row >= len(f.Rows())-spareRows {
		return ""
	}
	return cellName(f.Name, row, "remove")
}

// summary writes a value of the field for a message.
func (f *field) summary(value string) i18n.Text {
	return func(l *i18n.Language) string { return f.summaryIn(l, value) }
}

func (f *field) summaryIn(l *i18n.Language, value string) string {
	if f.list == nil {
		return f.withLabels(l, value)
	}
	var rows []string
	for _, row := range decodeTable(value) {
		for j, column := range f.list.columns {
			row[j] = column.withLabels(l, row[j])
		}
		rows = append(rows, names.Tidy(strings.Join(row, " ")))
	}
	return strings.Join(rows, "; ")
}

func (f *field) withLabels(l *i18n.Language, value string) string {
	lines := strings.Split(value, "\n")
	for _, o := range f.Options {
		if i := slices.Index(lines, o.Value); i >= 0 {
			lines[i] = o.Label.In(l)
		}
	}
	return strings.Join(lines, ", ")
}
