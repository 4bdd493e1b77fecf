package tickets_test

import (
	"bytes"
	"encoding/base64"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/notify"
)

// run gives a program a folder in which the file "input" has this content, and returns what it prints.
func run(t *testing.T, folder string, input []byte, program string, arguments ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("needs %s: put it on PATH, or run make test", program)
	}
	if err := os.WriteFile(filepath.Join(folder, "input"), input, 0o600); err != nil {
		t.Fatal(err)
	}
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Dir, command.Stderr = folder, &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return string(output)
}

func scan(t *testing.T, folder string, input []byte, images ...string) string {
	t.Helper()
	return run(t, folder, input, "zbarimg", append([]string{"--quiet", "--raw", "-Sdisable", "-Sqrcode.enable"}, images...)...)
}

func files(t *testing.T, n notify.Notice) []notify.File {
	t.Helper()
	files, err := issuer.Attachments(tickets.Entry{Show: n.Show, Booking: n.Booking})
	if err != nil || len(files) != 4 {
		t.Fatalf("got %d files, %v; want two QR codes, a PDF and a calendar", len(files), err)
	}
	return files
}

func pdfText(t *testing.T, n notify.Notice) string {
	t.Helper()
	return strings.Join(strings.Fields(run(t, t.TempDir(), files(t, n)[2].Content, "pdftotext", "-raw", "input", "-")), " ")
}

func TestAScannerReadsThePNGs(t *testing.T) {
	n := testkit.ConfirmedNotice()
	made := files(t, n)
	for i, ticket := range issuer.Tickets(n.Booking) {
		if got := scan(t, t.TempDir(), made[i].Content, "input"); got != ticket.Code+"\n" || made[i].Seat != ticket.Seat {
			t.Errorf("read %q for seat %s, want %+v", got, made[i].Seat, ticket)
		}
	}
}

func TestThePNGHasAQuietZone(t *testing.T) {
	picture, err := png.Decode(bytes.NewReader(files(t, testkit.ConfirmedNotice())[0].Content))
	if err != nil {
		t.Fatal(err)
	}
	const modules, quiet = 37, 4
	edge := picture.Bounds().Dx() * quiet / modules
	for i := range edge + 1 {
		if light, _, _, _ := picture.At(i, i).RGBA(); (light == 0) != (i == edge) {
			t.Fatalf("pixel %d of the diagonal is %d, and the symbol should begin at %d", i, light, edge)
		}
	}
}

func TestAScannerReadsTheSVGOnADarkPage(t *testing.T) {
	chromium := testdb.Need(t, "USHER_TEST_CHROMIUM", "Chromium")
	code, folder := issuer.Tickets(testkit.ConfirmedNotice().Booking)[0].Code, t.TempDir()
	svg, err := tickets.SVG(i18n.Source, code)
	if err != nil {
		t.Fatal(err)
	}
	page := append([]byte(`<body style="background:#000"><div style="width:200px">`), svg...)
	run(t, folder, nil, chromium, "--headless", "--no-sandbox", "--disable-background-networking", "--user-data-dir=profile",
		"--screenshot=page.png", "data:text/html;base64,"+base64.StdEncoding.EncodeToString(page))
	if got := scan(t, folder, nil, "page.png"); got != code+"\n" {
		t.Errorf("read %q, want %s", got, code)
	}
}

func TestAScannerReadsThePDF(t *testing.T) {
	n, folder := testkit.ConfirmedNotice(), t.TempDir()
	run(t, folder, files(t, n)[2].Content, "pdftoppm", "-r", "100", "-png", "input", "page")
	issued := issuer.Tickets(n.Booking)
	if got, want := scan(t, folder, nil, "page-1.png", "page-2.png"), issued[0].Code+"\n"+issued[1].Code+"\n"; got != want {
		t.Errorf("read %q, want %q", got, want)
	}
}

func TestThePDFSaysWhatAndWhere(t *testing.T) {
	n := testkit.ConfirmedNotice()
	text := pdfText(t, n)
	for _, want := range []string{
		"Metropolis", "EXAMPLE PICTURE HOUSE", "Thursday 24 July 2031", "19:30", "SCREEN 2", "SEAT F7", "SEAT F8", "Child",
		issuer.Tickets(n.Booking)[1].ShortCode,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in: %s", want, text)
		}
	}
}

func TestThePDFOfATestSaleSaysSo(t *testing.T) {
	n := testkit.ConfirmedNotice()
	for test, want := range map[bool]int{false: 0, true: 3} { // two tickets and the snacks
		n.Booking.Test = test
		if text := pdfText(t, n); strings.Count(text, "TEST: NOT A REAL TICKET") != want {
			t.Errorf("want the mark %d times in: %s", want, text)
		}
	}
}

func TestThePDFHasPricesSnacksAndTheWheelchairSpace(t *testing.T) {
	n := testkit.ConfirmedNotice()
	plan, err := catalog.NewPlan([]catalog.Seat{{ID: "F7", Row: "F", Number: 7, Class: "regular", Kind: catalog.Wheelchair}})
	if err != nil {
		t.Fatal(err)
	}
	n.Show.Plan = plan
	for code, sign := range map[string]string{"GBP": "£", "INR": "₹"} {
		n.Show.Cinema.Currency = code
		text := pdfText(t, n)
		for _, want := range []string{"PRICE " + sign + "10.80", "PRICE " + sign + "6.00", "2 × Popcorn " + sign + "9.00", "WHEELCHAIR SPACE F7"} {
			if strings.Count(text, want) != 1 {
				t.Errorf("want %q once in: %s", want, text)
			}
		}
	}
}

func TestTitlesInThePDF(t *testing.T) {
	for title, want := range map[string]string{
		"<script>a, b;\n(c) \\": `<script>a, b; (c) \`,
		"Łódź Ζορμπάς Сталкер":  "Łódź Ζορμπάς Сталкер",
		"Mùa hè chiều":          "Mùa hè chiều",
		"Up 🎈":                  "HOUSE Up 🎈 PG",

		strings.Repeat("Long title ", 30): "… PG",
		strings.Repeat("W", 300):          "W… PG",
	} {
		n := testkit.ConfirmedNotice()
		n.Show.Movie.Title = title
		if text := pdfText(t, n); !strings.Contains(text, want) {
			t.Errorf("want %q in: %s", want, text)
		}
	}
}

func TestCalendar(t *testing.T) {
	n := testkit.ConfirmedNotice()
	padding := strings.Repeat("é", 60)
	n.Show.Movie.Title = "<script>a, b; c\\\r\nEND:VEVENT\r" + padding
	folded := string(files(t, n)[3].Content)
	for line := range strings.SplitSeq(folded, "\r\n") {
		if len(line) > 75 || strings.ContainsAny(line, "\r\n") {
			t.Errorf("the line %q is malformed", line)
		}
	}
	for _, want := range []string{
		`SUMMARY:<script>a\, b\; c\\ END:VEVENT ` + padding,
		"DTSTART:20310724T183000Z", "DTEND:20310724T210300Z",
		`LOCATION:Example Picture House\, Screen 2\, London`,
		`DESCRIPTION:Seats: F7\, F8\nBooking: ` + n.Booking.ID.String(),
	} {
		if !strings.Contains(strings.ReplaceAll(folded, "\r\n ", ""), "\r\n"+want+"\r\n") {
			t.Errorf("want the line %s in:\n%s", want, folded)
		}
	}
}

func TestACalendarEntryLastsThroughTheAdvertsAndNotTheCleaning(t *testing.T) {
	n := testkit.ConfirmedNotice()
	n.Show.Cinema.Adverts, n.Show.Cinema.Cleaning = 20*time.Minute, 15*time.Minute
	if got := string(files(t, n)[3].Content); !strings.Contains(got, "DTEND:20310724T212300Z") {
		t.Errorf("153 minutes from 18:30 end wrongly in:\n%s", got)
	}
}
