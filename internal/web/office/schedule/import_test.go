package schedule_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/xuri/excelize/v2"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const header = "screen,movie,start,minutes\n"

func TestAnUploadIsPreviewedAndThenImportedByAnyServer(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		f, other := open(t, db, ""), open(t, db, "")
		f.schedule("1,Persona,2031-01-24 18:00,80")
		previewed := f.upload("week.csv", header+"1,Persona,2031-01-24 18:00,85\n2,Smultronstället,2031-01-25 18:00,91")
		previewed.says("Shows 1 1 0", `week.csv:2: "Persona"`, `minutes from "80" to "85"`, "Sat 25 Jan 2031, 18:00 Smultronstället Saga 2 91")
		f.wantStarts("01-24 18:00+01")

		f.schedule("1,Persona,2031-01-24 18:00,70")
		again := previewed.press().says("has changed since the preview", `minutes from "70" to "85"`)
		f.wantStarts("01-24 18:00+01")
		again.fixture = other
		again.press().says("Imported week.csv: 1 film added, 1 show added, 1 show changed.", "Fri 24 Jan to")
		f.wantStarts("01-24 18:00+01", "01-25 18:00+01")
	})
}

func TestEveryWayOfSavingAProgrammeGivesTheSameShow(t *testing.T) {
	f := one(t, "")
	f.schedule("1,Smultronstället,2031-02-03 19:30,91")
	book := excelize.NewFile()
	f.Must(book.SetSheetRow("Sheet1", "A2", &[]any{"Screen", "Film", "Start", "Minutes"}))
	f.Must(book.SetSheetRow("Sheet1", "A4", &[]any{1, "Smultronstället", time.Date(2031, 2, 3, 19, 30, 0, 0, time.UTC), 91}))
	saved, err := book.WriteToBuffer()
	f.Must(err)
	for name, content := range map[string]string{
		"excel.csv":  "\ufeffscreen;movie;start;minutes\r\n1;Smultronstället;2031-02-03 19:30;91\r\n",
		"titled.csv": "Week 6,,,\n\n" + header + ",,,\n1,Smultronstället,2031-02-03 19:30,91\n\n",
		"TYPED.CSV":  " City , CINEMA ,Screen,Film,Date,Time,Running time\nstockholm , SAGA,Screen 1,  SMULTRONSTÄLLET ,3 Feb 2031,7:30 PM,91 min",
		"cells.xlsx": saved.String(),
	} {
		f.upload(name, content).says("There is nothing to import", "Shows 0 0 1")
	}

	unclear := f.upload("old.csv", header+"1,Smultronst\xe4llet,03/02/2031 19:30,91").says("old.csv:2", "choose its encoding under “Text encoding”", "!--")
	unclear = unclear.press("encoding", "windows-1252").says("3 February 2031 or 2 March 2031", "under “Order of dates”", "!--")
	unclear.press("encoding", "windows-1252", "date_order", "dmy").says("Shows 0 0 1")
	unclear.press("encoding", "windows-1252", "date_order", "mdy").says("Shows 1 0 0").press()
	f.wantStarts("02-03 19:30+01", "03-02 19:30+01")
}

func TestABrokenUploadNamesAllOfItsProblemsAndStoresNothing(t *testing.T) {
	f := one(t, "")
	f.upload("a.csv", header+"1,Fine,2031-01-24 18:00,85\n1,Clash,2031-01-24 19:00,85\n9,Lost,2031-01-25 18:00,85\n"+strings.Repeat("1,Bad,soon,85\n", 150)).
		says("see the 152 problems", `a.csv:2 "Fine"`, `a.csv:4 Saga has no screen "9"`, `a.csv:154 start "soon"`)
	f.upload().says("Choose a file")
	f.upload("a.xlsx", "text", "b.ods", "", "c.json", "{}").says("see the 3 problems", "save it as .xlsx", "whose plan_file names it")
	f.upload("big.csv", strings.Repeat("x", 8<<20+1)).says("8 MB together")
	f.upload("a.csv", header+"1,Fine,2031-01-24 18:00,85").press("digest", "").says("has changed since the preview")
	f.wantStarts()
}

func TestAManagerOfOneCinemaImportsNothingElse(t *testing.T) {
	each(t, "", func(f *fixture) {
		f.Import(venue("Rio", ""), "")
		owner := f.Hire(staff.Owner)
		for want, file := range map[string][]string{
			`a.csv:2 "rio" in "Stockholm" is not among`:   {"a.csv", "cinema," + header + "rio,1,Persona,2031-01-24 18:00,85"},
			`a.toml:1 "Rio" in "Stockholm" is not among`:  {"a.toml", venue("Rio", "tax = 6")},
			`a.toml:1 "Park" in "Stockholm" is not among`: {"a.toml", venue("Park", "")},
			`the opening of "Persona" concerns every`:     {"a.toml", "[[movie]]\ntitle = 'Persona'\nwaiting_room = true"},
			"the coupon FREE concerns every":              {"a.toml", "[[coupon]]\ncode = 'free'\npercent = 100"},
		} {
			f.upload(file...).says(want)
			// Nor does a form that was previewed for somebody else get through.
			previewed := f.uploader(owner, f.path+"/import").send(file).says("Nothing is stored yet")
			limited := previewed
			limited.client = f.uploader(f.member, "").client
			limited.press().says(want)
			previewed.press().says("Imported")
		}
		f.upload("a.toml", venue("Saga", "payments = ['counter']")).says("payments must stay as it is")
		f.upload("a.toml", venue("Saga", "tax = 6")).press().says("1 cinema changed")
		f.manager.Get(f.URL + "/office/import").Says("you work at only some")
		f.Browser(f.Hire(staff.Cashier)).Send("POST", f.URL+f.path+"/programme/add", url.Values{}).Says("it needs the role Manager")
	})
}

func TestAVenueIsUploadedWithItsPlanAndProgrammeInAnyOrder(t *testing.T) {
	f := one(t, "")
	f.uploader(f.Hire(staff.Owner), "/office/import").send([]string{
		"a.csv", "city,cinema," + header + "Stockholm,Park,2,Persona,2031-01-24 18:00,85", "hall.txt", "A rrrrr",
		"park.toml", strings.Replace(venue("Park", ""), `plan = "A rrrr"`, `plan_file = "plans/hall.txt"`, 1),
	}).says("Cinemas 1 0 0").press()
	if got := f.shows(); len(got) != 1 || got[0].Seats != 5 {
		t.Errorf("got %+v", got)
	}
}

func TestAnExportedWeekIsImportedUnchanged(t *testing.T) {
	f := one(t, "")
	f.Import("", `city,cinema,screen,movie,start,minutes,id,rating,tags,on_sale,waiting_room,price_premium
Stockholm,Saga,1,=1+1,2031-10-24 18:00,85,007,+7,"-a, b",2031-10-01T08:00:00Z,yes,99.50
Stockholm,Saga,1,-Minus,2031-10-25 00:00,,,,,,no,0
Stockholm,Saga,1,"花样年华; @home, ""x""",2031-10-26 02:30+02:00,30,,,,,,
Stockholm,Saga,1,1917,2031-10-26 02:30+01:00,30,,,,,,
Stockholm,Saga,2,''=Quoted,2031-10-31 04:59:30,30,,,,,,
Stockholm,Saga,1,Next Week,2031-10-31 05:00,30,,,,,,`)
	week := f.get("/programme?week=2031-10-24").Says("'=Quoted")
	text, book := week.Follow("CSV").Source, week.Follow("Excel").Source
	if !strings.HasPrefix(text, "\ufeffcity,") || !strings.Contains(text, ",'=1+1,") || !strings.Contains(text, ",'-Minus,") || strings.Contains(text, "sep=") {
		t.Errorf("the CSV is:\n%s", text)
	}
	f.upload("week.csv", text).says("There is nothing to import", "Shows 0 0 5", "!unknown")
	f.upload("week.xlsx", book).says("There is nothing to import", "Shows 0 0 5", "!unknown")
	f.upload("week.csv", strings.Replace(text, "2031-10-25 00:00", "2031-10-25 01:00", 1)).says("Shows 0 1 4", "!stays on sale")
	f.upload("a.csv", header+"1,-Minus,2031-10-25 01:00,").says("2031-10-25 00:00), which is not in this import")
}

func TestAWeekIsScheduledInChromium(t *testing.T) {
	f := one(t, turnaround)
	f.schedule("1,Persona,2031-01-21 18:00,85")
	tab := testbrowser.Start(t).Open(t, f.Link(f.member, f.path+"/programme/add"), testbrowser.Dark)
	tab.Type("#film", "persona")
	tab.Until(`document.querySelector("#minutes").value === "85"`)
	tab.Type("#times", "18:00 19:00")
	tab.Click("button.primary")
	tab.Has(".show.clashing")
	tab.Accessible()

	file := filepath.Join(t.TempDir(), "week.csv")
	f.Must(os.WriteFile(file, []byte(header+"2,Shame,2031-01-22 18:00,103"), 0o600))
	tab.Click(`#menu a[href$="/import"]`)
	tab.Has("#files")
	tab.Do(chromedp.SetUploadFiles("#files", []string{file}))
	tab.Click("button.primary")
	tab.Says("Nothing is stored yet")
	tab.Accessible()
	tab.Click("button.primary")
	tab.Says("1 show added")
	tab.Accessible()
	tab.Click(".show a")
	tab.Until(`location.pathname === "/office/shows/` + f.shows()[0].ID.String() + `"`)
}
