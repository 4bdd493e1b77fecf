package render

import (
	"fmt"
	"html/template"
	"io"
	"reflect"
	"strings"
	"sync"
)

// shortcut is the usual case of one of text/template's functions.
type shortcut func(args []reflect.Value) (result reflect.Value, usual bool)

// shortcuts go by the function's name and the number of its arguments.
var shortcuts = map[string]shortcut{
	"not/1":   func(args []reflect.Value) (reflect.Value, bool) { return reflect.ValueOf(!truth(args[0])), true },
	"len/1":   length,
	"index/2": index,
	"eq/2":    comparison(func(order int) bool { return order == 0 }),
	"ne/2":    comparison(func(order int) bool { return order != 0 }),
	"lt/2":    comparison(func(order int) bool { return order < 0 }),
	"le/2":    comparison(func(order int) bool { return order <= 0 }),
	"gt/2":    comparison(func(order int) bool { return order > 0 }),
	"ge/2":    comparison(func(order int) bool { return order >= 0 }),
}

func comparison(holds func(order int) bool) shortcut {
	return func(args []reflect.Value) (reflect.Value, bool) {
		order, ordered := compare(args[0], args[1])
		return reflect.ValueOf(holds(order)), ordered
	}
}

func length(args []reflect.Value) (reflect.Value, bool) {
	return reflect.ValueOf(indirect(args[0]).Len()), true
}

func index(args []reflect.Value) (reflect.Value, bool) {
	switch all, key := indirect(args[0]), args[1]; {
	case (all.Kind() == reflect.Slice || all.Kind() == reflect.Array) && key.CanInt():
		return all.Index(int(key.Int())), true
	case all.Kind() == reflect.Map && key.IsValid() && key.Type() == all.Type().Key():
		if found := all.MapIndex(key); found.IsValid() {
			return found, true
		}
		return reflect.Zero(all.Type().Elem()), true
	}
	return reflect.Value{}, false
}

func builtin(name string, args int) func([]reflect.Value) reflect.Value {
	short, call := shortcuts[fmt.Sprint(name, "/", args)], name
	for i := range args {
		call += fmt.Sprintf(" (index .Args %d)", i)
	}
	var private []string
	if strings.HasPrefix(name, "_") { // html/template has added it, as it does before urlquery
		private = []string{name}
	}
	inFull := standard(call, private...)
	return func(args []reflect.Value) reflect.Value {
		if short != nil {
			if result, usual := short(args); usual {
				return result
			}
		}
		return reflect.ValueOf(inFull(interfaces(args)))
	}
}

// question is what a pipeline of the standard library's is executed on.
type question struct {
	Args   []any
	answer any
}

// Answer takes the pipeline's result.
func (q *question) Answer(answer any) string {
	q.answer = answer
	return ""
}

var standards sync.Map // the templates of standard, by pipeline

// standard has html/template evaluate a pipeline on .Args, as it exports neither its escapers nor the built-in functions.
// Its private functions must be named. It puts them in the place of these stand-ins when it escapes the template.
func standard(pipeline string, private ...string) func(args []any) any {
	known, found := standards.Load(pipeline)
	if !found {
		funcs := template.FuncMap{}
		for _, name := range private {
			funcs[name] = func(...any) string { panic("html/template has not supplied " + name) }
		}
		known = template.Must(template.New("").Funcs(funcs).Parse("{{$_ := .Answer (" + pipeline + ")}}"))
		standards.Store(pipeline, known)
	}
	return func(args []any) any {
		q := &question{Args: args}
		if err := known.(*template.Template).Execute(io.Discard, q); err != nil {
			panic(err)
		}
		return q.answer
	}
}
