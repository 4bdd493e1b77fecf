package sqldb

// Table is the shape of a table.
type Table struct {
	Name    string   `json:"name"`
	Columns []Column `json:"columns"`
}

// Column is the shape of a column.
type Column struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
}

// Type is what a column is declared as.
type Type string

// The types, whose values are int64, string and []byte.
const (
	Integer Type = "BIGINT"
	Text    Type = "TEXT"
	Bytes   Type = "BYTEA"
)

// ColumnNames lists the columns in their order.
func (t Table) ColumnNames() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}
