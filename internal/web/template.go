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

// declared lets a test parse every template. Only the initialisation of packages adds to it.
var declared []*Template

func declare(parse func(*i18n.Language) *template.Template) *Template {
	declared = append(declared, &Template{parse: parse})
	return declared[len(declared)-1]
}

// ParseAll panics if any template is faulty.
func ParseAll() {
	for _, t := range declared {
		t.parse(i18n.Source)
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
			inlineMessages(part.Tree.Root, l)
		}
	}
	return parsed
}

// inlineMessages replaces each {{t "…"}} that has no arguments by its words, so that it costs a rendering nothing.
func inlineMessages(list *parse.ListNode, l *i18n.Language) {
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
			if id, plain := plainMessage(node.Pipe); plain {
				words := template.HTMLEscapeString(l.T(id))
				list.Nodes[i] = &parse.TextNode{NodeType: parse.NodeText, Pos: node.Pos, Text: []byte(words)}
			}
		}
		inlineMessages(branch.List, l)
		inlineMessages(branch.ElseList, l)
	}
}

func plainMessage(pipe *parse.PipeNode) (id string, ok bool) {
	if len(pipe.Decl) > 0 || len(pipe.Cmds) != 1 || len(pipe.Cmds[0].Args) != 2 || pipe.Cmds[0].Args[0].String() != "t" {
		return "", false
	}
	literal, ok := pipe.Cmds[0].Args[1].(*parse.StringNode)
	if !ok {
		return "", false
	}
	return literal.Text, true
}
