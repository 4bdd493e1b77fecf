package i18n

// commonNames are those that Usher gives by default, and a few that most cinemas choose. They need no translation by the cinema.
var commonNames = map[string]Text{
	"adult": Message("adult|ticket type"), "child": Message("child|ticket type"), "senior": Message("senior|ticket type"),
	"student": Message("student|ticket type"), "concession": Message("concession|ticket type"),
	"regular": Message("regular|seat class"), "premium": Message("premium|seat class"), "recliner": Message("recliner|seat class"),
	"subtitled": Message("subtitled|tag"), "relaxed": Message("relaxed|tag"), "dubbed": Message("dubbed|tag"),
	"audio described": Message("audio described|tag"),
}

// WithOwn returns the language with a cinema's translations of its own words. The function gives "" where there is none.
func (l *Language) WithOwn(translate func(text string) string) *Language {
	with := *l
	with.own = translate
	return &with
}

// Own returns a cinema's own words, such as a title or a product's name, in this language if it has given them so.
func (l *Language) Own(text string) string {
	if l.own != nil {
		if translated := l.own(text); translated != "" {
			return translated
		}
	}
	if common := commonNames[text]; common != nil {
		return common.In(l)
	}
	return text
}

// Own is [Language.Own] for later.
func Own(text string) Text {
	if text == "" {
		return nil
	}
	return func(l *Language) string { return l.Own(text) }
}
