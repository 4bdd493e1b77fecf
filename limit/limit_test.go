package limit_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/limit"
)

func TestARateIsReadAsItIsWritten(t *testing.T) {
	for text, want := range map[string]limit.Rate{
		"120/10m": {Count: 120, Per: 10 * time.Minute}, "30/1h": {Count: 30, Per: time.Hour},
		"5/1h30m": {Count: 5, Per: 90 * time.Minute}, "9/10s": {Count: 9, Per: 10 * time.Second}, "off": limit.Off,
	} {
		var got limit.Rate
		if err := got.UnmarshalText([]byte(text)); err != nil || got != want || got.String() != text {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "120", "0/1m", "-1/1m", "5/0s", "5/m", "many/1m", "99999999999999999999/1m"} {
		if new(limit.Rate).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q is taken for a rate", text)
		}
	}
}
