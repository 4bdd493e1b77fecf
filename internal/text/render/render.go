// Package render executes html/template's templates several times as fast as that package does.
//
// html/template still parses a template, and chooses the escaping of each action. The tree is then compiled to closures,
// so that no name is looked up twice. Only common cases are done here: the rest go to the standard library's own functions.
package render

import (
	"errors"
	"fmt"
	"html/template"
	"io"
	"reflect"
	"text/template/parse"
)

// Program is a compiled template. Any number of goroutines may run it.
type Program struct {
	tree      *parse.Tree
	run       statement
	variables int
}

// state is one run of a program.
type state struct {
	out       []byte
	variables []reflect.Value
	// stack has the arguments of the calls under way.
	stack []reflect.Value
	// at is the pipeline that an error is blamed on.
	at *parse.PipeNode
}

// Compile uses up a template that has not been executed, and was parsed with these functions. It must not call itself.
func Compile(t *template.Template, funcs template.FuncMap) (_ *Program, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("template %s: %v", t.Name(), cause)
		}
	}()
	c := &compiler{funcs: funcs, calls: map[*parse.ListNode]*parse.TemplateNode{}}
	c.inline(t, t.Tree.Root, 0)
	// html/template escapes a template only when it is first executed.
	tree := t.Tree
	if refusal, refused := errors.AsType[*template.Error](t.Execute(closed{}, nil)); refused {
		return nil, refusal
	}
	c.declare("$")
	run := c.list(tree.Root)
	return &Program{tree, run, c.slots}, nil
}

// closed stops an execution at its first output.
type closed struct{}

func (closed) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

const maxDepth = 50

// inline replaces each {{template}} by a copy of its body. html/template would escape a copy too, and keep it to itself.
func (c *compiler) inline(t *template.Template, root *parse.ListNode, depth int) {
	Rewrite(root, func(node parse.Node) parse.Node {
		call, isCall := node.(*parse.TemplateNode)
		if !isCall {
			return node
		}
		called := t.Lookup(call.Name)
		if called == nil || called.Tree == nil || depth == maxDepth {
			panic(fmt.Sprintf("%q is not defined, or calls itself", call.Name))
		}
		body := called.Tree.Root.CopyList()
		c.inline(t, body, depth+1)
		c.calls[body] = call
		return body
	})
}

// Rewrite replaces each node of a list, and of the branches in it.
func Rewrite(list *parse.ListNode, replace func(parse.Node) parse.Node) {
	if list == nil {
		return
	}
	for i, node := range list.Nodes {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		}
		Rewrite(branch.List, replace)
		Rewrite(branch.ElseList, replace)
		list.Nodes[i] = replace(node)
	}
}

// Append adds the template's output to out. After an error it has added nothing.
func (p *Program) Append(out []byte, data any) (whole []byte, err error) {
	const usualStack = 8
	values := make([]reflect.Value, p.variables, p.variables+usualStack)
	s := &state{out: out, variables: values, stack: values[p.variables:]}
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		failure, isError := cause.(error)
		if !isError {
			failure = fmt.Errorf("%v", cause)
		}
		place, action := p.tree.ErrorContext(s.at)
		whole, err = out, fmt.Errorf("template: %s: at <%s>: %w", place, action, failure)
	}()
	s.variables[0] = reflect.ValueOf(data)
	p.run(s, s.variables[0])
	return s.out, nil
}
