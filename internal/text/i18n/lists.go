package i18n

// And joins items as in "a, b and c".
func And[T string | Text](items []T) Text {
	return join(items, func(l *Language, first, last any) string { return l.T("%s and %s", first, last) })
}

// Or joins items as in "a, b or c".
func Or[T string | Text](items []T) Text {
	return join(items, func(l *Language, first, last any) string { return l.T("%s or %s", first, last) })
}

// Commas joins items as in "a, b, c".
func Commas[T string | Text](items []T) Text {
	return func(l *Language) string { return joinWith(l, items, l.T(", |between the items of a list")) }
}

// Join puts a separator that is the same in every language between items, such as " · ".
func Join[T string | Text](items []T, separator string) Text {
	return func(l *Language) string { return joinWith(l, items, separator) }
}

func join[T string | Text](items []T, pair func(l *Language, first, last any) string) Text {
	if len(items) < 2 {
		return Commas(items)
	}
	last := len(items) - 1
	return func(l *Language) string { return pair(l, Commas(items[:last]), items[last]) }
}

func joinWith[T string | Text](l *Language, items []T, separator string) string {
	var joined []byte
	for i, item := range items {
		if i > 0 {
			joined = append(joined, separator...)
		}
		joined = append(joined, l.Word(item).(string)...)
	}
	return string(joined)
}
