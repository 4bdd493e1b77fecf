package render

import (
	"fmt"
	"reflect"
	"sync/atomic"
	"text/template/parse"
)

type expression func(s *state, dot reflect.Value) reflect.Value

// argument is an expression that is given to a function. A literal takes the type that the function asks for.
type argument struct {
	value   expression
	literal bool
}

func fixed(value reflect.Value) expression {
	return func(*state, reflect.Value) reflect.Value { return value }
}

func itself(_ *state, dot reflect.Value) reflect.Value { return dot }

func (c *compiler) pipeline(pipe *parse.PipeNode) expression {
	value := c.commands(pipe, pipe.Cmds)
	if len(pipe.Decl) == 0 {
		return value
	}
	slot := c.targets(pipe)[0]
	return func(s *state, dot reflect.Value) reflect.Value {
		s.variables[slot] = value(s, dot)
		return s.variables[slot]
	}
}

// commands makes each command the last argument of the next.
func (c *compiler) commands(pipe *parse.PipeNode, commands []*parse.CommandNode) expression {
	last := commands[len(commands)-1]
	var args []argument
	for _, node := range last.Args[1:] {
		kind := node.Type()
		args = append(args, argument{c.operand(node, nil), kind == parse.NodeString || kind == parse.NodeNumber || kind == parse.NodeBool})
	}
	if len(commands) > 1 {
		args = append(args, argument{value: c.commands(pipe, commands[:len(commands)-1])})
	}
	value := c.operand(last.Args[0], args)
	return func(s *state, dot reflect.Value) reflect.Value {
		s.at = pipe
		return concrete(value(s, dot))
	}
}

func (c *compiler) operand(node parse.Node, args []argument) expression {
	switch node := node.(type) {
	case *parse.IdentifierNode:
		return c.function(node.Ident, args)
	case *parse.FieldNode:
		return members(itself, node.Ident, args)
	case *parse.ChainNode:
		return members(c.operand(node.Node, nil), node.Field, args)
	case *parse.VariableNode:
		slot := c.slot(node.Ident[0])
		return members(func(s *state, _ reflect.Value) reflect.Value { return s.variables[slot] }, node.Ident[1:], args)
	case *parse.PipeNode:
		return members(c.pipeline(node), nil, args)
	case *parse.DotNode:
		return members(itself, nil, args)
	}
	return members(fixed(reflect.ValueOf(literal(node))), nil, args)
}

func literal(node parse.Node) any {
	switch node := node.(type) {
	case *parse.StringNode:
		return node.Text
	case *parse.BoolNode:
		return node.True
	case *parse.NilNode:
		return nil
	case *parse.NumberNode:
		if node.IsInt {
			return int(node.Int64)
		}
		return node.Float64
	}
	panic(fmt.Sprintf("%s is not supported", node))
}

// members follows a chain such as .Show.Cinema.Name. The arguments are for its last link.
func members(of expression, names []string, args []argument) expression {
	if len(names) == 0 {
		if len(args) > 0 {
			panic("can't give an argument to what is not a function")
		}
		return of
	}
	last := len(names) - 1
	receiver, m := members(of, names[:last], nil), &member{name: names[last], args: args}
	return func(s *state, dot reflect.Value) reflect.Value { return m.of(s, dot, receiver(s, dot)) }
}

// member is a method, a field or a map's key, at one place in a template.
type member struct {
	name string
	args []argument
	// last is what the name meant the last time. A place nearly always meets the same type.
	last atomic.Pointer[meaning]
}

type meaning struct {
	in          reflect.Type
	addressable bool
	// At most one of these is set.
	method *function
	field  []int
	key    reflect.Value
}

func (m *member) of(s *state, dot, receiver reflect.Value) reflect.Value {
	if !receiver.IsValid() {
		return receiver
	}
	receiver = indirect(receiver)
	is := m.last.Load()
	if is == nil || is.in != receiver.Type() || is.addressable != receiver.CanAddr() {
		is = m.lookUp(receiver)
		m.last.Store(is)
	}
	switch {
	case is.field != nil:
		return receiver.FieldByIndex(is.field)
	case is.method == nil:
		return receiver.MapIndex(is.key)
	case is.addressable && receiver.Kind() != reflect.Pointer:
		receiver = receiver.Addr()
	}
	s.stack = append(s.stack, receiver)
	return is.method.call(s, dot, 1, m.args)
}

func (m *member) lookUp(receiver reflect.Value) *meaning {
	t := receiver.Type()
	is, withMethods := &meaning{in: t, addressable: receiver.CanAddr()}, t
	if is.addressable && t.Kind() != reflect.Pointer {
		withMethods = reflect.PointerTo(t)
	}
	if method, found := withMethods.MethodByName(m.name); found && t.Kind() != reflect.Interface {
		is.method = newFunction(method.Func, 1+len(m.args))
		return is
	}
	switch t.Kind() {
	case reflect.Struct:
		if field, found := t.FieldByName(m.name); found && field.IsExported() && m.args == nil {
			is.field = field.Index
			return is
		}
	case reflect.Map:
		if m.args == nil {
			is.key = reflect.ValueOf(m.name)
			return is
		}
	case reflect.Pointer, reflect.Interface:
		panic(fmt.Sprintf("nil pointer evaluating %s.%s", t, m.name))
	}
	panic(fmt.Sprintf("can't evaluate field %s in type %s", m.name, t))
}
