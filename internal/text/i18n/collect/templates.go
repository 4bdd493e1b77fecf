package main

import (
	"text/template/parse"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

func (c *collection) readTemplate(file, source string) error {
	tree, defined := parse.New(file), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(source, "", "", defined); err != nil {
		return err
	}
	for _, part := range defined {
		c.readNode(file, part.Root)
	}
	return nil
}

func (c *collection) readNode(file string, node parse.Node) {
	var children []parse.Node
	switch node := node.(type) {
	case *parse.ListNode:
		if node != nil {
			children = node.Nodes
		}
	case *parse.IfNode:
		children = []parse.Node{node.Pipe, node.List, node.ElseList}
	case *parse.RangeNode:
		children = []parse.Node{node.Pipe, node.List, node.ElseList}
	case *parse.WithNode:
		children = []parse.Node{node.Pipe, node.List, node.ElseList}
	case *parse.ActionNode:
		children = []parse.Node{node.Pipe}
	case *parse.TemplateNode:
		children = []parse.Node{node.Pipe}
	case *parse.PipeNode:
		for i := 0; node != nil && i < len(node.Cmds); i++ {
			c.readCommand(file, node.Cmds[i].Args)
			children = append(children, node.Cmds[i].Args...)
		}
	}
	for _, child := range children {
		c.readNode(file, child)
	}
}

func (c *collection) readCommand(file string, args []parse.Node) {
	literal := func(i int) string {
		if text, ok := args[min(i, len(args)-1)].(*parse.StringNode); ok {
			return text.Text
		}
		return ""
	}
	switch name := args[0].String(); {
	case (name == "t" || name == "markup") && literal(1) != "":
		c.addCall(file, "", literal(1), len(args)-2)
	case name == "plural" && literal(3) != "":
		c.addCall(file, literal(2), literal(3), len(args)-4)
	case name == "time" && literal(2) != "":
		c.add(file, "", literal(2)+i18n.LayoutHint)
	}
}
