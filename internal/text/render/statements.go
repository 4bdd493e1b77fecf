package render

import (
	"cmp"
	"fmt"
	"html/template"
	"iter"
	"reflect"
	"slices"
	"text/template/parse"
)

// statement writes a part of a template. It returns a {{break}} or {{continue}} that it has met, or else proceed.
type statement func(s *state, dot reflect.Value) parse.NodeType

const proceed = parse.NodeText

type compiler struct {
	funcs template.FuncMap
	// calls has the {{template}} that each inlined body stands for.
	calls map[*parse.ListNode]*parse.TemplateNode
	// scope has the variables' names, innermost last. A variable's place here is its slot in a state.
	scope []string
	slots int
}

func (c *compiler) declare(name string) (slot int) {
	c.scope = append(c.scope, name)
	c.slots = max(c.slots, len(c.scope))
	return len(c.scope) - 1
}

func (c *compiler) slot(name string) int {
	for slot, declared := range slices.Backward(c.scope) {
		if declared == name {
			return slot
		}
	}
	panic("undefined variable " + name)
}

// targets returns the slots of the variables that a pipeline declares or assigns.
func (c *compiler) targets(pipe *parse.PipeNode) (slots []int) {
	find := c.declare
	if pipe.IsAssign {
		find = c.slot
	}
	for _, variable := range pipe.Decl {
		slots = append(slots, find(variable.Ident[0]))
	}
	return slots
}

func (c *compiler) endScope(size int) { c.scope = c.scope[:size] }

func (c *compiler) list(list *parse.ListNode) statement {
	if list == nil {
		return func(*state, reflect.Value) parse.NodeType { return proceed }
	}
	defer c.endScope(len(c.scope))
	type step struct {
		before []byte
		run    statement
	}
	var steps []step
	var text []byte
	for _, node := range list.Nodes {
		if literal, isText := node.(*parse.TextNode); isText {
			text = append(text, literal.Text...)
		} else {
			steps, text = append(steps, step{text, c.statement(node)}), nil
		}
	}
	return func(s *state, dot reflect.Value) parse.NodeType {
		for _, step := range steps {
			s.out = append(s.out, step.before...)
			if jump := step.run(s, dot); jump != proceed {
				return jump
			}
		}
		s.out = append(s.out, text...)
		return proceed
	}
}

func (c *compiler) statement(node parse.Node) statement {
	switch node := node.(type) {
	case *parse.ActionNode:
		return c.action(node.Pipe)
	case *parse.IfNode:
		return c.branch(&node.BranchNode)
	case *parse.WithNode:
		return c.branch(&node.BranchNode)
	case *parse.RangeNode:
		return c.loop(node)
	case *parse.ListNode:
		return c.body(node)
	case *parse.BreakNode, *parse.ContinueNode:
		return func(*state, reflect.Value) parse.NodeType { return node.Type() }
	}
	panic(fmt.Sprintf("%s is not supported", node))
}

func (c *compiler) action(pipe *parse.PipeNode) statement {
	if len(pipe.Decl) > 0 {
		assign := c.pipeline(pipe)
		return func(s *state, dot reflect.Value) parse.NodeType {
			assign(s, dot)
			return proceed
		}
	}
	commands, escaper := cutEscapers(pipe.Cmds)
	value := c.commands(pipe, commands)
	return func(s *state, dot reflect.Value) parse.NodeType {
		s.out = escaper.append(s.out, value(s, dot))
		return proceed
	}
}

// body is that of a {{template}}.
func (c *compiler) body(body *parse.ListNode) statement {
	argument := fixed(reflect.Value{})
	if pipe := c.calls[body].Pipe; pipe != nil {
		argument = c.pipeline(pipe)
	}
	defer c.endScope(len(c.scope))
	root := c.declare("$")
	run := c.list(body)
	return func(s *state, dot reflect.Value) parse.NodeType {
		s.variables[root] = argument(s, dot)
		return run(s, s.variables[root])
	}
}

func (c *compiler) branch(node *parse.BranchNode) statement {
	defer c.endScope(len(c.scope))
	condition, setsDot := c.pipeline(node.Pipe), node.NodeType == parse.NodeWith
	then, otherwise := c.list(node.List), c.list(node.ElseList)
	return func(s *state, dot reflect.Value) parse.NodeType {
		switch value := condition(s, dot); {
		case !truth(value):
			return otherwise(s, dot)
		case setsDot:
			return then(s, value)
		}
		return then(s, dot)
	}
}

func (c *compiler) loop(node *parse.RangeNode) statement {
	defer c.endScope(len(c.scope))
	collection := c.commands(node.Pipe, node.Pipe.Cmds)
	slots := c.targets(node.Pipe)
	body, otherwise := c.list(node.List), c.list(node.ElseList)
	visit := func(s *state, key, element reflect.Value) (goOn bool) {
		if len(slots) > 0 {
			s.variables[slots[0]] = key
			s.variables[slots[len(slots)-1]] = element
		}
		return body(s, element) != parse.NodeBreak
	}
	return func(s *state, dot reflect.Value) parse.NodeType {
		all := indirect(collection(s, dot))
		if kind := all.Kind(); kind != reflect.Slice && kind != reflect.Array {
			if visitOthers(s, all, len(slots) == 2, visit) {
				return proceed
			}
			return otherwise(s, dot)
		}
		if all.Len() == 0 {
			return otherwise(s, dot)
		}
		for i := 0; i < all.Len() && visit(s, reflect.ValueOf(i), all.Index(i)); {
			i++
		}
		return proceed
	}
}

// visitOthers ranges over what is not a list, and reports whether that had any element.
func visitOthers(s *state, all reflect.Value, withKeys bool, visit func(s *state, key, element reflect.Value) bool) (found bool) {
	for key, element := range pairs(all, withKeys) {
		found = true
		if !visit(s, key, element) {
			break
		}
	}
	return found
}

func pairs(all reflect.Value, withKeys bool) iter.Seq2[reflect.Value, reflect.Value] {
	return func(yield func(key, element reflect.Value) bool) {
		switch {
		case !all.IsValid():
		case all.Kind() == reflect.Map:
			for _, key := range slices.SortedFunc(all.Seq(), compareKeys) {
				if !yield(key, all.MapIndex(key)) {
					return
				}
			}
		case withKeys:
			all.Seq2()(yield)
		case all.Kind() == reflect.String:
			panic("range can't iterate over a string")
		default:
			all.Seq()(func(element reflect.Value) bool { return yield(element, element) })
		}
	}
}

func compareKeys(a, b reflect.Value) int {
	order, ordered := compare(a, b)
	if !ordered {
		panic("range can't sort keys of type " + a.Type().String())
	}
	return order
}

// compare orders two strings, or two integers.
func compare(a, b reflect.Value) (order int, ordered bool) {
	switch {
	case a.Kind() == reflect.String && b.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String()), true
	case a.CanInt() && b.CanInt():
		return cmp.Compare(a.Int(), b.Int()), true
	case a.CanUint() && b.CanUint():
		return cmp.Compare(a.Uint(), b.Uint()), true
	}
	return 0, false
}

func truth(v reflect.Value) bool {
	switch v = concrete(v); v.Kind() {
	case reflect.Invalid:
		return false
	case reflect.Array, reflect.Map, reflect.Slice, reflect.String:
		return v.Len() > 0
	case reflect.Struct:
		return true
	}
	return !v.IsZero()
}

// concrete takes a value out of its interface. A nil one has none.
func concrete(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Interface {
		return v.Elem()
	}
	return v
}

// indirect follows pointers and interfaces as far as they are not nil.
func indirect(v reflect.Value) reflect.Value {
	for (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && !v.IsNil() {
		v = v.Elem()
	}
	return v
}
