package api_test

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestShowsAreAddedEditedCopiedAndDeletedAtAKeysOwnCinema(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db string) {
		s := newSite(t, db, "", app.Config{})
		regal, _ := catalog.ParseID(s.public.get(s.evening).at("cinema_id"))
		here, elsewhere := s.key(keys.Scope{Cinemas: []catalog.ID{regal}}), s.key(keys.Scope{Cinemas: []catalog.ID{1}})
		cinema := "/v1/cinemas/" + regal.String()
		const daily = `{"shows": [{"screen": "1", "movie": "Don", "start": "2031-01-24T12:30:00Z", "minutes": 166, "rating": "A", "repeat": {"until": "2031-01-26"}}]}`
		show := "/v1/shows/" + here.post(cinema+"/shows", daily).is(200).has("shows.added", "3").at("show_ids.2")
		here.post(cinema+"/shows", daily).is(200).has("shows.unchanged", "3")
		here.post(cinema+"/shows", `{"shows": [{"screen": "1", "movie": "Other", "start": "2031-01-24 18:00"}]}`).refused(400, "invalid-request").saying("show 1: ")
		const named = `{"shows": [{"id": "x", "screen": "1", "movie": "Don", "start": "2031-03-%d 18:00"}]}`
		here.post(cinema+"/shows", fmt.Sprintf(named, 10)).is(200)
		here.post(cinema+"/shows", fmt.Sprintf(named, 20)).refused(400, "invalid-request").saying("is that of")
		here.post(cinema+"/copy-last-week", `{"week": "2031-02-01"}`).is(200).has("shows.added", "3")

		here.do("PATCH", show, `{"tags": ["relaxed"], "minutes": 170}`).is(200).has("rating", "A").has("minutes", "170").has("starts_at", "2031-01-26T18:00:00+05:30")
		elsewhere.post(cinema+"/shows", daily).refused(403, "forbidden")
		elsewhere.post(cinema+"/copy-last-week", `{"week": "2031-02-01"}`).refused(403, "forbidden")
		elsewhere.do("PATCH", show, `{"minutes": 1}`).refused(403, "forbidden")
		elsewhere.do("DELETE", show, "").refused(403, "forbidden")

		here.hold(s.evening, "A1")
		here.do("DELETE", s.evening, "").refused(409, "show-booked")
		here.do("DELETE", show, "").is(204)
		s.public.get(show).refused(404, "not-found")
	})
}

func TestAnImportTakesBytesAndNamesItsOptionsAsTheAPIDoes(t *testing.T) {
	t.Parallel()
	s := newSite(t, testdb.SQLite(t), "", app.Config{})
	body := func(name, content, more string) string {
		return fmt.Sprintf(`{"cinema_id": %q, "files": [{"name": %q, "base64": %q}]%s}`,
			s.public.get(s.evening).at("cinema_id"), name, base64.StdEncoding.EncodeToString([]byte(content)), more)
	}
	book := excelize.NewFile()
	_ = book.SetSheetRow("Sheet1", "A1", &[]any{"screen", "movie", "start"})
	_ = book.SetSheetRow("Sheet1", "A2", &[]any{1, "Amélie", "2031-02-01 18:00"})
	saved, _ := book.WriteToBuffer()
	s.key(keys.Scope{Cinemas: []catalog.ID{1}}).post("/v1/imports", body("a.xlsx", saved.String(), "")).refused(400, "invalid-request").saying("not among your cinemas")
	s.staff.post("/v1/imports", body("a.xlsx", saved.String(), `, "dry_run": true`)).is(200).has("new_shows.0.movie", "Amélie")
	s.staff.post("/v1/imports", body("a.xlsx", saved.String(), "")).is(200).has("shows.added", "1")

	const old = "screen,movie,start\n1,Am\xe9lie,01/02/2031 18:00"
	s.staff.post("/v1/imports", body("a.csv", old, "")).refused(400, "invalid-request").saying(`as in "encoding"`)
	s.staff.post("/v1/imports", body("a.csv", old, `, "encoding": "latin1"`)).refused(400, "invalid-request").saying(`with "date_order"`)
	s.staff.post("/v1/imports", body("a.csv", old, `, "encoding": "latin1", "date_order": "dmy"`)).is(200).has("shows.unchanged", "1")

	const later = "screen,movie,start\n1,Amélie,2031-02-01 20:00"
	s.staff.post("/v1/imports", body("a.csv", later, "")).refused(400, "invalid-request").saying(`"changed_times": "replace"`)
	s.staff.post("/v1/imports", body("a.csv", later, `, "changed_times": "replace"`)).is(200).has("shows.updated", "1")
}
