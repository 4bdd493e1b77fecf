package i18n

// Text is words whose language is not known yet. Nil is the empty text.
type Text func(*Language) string

// In words the text.
func (t Text) In(l *Language) string {
	if t == nil {
		return ""
	}
	return t(l)
}

// String words the text in English as it is in the source, which no operator's file changes.
func (t Text) String() string { return t.In(Source) }

// MarshalText gives the same English.
func (t Text) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// Message is [Language.T] for later.
func Message(message string, args ...any) Text {
	return func(l *Language) string { return l.T(message, args...) }
}

// Plural is [Language.N] for later.
func Plural[N ~int | ~int64](n N, one, other string, args ...any) Text {
	return func(l *Language) string { return l.N(int(n), one, other, args...) }
}

// Raw is text that is the same in every language, such as a name.
func Raw(text string) Text {
	if text == "" {
		return nil
	}
	return func(*Language) string { return text }
}

// parted is a message with its arguments, such as a *fault.Error.
type parted interface {
	Parts() (message string, args []any)
}

// Of is the message of a fault.
func Of(fault parted) Text {
	id, args := fault.Parts()
	return Message(id, args...)
}
