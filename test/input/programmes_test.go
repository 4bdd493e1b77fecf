package input

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"crypto/rand"
	"io"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// repeated is a piece of XML, so many times over.
type repeated struct {
	text  string
	times int
}

func once(text string) repeated { return repeated{text, 1} }

// workbook has one sheet, with these rows beneath a programme's header, and these shared strings.
func workbook(rows, shared []repeated) []byte {
	var empty, archive bytes.Buffer
	testkit.Get(0, sheet.NewWriter(&empty, sheet.XLSX, "city", "cinema", "screen", "movie", "start").Close())
	out := zip.NewWriter(&archive)
	out.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	write := func(name, before string, middle []repeated, after string) {
		part := testkit.Get(out.Create(name))
		testkit.Get(io.WriteString(part, before))
		for _, piece := range middle {
			testkit.Get(io.WriteString(part, strings.Repeat(piece.text, piece.times)))
		}
		testkit.Get(io.WriteString(part, after))
	}
	for _, part := range testkit.Get(zip.NewReader(bytes.NewReader(empty.Bytes()), int64(empty.Len()))).File {
		text := string(testkit.Get(io.ReadAll(testkit.Get(part.Open()))))
		if before, after, found := strings.Cut(text, "</sheetData>"); found {
			write(part.Name, before, rows, "</sheetData>"+after)
		} else {
			write(part.Name, text, nil, "")
		}
	}
	write("xl/sharedStrings.xml", `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">`, shared, "</sst>")
	testkit.Get(0, out.Close())
	return archive.Bytes()
}

// noise is text that does not compress much.
func noise(length int) string {
	var text strings.Builder
	for text.Len() < length {
		text.WriteString(rand.Text() + strings.Repeat(" ", 500))
	}
	return text.String()
}

func TestAProgrammeThatWouldFillTheMemoryIsRefused(t *testing.T) {
	const header, first = "city,cinema,screen,movie,start\n", `<c t="s"><v>0</v></c>`
	many := strings.Repeat
	title := []repeated{once("<si><t>" + many("long ", 6000) + "</t></si>")}
	longCell := []repeated{once(`<row><c t="inlineStr"><is><t>`), {"a", 8 * megabyte}, once("</t></is></c></row>")}
	for _, c := range []struct {
		name      string
		data      []byte
		want      string
		megabytes uint64
	}{
		{"one title.xlsx", workbook([]repeated{{"<row><c/><c/><c/>" + first + "</row>", 30_000}}, title), "more than 64 MB of text", 16},
		{"one cell.xlsx", workbook(longCell, nil), "longer than 1 MB", 16},
		{"one string.xlsx", workbook(nil, []repeated{once("<si>"), {"<t>" + many("a", 9000) + "</t>", 900}, once("</si>")}), "longer than 1 MB", 16},
		{"strings.xlsx", workbook(nil, []repeated{{"<si><t>a</t></si>", 2_000_000}}), "unzips to more than", 1},
		{"attributes.xlsx", workbook([]repeated{once("<row "), {`a="" `, megabyte}, once("/>")}, nil), "longer than 1 MB", 128},
		{"no cells.xlsx", workbook([]repeated{{"<a/>" + noise(megabyte/2), 70}}, nil), "empty cells or formatting", 16},
		{"far cells.xlsx", workbook([]repeated{{`<row><c r="XFD1"><v>1</v></c></row>`, 1000}}, nil), "more than 8000000 cells", 16},
		{"one cell.csv", []byte(header + `"` + many("a\n", 200_000) + many("a", 8*megabyte)), "longer than 1 MB", 64},
		{"lines.csv", []byte(header + many("\n", 4*megabyte)), "lines", 16},
		{"prices.csv", []byte(many("price a,", 500) + header), "more than 50 columns of prices", 8},
	} {
		t.Run(c.name, func(t *testing.T) {
			within(t, c.megabytes, func() {
				wantRefusal(t, failure(importer.Read(importer.Options{}, []importer.File{{Name: c.name, Data: c.data}})), c.want)
			})
		})
	}
}

func TestReadingStopsAfterManyProblems(t *testing.T) {
	text := "city,cinema,screen,movie,start\n" + strings.Repeat(",,1,,x\n", 200_000)
	within(t, 128, func() {
		if _, err := read("a.csv", text); err == nil || !strings.HasPrefix(err.Error(), "100") {
			t.Errorf("got %.100v, want about 10,000 problems", err)
		}
	})
}
