package sheet

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/usher-cinema/usher/fault"
)

// MaxRows is how many rows an xlsx file has room for beneath its header.
const MaxRows = 1<<20 - 1

const (
	schemas       = "http://schemas.openxmlformats.org/"
	mainSpace     = schemas + "spreadsheetml/2006/main"
	relationship  = schemas + "officeDocument/2006/relationships"
	relationships = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	partType      = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// parts are the files of a workbook with one sheet, but for the sheet.
var parts = [][2]string{
	{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + partType + `styles+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + partType + `worksheet+xml"/></Types>`},
	{"_rels/.rels", relationships +
		`<Relationship Id="rId1" Type="` + relationship + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
	{"xl/workbook.xml", `<workbook xmlns="` + mainSpace + `" xmlns:r="` + relationship + `">` +
		`<bookViews><workbookView/></bookViews><sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`},
	{"xl/_rels/workbook.xml.rels", relationships +
		`<Relationship Id="rId1" Type="` + relationship + `/worksheet" Target="worksheets/sheet1.xml"/>` +
		`<Relationship Id="rId2" Type="` + relationship + `/styles" Target="styles.xml"/></Relationships>`},
	{"xl/styles.xml", styles()},
}

func styles() string {
	const firstCustomFormat = 164
	var codes, cells strings.Builder
	for i, code := range formats {
		font := 0
		if style(i) == heading {
			font = 1
		}
		fmt.Fprintf(&codes, `<numFmt numFmtId="%d" formatCode="%s"/>`, firstCustomFormat+i, code)
		fmt.Fprintf(&cells, `<xf numFmtId="%d" fontId="%d" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`,
			firstCustomFormat+i, font)
	}
	const face = `<sz val="11"/><name val="Calibri"/>`
	return `<styleSheet xmlns="` + mainSpace + `"><numFmts>` + codes.String() + `</numFmts>` +
		`<fonts><font>` + face + `</font><font><b/>` + face + `</font></fonts>` +
		`<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders><border/></borders><cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
		`<cellXfs>` + cells.String() + `</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`
}

// xlsxWriter writes the XML itself, since excelize assembles the whole file in memory before it sends any.
type xlsxWriter struct {
	archive *zip.Writer
	sheet   *bufio.Writer
	rows    int
	err     error
}

func newXLSX(w io.Writer, header []string) *xlsxWriter {
	x := &xlsxWriter{archive: zip.NewWriter(w)}
	for _, part := range parts {
		x.begin(part[0], part[1])
	}
	x.begin("xl/worksheets/sheet1.xml", `<worksheet xmlns="`+mainSpace+`"><sheetViews><sheetView workbookViewId="0">`+
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`+
		`<sheetFormatPr defaultColWidth="18" defaultRowHeight="15"/><sheetData>`)
	_ = x.Row(headings(header)...) // the error is kept
	return x
}

func (x *xlsxWriter) begin(name, content string) {
	var file io.Writer
	if x.err == nil {
		file, x.err = x.archive.Create(name)
	}
	if x.err == nil {
		_, x.err = io.WriteString(file, xml.Header+content)
	}
	x.sheet = bufio.NewWriter(file)
}

func (x *xlsxWriter) printf(format string, args ...any) {
	if x.err == nil {
		_, x.err = fmt.Fprintf(x.sheet, format, args...)
	}
}

func (x *xlsxWriter) Row(cells ...Cell) error {
	x.rows++
	if x.rows > MaxRows+1 && x.err == nil {
		x.err = fault.New(fault.Invalid, "an xlsx file has room for only %d rows: ask for fewer, or for CSV", MaxRows)
	}
	x.printf(`<row r="%d">`, x.rows)
	for i, cell := range cells {
		switch {
		case cell.number != "":
			x.printf(`<c r="%s%d" s="%d"><v>%s</v></c>`, column(i), x.rows, cell.style, cell.number)
		case cell.text != "":
			x.printf(`<c r="%s%d" s="%d" t="inlineStr"><is><t xml:space="preserve">%s</t></is></c>`,
				column(i), x.rows, cell.style, escape(cell.text))
		}
	}
	x.printf("</row>")
	return x.err
}

func (x *xlsxWriter) Close() error {
	x.printf("</sheetData></worksheet>")
	if x.err == nil {
		x.err = x.sheet.Flush()
	}
	if x.err != nil {
		return x.err
	}
	return x.archive.Close()
}

// column names a column: A to Z, then AA.
func column(index int) string {
	letter := string(rune('A' + index%26))
	if index < 26 {
		return letter
	}
	return column(index/26-1) + letter
}

// codePoint is how xlsx writes a character by its number, which text must not pass for.
var codePoint = regexp.MustCompile(`_(x[[:xdigit:]]{4})`)

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(codePoint.ReplaceAllString(text, "_x005F_$1"))) // a Builder cannot fail
	return escaped.String()
}
