package logs

import "testing"

func TestScrubTakesWhatIsPrivateAndLeavesWhatExplains(t *testing.T) {
	for text, want := range map[string]string{
		`Post "https://hooks.example.com/a/b?token=1": EOF`:   `Post "https://hooks.example.com/…": EOF`,
		"smtp://user:p@ss/word@mail.example.com:587 is down":  "smtp://mail.example.com:587 is down",
		"550 <o'brien+x@bücher.example> is unknown":           "550 <[email]> is unknown",
		"to=patron%40example.com":                             "to=[email]",
		"+44 20 7946 0000, %2B442079460000 or 9876543210 too": "[phone], [phone] or [phone] too",
		"usher_key_abc usher_buyer_a.b-c rk_live_1 whsec_a=":  "[secret] [secret] [secret] [secret]",

		"dial tcp 10.0.0.5:5432: connection refused (SQLSTATE 08006)": "",
		"github.com/jackc/pgx/v5@v5.13.0/conn.go:12 +0x1234567":       "",
		"40000 at 2031-01-23 19:00:00 +0530 IST, in usher_attempt":    "",
	} {
		if want == "" {
			want = text
		}
		if got := Scrub(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
