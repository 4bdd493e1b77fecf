package poster_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/web/poster"
)

func lines(t *testing.T, title string) []string {
	t.Helper()
	var image struct {
		Lines []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(poster.Draw(title), &image); err != nil {
		t.Fatalf("%q: %v", title, err)
	}
	return image.Lines
}

func TestTheTitleIsWrappedAndStaysText(t *testing.T) {
	for title, least := range map[string]int{
		"Up": 1, `</text><script>alert("1") & </script>`: 2, "The Long Afternoon of a Very Patient Projectionist": 3,
		"千の夜と一つの朝を越えて映画館へ行こう": 2, strings.Repeat("W", 40): 2,
	} {
		got := lines(t, title)
		if len(got) < least || !strings.EqualFold(strings.ReplaceAll(strings.Join(got, ""), " ", ""), strings.ReplaceAll(title, " ", "")) {
			t.Errorf("%q became %q, want it whole on %d lines or more", title, got, least)
		}
	}
	if got := lines(t, strings.Repeat("Endless ", 60)); len(got) > 6 || got[len(got)-1] != "…" {
		t.Errorf("an endless title became %q", got)
	}
}

func TestATitleHasItsOwnPicture(t *testing.T) {
	pictures := map[string]bool{}
	for n := range 100 {
		title := fmt.Sprint("Part ", n)
		if len(lines(t, title)) == 0 || !bytes.Equal(poster.Draw(title), poster.Draw(title)) {
			t.Fatalf("the poster for %q has no title, or changes", title)
		}
		picture, _, _ := bytes.Cut(poster.Draw(title), []byte("<text"))
		pictures[string(picture)] = true
	}
	if len(pictures) < 95 {
		t.Errorf("100 titles have %d pictures", len(pictures))
	}
}
