package render

import (
	"fmt"
	"reflect"
	"slices"
)

// function is ready to be called with a certain number of arguments.
type function struct {
	// parameters is nil if any values will do.
	parameters []reflect.Type
	invoke     func(args []reflect.Value) reflect.Value
}

func (c *compiler) function(name string, args []argument) expression {
	f := &function{}
	switch own := c.funcs[name]; {
	case own != nil:
		f = newFunction(reflect.ValueOf(own), len(args))
	case name == "and", name == "or":
		return firstThatIs(name == "or", args)
	default:
		f.invoke = builtin(name, len(args))
	}
	return func(s *state, dot reflect.Value) reflect.Value { return f.call(s, dot, 0, args) }
}

// firstThatIs evaluates no more arguments than it must.
func firstThatIs(wanted bool, args []argument) expression {
	return func(s *state, dot reflect.Value) (value reflect.Value) {
		for _, arg := range args {
			value = arg.value(s, dot)
			if truth(value) == wanted {
				break
			}
		}
		return value
	}
}

func newFunction(fn reflect.Value, args int) *function {
	t := fn.Type()
	f := &function{parameters: slices.Collect(t.Ins()), invoke: invoker(fn)}
	if t.IsVariadic() && args >= t.NumIn()-1 {
		fixed := t.NumIn() - 1
		f.parameters = append(f.parameters[:fixed], slices.Repeat([]reflect.Type{t.In(fixed).Elem()}, args-fixed)...)
	}
	if len(f.parameters) != args || t.NumOut() == 0 {
		panic(fmt.Sprintf("can't call a %s with %d arguments", t, args))
	}
	return f
}

// invoker calls the commonest kinds of function without reflection.
func invoker(fn reflect.Value) func([]reflect.Value) reflect.Value {
	switch fn := fn.Interface().(type) {
	case func(string) string:
		return func(args []reflect.Value) reflect.Value { return reflect.ValueOf(fn(args[0].String())) }
	case func(any, ...any) string:
		return func(args []reflect.Value) reflect.Value {
			return reflect.ValueOf(fn(args[0].Interface(), interfaces(args[1:])...))
		}
	}
	return func(args []reflect.Value) reflect.Value {
		results := fn.Call(args)
		if len(results) == 2 && !results[1].IsNil() {
			panic(results[1].Interface())
		}
		return results[0]
	}
}

func interfaces(values []reflect.Value) []any {
	all := make([]any, len(values))
	for i, value := range values {
		if value.IsValid() {
			all[i] = value.Interface()
		}
	}
	return all
}

// call takes so many of its arguments from the top of the stack, and evaluates the others.
func (f *function) call(s *state, dot reflect.Value, stacked int, args []argument) reflect.Value {
	bottom := len(s.stack) - stacked
	for i, arg := range args {
		value := concrete(arg.value(s, dot))
		if f.parameters != nil {
			value = fit(value, f.parameters[stacked+i], arg.literal)
		}
		s.stack = append(s.stack, value)
	}
	result := f.invoke(s.stack[bottom:])
	s.stack = s.stack[:bottom]
	return result
}

// fit gives a value a parameter's type, as far as text/template would.
func fit(value reflect.Value, to reflect.Type, literal bool) reflect.Value {
	if !value.IsValid() {
		zero := reflect.Zero(to)
		zero.IsNil() // it panics for a type that cannot be nil
		return zero
	}
	switch from := value.Type(); {
	case from == to, from.AssignableTo(to):
		return value
	case literal && (from.Kind() == reflect.String) == (to.Kind() == reflect.String):
		return value.Convert(to)
	case from.Kind() == reflect.Pointer && from.Elem().AssignableTo(to) && !value.IsNil():
		return value.Elem()
	case value.CanAddr() && reflect.PointerTo(from).AssignableTo(to):
		return value.Addr()
	}
	panic(fmt.Sprintf("wrong type for value; expected %s; got %s", to, value.Type()))
}
