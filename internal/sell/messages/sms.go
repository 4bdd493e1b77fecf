package messages

import (
	"strings"

	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/notify"
)

// gsm is the alphabet of GSM 03.38 with its extension. One character outside it cuts each billed part from 160 to 70.
const gsm = "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?¡" +
	"ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà^{}\\[~]|€"

func inGSM(r rune) bool { return strings.ContainsRune(gsm, r) }

var plainPunctuation = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`,
	"–", "-", "—", "-", "‑", "-", "−", "-", "·", "-", "…", "...", "×", "x", "\u00a0", " ", "\u202f", " ")

func plain(text string) string { return plainPunctuation.Replace(display.WithoutIsolates(text)) }

// ForSMS is [For] with a Short whose amounts and punctuation are in the SMS alphabet. Names keep their letters.
func ForSMS(n notify.Notice) *Message {
	m := writer{Notice: n, sms: true}.write()
	if m != nil {
		m.Short = plain(m.Short)
	}
	return m
}
