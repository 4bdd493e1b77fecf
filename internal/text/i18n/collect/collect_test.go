package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestNoMessageIsMissingUnusedOrGivenTheWrongArguments(t *testing.T) {
	found, err := collect(os.DirFS("../../../.."))
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range found.problems {
		t.Error(problem)
	}
	for name, want := range found.catalogues() {
		if stored, _ := os.ReadFile(filepath.Join("..", name)); string(stored) != want {
			t.Errorf("%s is not in step with the source: run go generate ./internal/text/i18n", name)
		}
		for line := range strings.Lines(want) {
			if strings.Contains(line, `= ""`) {
				t.Errorf("%s lacks the wording of %s", name, line)
				break
			}
		}
	}
}

func TestMessagesAreFoundInCodeTemplatesAndScripts(t *testing.T) {
	found, err := collect(fstest.MapFS{
		"internal/web/shop/a.go": {Data: []byte(`package shop
			const long = "in " + "parts"
			func say(n int, message string, args ...any) {}
			func count(one, other string, args ...any) {}
			func f() { say(1, long); say(1, "Seat %s"); count("a seat", "%d seats", 2); fault.New(c, "gone"); errors.New("no"); say(1, "%s", x) }`)},
		"internal/web/shop/a.html":         {Data: []byte(`{{define "a"}}{{if .}}{{else}}{{template "b" (t "Pay")}}{{end}}{{time . "2 Jan"}}{{end}}`)},
		"internal/web/office/setup/a.html": {Data: []byte(`{{t "Pay"}} {{markup "<b>%s</b> saved" .}}`)},
		"internal/web/assets/a.js":         {Data: []byte(`split("x"); t("Say \"hi\""); plural(a.length, "a row", "%d rows", n)`)},
	})
	var got []string
	for _, id := range slices.Sorted(maps.Keys(found.messages)) {
		got = append(got, id+map[bool]string{true: " (office)"}[found.messages[id].office])
	}
	want := []string{"%d rows", "%d seats", "2 Jan|time layout", "<b>%s</b> saved (office)", "Pay", `Say "hi"`, "Seat %s", "gone", "in parts"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
	if len(found.problems) != 1 || !strings.Contains(found.problems[0], `"Seat %s" takes 1 arguments, and is given 0`) {
		t.Errorf("the problems are %q", found.problems)
	}
}
