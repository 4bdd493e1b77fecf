package door_test

import (
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/showstore"
)

func TestAScannerIsUnderstoodOnOtherKeyboardLayouts(t *testing.T) {
	swap := func(pairs string) func(string) string { return strings.NewReplacer(strings.Fields(pairs)...).Replace }
	qwertz := swap("Y Z Z Y")
	azerty := swap(`A Q Q A Z W W Z M ? 2 é 3 " 4 ' 5 ( 6 - 7 è 9 ç`)
	layouts := map[string]func(string) string{
		"German": qwertz, "French": azerty,
		"German with Caps Lock":  func(code string) string { return strings.ToLower(swap(`2 " 3 § 4 $ 5 % 6 & 7 / 9 )`)(qwertz(code))) },
		"French with Caps Lock":  func(code string) string { return strings.ToLower(swap("A Q Q A Z W W Z M ,")(code)) },
		"Belgian":                func(code string) string { return strings.ReplaceAll(azerty(code), "-", "§") },
		"Czech":                  func(code string) string { return swap("2 ě 3 š 4 č 5 ř 6 ž 7 ý 9 í")(qwertz(code)) },
		"Turkish with Caps Lock": func(code string) string { return strings.ToLower(swap("I ı")(code)) },
		"Russian":                swap("A Ф B И C С D В E У F А G П H Р I Ш J О K Л L Д M Ь N Т O Щ P З Q Й R К S Ы T Е U Г V М W Ц X Ч Y Н Z Я"),
		"Dvorak":                 swap(`B X C J D E E > F U G I H D I C J H K T L N N B O R P L Q " R P S O T Y U G V K W < X Q Y F Z :`),
	}
	inFoyer(t, func(f foyer) {
		id, tickets := f.buy(f.Evening, "A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8", "B1", "B2")
		f.Clock.Set(eveningStart)
		cinema, err := showstore.New(f.Store).Cinema(f.Context(), f.Cinema)
		f.Must(err)
		for name, layout := range layouts {
			for line, ticket := range tickets {
				for _, code := range []string{layout(ticket.Code), layout(ticket.ShortCode)} {
					if found, err := f.Door.Identify(f.Context(), f.Cinema, code, time.Time{}); err != nil || len(found) != 1 || found[0].Line != line {
						f.Errorf("%s: %s is %v, %v", name, code, found, err)
					}
				}
			}
			found, err := f.Till.Find(f.Context(), access.Program(), cinema, layout(tickets[0].Code), cinema.BusinessDay(eveningStart))
			if err != nil || len(found) != 1 || found[0].ID != id {
				f.Errorf("%s: the counter finds %v, %v", name, found, err)
			}
		}
		f.scan("", booking.Scan{Code: azerty(tickets[0].Code)}, booking.Admitted)
		f.scan("", booking.Scan{Code: azerty(tickets[0].Code[:47] + "8")}, booking.NoTicket)
	})
}
