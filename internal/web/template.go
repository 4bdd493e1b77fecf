package web

import (
	"html/template"
	"maps"
	"sync"
	"text/template/parse"

	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/render"
	"github.com/usher-cinema/usher/internal/web/squeeze"
)

// Template is a template that can be executed in any language. It is parsed when it is first asked for in each,
// so that a page which nobody opens takes no memory.
type Template struct {
	parse func(template.FuncMap) *template.Template
	// programs has it compiled for each *i18n.Language that has been asked for.
	programs sync.Map
}

// declared has every *Template as a key, so that a test can parse them all.
var declared sync.Map

func declare(parse func(template.FuncMap) *template.Template) *Template {
	t := &Template{parse: parse}
	declared.Store(t, nil)
	return t
}

// ParseAll panics if any template is faulty.
func ParseAll() {
	for t := range declared.Range {
		if _, err := t.(*Template).compile(i18n.Source); err != nil {
			panic(err)
		}
	}
}

// NewTemplate declares a part of a page that is drawn by itself.
func NewTemplate(source string) *Template {
	return declare(func(funcs template.FuncMap) *template.Template {
		return template.Must(template.New("part").Funcs(funcs).Parse(source))
	})
}

// HTML executes the template in a language.
func (t *Template) HTML(l *i18n.Language, data any) (template.HTML, error) {
	scratch := borrow()
	defer scratch.giveBack()
	err := t.execute(scratch, l, data)
	return template.HTML(scratch.bytes), err
}

func (t *Template) execute(into *buffer, l *i18n.Language, data any) (err error) {
	program, made := t.programs.Load(l)
	if !made {
		compiled, err := t.compile(l)
		if err != nil {
			return err
		}
		program, _ = t.programs.LoadOrStore(l, compiled)
	}
	into.bytes, err = program.(*render.Program).Append(into.bytes, data)
	return err
}

func (t *Template) compile(l *i18n.Language) (*render.Program, error) {
	funcs := wordFuncs(l)
	maps.Copy(funcs, pageFuncs)
	parsed := t.parse(funcs)
	for _, part := range parsed.Templates() {
		if part.Tree != nil {
			render.Rewrite(part.Tree.Root, func(node parse.Node) parse.Node { return inlineConstant(node, l) })
		}
	}
	return render.Compile(parsed, funcs)
}

// inlineConstant replaces an action such as {{t "…"}} by what it writes, so that it costs a rendering nothing.
func inlineConstant(node parse.Node, l *i18n.Language) parse.Node {
	if action, isAction := node.(*parse.ActionNode); isAction {
		if text, ok := constant(action.Pipe, l); ok {
			return &parse.TextNode{NodeType: parse.NodeText, Pos: action.Pos, Text: []byte(template.HTMLEscapeString(text))}
		}
	}
	return node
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
	case name == "cut":
		return squeeze.Cut, true
	case name == "t" && isLiteral && len(args) == 2:
		return l.T(literal.Text), true
	case name == "asset" && isLiteral:
		return Asset(literal.Text), true
	}
	return "", false
}
