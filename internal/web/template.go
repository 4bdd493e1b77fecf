package web

import (
	"html/template"
	"sync"
	"text/template/parse"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Template is a template that can be executed in any language. It is parsed when it is first asked for in each,
// so that a page which nobody opens takes no memory.
type Template struct {
	parse func(*i18n.Language) *template.Template
	// translations has it for each *i18n.Language that has been asked for.
	translations sync.Map
}

// declared has every *Template as a key, so that a test can parse them all.
var declared sync.Map

func declare(parse func(*i18n.Language) *template.Template) *Template {
	t := &Template{parse: parse}
	declared.Store(t, nil)
	return t
}

// ParseAll panics if any template is faulty.
func ParseAll() {
	for t := range declared.Range {
		t.(*Template).parse(i18n.Source)
	}
}

// NewTemplate declares a part of a page that is drawn by itself.
func NewTemplate(source string) *Template {
	return declare(func(l *i18n.Language) *template.Template {
		return template.Must(template.New("part").Funcs(wordFuncs(l)).Parse(source))
	})
}

// In returns the template in a language.
func (t *Template) In(l *i18n.Language) *template.Template {
	translated, made := t.translations.Load(l)
	if !made {
		translated, _ = t.translations.LoadOrStore(l, translate(t.parse(l), l))
	}
	return translated.(*template.Template)
}

func translate(parsed *template.Template, l *i18n.Language) *template.Template {
	for _, part := range parsed.Templates() {
		if part.Tree != nil {
			inlineConstants(part.Tree.Root, l)
		}
	}
	return parsed
}

// inlineConstants replaces each action such as {{t "…"}} by what it writes, so that it costs a rendering nothing.
func inlineConstants(list *parse.ListNode, l *i18n.Language) {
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
		case *parse.ActionNode:
			if text, ok := constant(node.Pipe, l); ok {
				words := template.HTMLEscapeString(text)
				list.Nodes[i] = &parse.TextNode{NodeType: parse.NodeText, Pos: node.Pos, Text: []byte(words)}
			}
		}
		inlineConstants(branch.List, l)
		inlineConstants(branch.ElseList, l)
	}
}

// constant returns what an action writes, if that depends on nothing but the language.
func constant(pipe *parse.PipeNode, l *i18n.Language) (text string, ok bool) {
	if len(pipe.Decl) > 0 || len(pipe.Cmds) != 1 {
		return "", false
	}
	args := pipe.Cmds[0].Args
	literal, isLiteral := args[len(args)-1].(*parse.StringNode)
	switch name := args[0].String(); {
	case name == "language.Tag":
		return l.Tag, true
	case name == "language.Direction":
		return l.Direction(), true
	case name == "t" && isLiteral && len(args) == 2:
		return l.T(literal.Text), true
	case name == "asset" && isLiteral:
		return Asset(literal.Text), true
	}
	return "", false
}
