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

// plainLetters drops the accents that French and Spanish have and the alphabet lacks, as their writers do in a text.
var plainLetters = strings.NewReplacer("á", "a", "â", "a", "ê", "e", "ë", "e", "í", "i", "î", "i", "ï", "i",
	"ó", "o", "ô", "o", "ú", "u", "û", "u", "ç", "c", "œ", "oe", "À", "A", "Á", "A")

// ForSMS is [For] with a Short whose amounts and punctuation are in the SMS alphabet.
// Names keep their letters, but in French and Spanish where dropping some accents makes the whole text fit.
func ForSMS(n notify.Notice) *Message {
	m := writer{Notice: n, sms: true}.write()
	if m == nil {
		return nil
	}
	m.Short = plain(m.Short)
	fitting := plainLetters.Replace(m.Short)
	if tag := LanguageOf(n).Tag; (tag == "fr" || tag == "es") && !strings.ContainsFunc(fitting, func(r rune) bool { return !inGSM(r) }) {
		m.Short = fitting
	}
	return m
}
