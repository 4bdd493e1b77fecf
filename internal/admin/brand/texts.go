package brand

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

const maxTextLength = 25_000

// Text is a page that the cinema writes for its buyers.
type Text struct {
	Name  string
	Title i18n.Text
}

// Texts are all that there can be. Each is at "/" and its name.
var Texts = [...]Text{{"terms", i18n.Message("Terms of sale")}, {"privacy", i18n.Message("Privacy")}, {"contact", i18n.Message("Contact")}}

func (t Text) setting() string { return "text/" + t.Name }

// Written lists the texts that are not empty.
func (s Settings) Written() (written []Text) {
	for i, text := range Texts {
		if s.Texts[i] != "" {
			written = append(written, text)
		}
	}
	return written
}

// Text returns a text by its name, or "".
func (s Settings) Text(name string) string {
	if i := slices.IndexFunc(Texts[:], func(t Text) bool { return t.Name == name }); i >= 0 {
		return s.Texts[i]
	}
	return ""
}

// SetTexts replaces the plain text of each of the [Texts].
func (s *Service) SetTexts(ctx context.Context, texts [len(Texts)]string) error {
	return s.ChangePages(ctx, Pages{&texts[0], &texts[1], &texts[2]})
}

// ChangePages replaces the texts that are given.
func (s *Service) ChangePages(ctx context.Context, p Pages) error {
	texts := [len(Texts)]*string{p.Terms, p.Privacy, p.Contact}
	values := map[string]string{}
	for i, text := range Texts {
		if texts[i] == nil {
			continue
		}
		content := strings.TrimSpace(strings.ReplaceAll(*texts[i], "\r\n", "\n"))
		if !utf8.ValidString(content) || strings.Contains(content, "\x00") || utf8.RuneCountInString(content) > maxTextLength {
			return fault.New(fault.Invalid, "%s must be plain text of at most %d characters", text.Title, maxTextLength)
		}
		values[text.setting()] = content
	}
	defer s.invalidateCache()
	return s.store.PutSettings(ctx, values)
}

// Pages are the [Texts] by name. In a change, one that is nil stays as it is, and an empty one is removed.
type Pages struct {
	Terms   *string `json:"terms,omitempty" doc:"The terms of sale, as plain text"`
	Privacy *string `json:"privacy,omitempty"`
	Contact *string `json:"contact,omitempty"`
}

// Pages returns all of the texts.
func (s *Service) Pages(ctx context.Context) (Pages, error) {
	stored, err := s.Get(ctx)
	return Pages{new(stored.Text("terms")), new(stored.Text("privacy")), new(stored.Text("contact"))}, err
}
