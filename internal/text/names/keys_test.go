package names_test

import (
	"testing"

	"github.com/usher-cinema/usher/internal/text/names"
)

func TestNamesIgnoreCaseAndSearchesIgnoreAccentsToo(t *testing.T) {
	if names.Key("  AME\u0301LIE  Straße") != names.Key("Amélie strasse") {
		t.Error("case, spacing or composition counts in a name")
	}
	if names.Key("Amélie") == names.Key("Amelie") {
		t.Error("accents do not count in a name")
	}
	if got := names.SearchKey("Łódź’s Smørrebrød"); got != "lodz's smorrebrod" {
		t.Errorf("search key = %q", got)
	}
	if names.SearchKey("दिल") == names.SearchKey("दल") {
		t.Error("a Devanagari vowel was taken for an accent")
	}
}
