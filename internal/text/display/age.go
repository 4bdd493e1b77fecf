package display

import "github.com/usher-cinema/usher/internal/text/i18n"

// Age words a movie's minimum age, and is nil for none.
func Age(minimum int) i18n.Text {
	if minimum == 0 {
		return nil
	}
	return i18n.Message("Ages %d and over", minimum)
}
