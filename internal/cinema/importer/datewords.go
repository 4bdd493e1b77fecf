package importer

import (
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/text/names"
)

// The names of the weekdays from Sunday, and of the months, without accents: in English, German, French,
// Spanish, Italian, Portuguese, Dutch, Swedish, and Danish or Norwegian.
var (
	weekdayNames = byBeginning(
		"sunday monday tuesday wednesday thursday friday saturday", "sun mon tues weds thurs fri sat",
		"sonntag montag dienstag mittwoch donnerstag freitag samstag", "dimanche lundi mardi mercredi jeudi vendredi samedi",
		"domingo lunes martes miercoles jueves viernes sabado", "domenica lunedi martedi mercoledi giovedi venerdi sabato",
		"domingo segunda terca quarta quinta sexta sabado", "zondag maandag dinsdag woensdag donderdag vrijdag zaterdag",
		"sondag mandag tisdag onsdag torsdag fredag lordag", "sondag mandag tirsdag onsdag torsdag fredag lordag",
	)
	monthNames = byBeginning(
		"january february march april may june july august september october november december",
		"januar februar marz april mai juni juli august september oktober november dezember",
		"janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre", //nolint:misspell // French
		"enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
		"gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
		"janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
		"januari februari maart april mei juni juli augustus september oktober november december",
		"januari februari mars april maj juni juli augusti september oktober november desember",
		"jan feb mrz", "jan feb mrt",
	)
)

// byBeginning gives, for each way to shorten a word to two letters or more, the places in their lists of the words that it could be.
func byBeginning(lists ...string) map[string]map[int]bool {
	places := map[string]map[int]bool{}
	for _, list := range lists {
		for place, word := range strings.Fields(list) {
			for length := 2; length <= len(word); length++ {
				if places[word[:length]] == nil {
					places[word[:length]] = map[int]bool{}
				}
				places[word[:length]][place] = true
			}
		}
	}
	return places
}

// weekdaysCalled has the weekdays that a word stands for in one language or another.
func weekdaysCalled(word string) map[int]bool { return weekdayNames[names.SearchKey(word)] }

// monthCalled is zero unless the word is the same month in every language that has it.
func monthCalled(word string) time.Month {
	months := monthNames[names.SearchKey(word)]
	for place := range months {
		if len(months) == 1 {
			return time.Month(place + 1)
		}
	}
	return 0
}
