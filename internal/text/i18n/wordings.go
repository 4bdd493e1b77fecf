package i18n

// Wordings keeps texts by their English, beside a public value whose lines must be strings.
type Wordings map[string]Text

// Keep returns a text's English.
func (w *Wordings) Keep(text Text) string {
	if *w == nil {
		*w = Wordings{}
	}
	english := text.String()
	(*w)[english] = text
	return english
}

// Of returns the text of each line. One that was not kept stays English.
func (w Wordings) Of(lines []string) []Text {
	texts := make([]Text, len(lines))
	for i, line := range lines {
		texts[i] = w[line]
		if texts[i] == nil {
			texts[i] = Raw(line)
		}
	}
	return texts
}
