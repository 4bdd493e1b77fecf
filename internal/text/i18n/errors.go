package i18n

// Errorf is fmt.Errorf for what will become an argument of a fault or a problem, which words it in its own language.
// It wraps each error among the arguments, whose verb is %v.
func Errorf(message string, args ...any) error { return &textError{message, args} }

type textError struct {
	message string
	args    []any
}

func (e *textError) Error() string { return Of(e).String() }

func (e *textError) Parts() (message string, args []any) { return e.message, e.args }

func (e *textError) Unwrap() (causes []error) {
	for _, arg := range e.args {
		if cause, ok := arg.(error); ok {
			causes = append(causes, cause)
		}
	}
	return causes
}
