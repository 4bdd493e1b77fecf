package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// goCode finds messages without type checking, which would take many seconds. A function takes one if its parameters
// are named `message`, `one, other, args` or `layout`, and it is known at a call by its name.
type goCode struct {
	files     map[string]*ast.File
	takers    map[string][]taker
	constants map[string]ast.Expr // by folder and name
}

// taker is a function that takes a message as its parameter number at.
type taker struct {
	folder string
	method bool
	at     int
	kind   string
}

// fields are those of tables whose plain strings are messages, by the folder of the tables.
var fields = map[string][]string{
	"internal/web/office/": {"Menu", "Action"},
	"":                     {"Message"}, // of a fault.Error
}

func newGoCode() *goCode {
	takers := map[string][]taker{"New": {{folder: "fault", at: 1, kind: "format args"}}}
	return &goCode{files: map[string]*ast.File{}, takers: takers, constants: map[string]ast.Expr{}}
}

func (g *goCode) parse(name string, source []byte) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	g.files[name] = file
	folder := path.Dir(name)
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			g.noteTaker(node.Name.Name, node.Type, taker{folder: folder, method: node.Recv != nil})
		case *ast.AssignStmt:
			if function, ok := node.Rhs[0].(*ast.FuncLit); ok {
				g.noteTaker(lastName(node.Lhs[0]), function.Type, taker{folder: folder})
			}
		case *ast.GenDecl:
			g.noteConstants(folder, node)
		}
	}
	return nil
}

func (g *goCode) noteConstants(folder string, declaration *ast.GenDecl) {
	if declaration.Tok != token.CONST {
		return
	}
	for _, spec := range declaration.Specs {
		values := spec.(*ast.ValueSpec)
		for i, value := range values.Values {
			g.constants[folder+"."+values.Names[i].Name] = value
		}
	}
}

func (g *goCode) noteTaker(name string, function *ast.FuncType, t taker) {
	var parameters []string
	for _, field := range function.Params.List {
		for _, name := range field.Names {
			parameters = append(parameters, name.Name)
		}
	}
	for _, kind := range []string{"message args", "one other args", "layout"} {
		ending := strings.Fields(kind)
		t.at, t.kind = len(parameters)-len(ending), kind
		if t.at >= 0 && slices.Equal(parameters[t.at:], ending) {
			g.takers[name] = append(g.takers[name], t)
			return
		}
	}
	t.at, t.kind = slices.Index(parameters, "message"), "message"
	if t.at >= 0 {
		g.takers[name] = append(g.takers[name], t)
	}
}

func (g *goCode) addTo(c *collection) {
	for name, file := range g.files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.CallExpr:
				g.readCall(c, name, node)
			case *ast.KeyValueExpr:
				g.readField(c, name, node.Key, node.Value)
			case *ast.AssignStmt:
				g.readField(c, name, node.Lhs[0], node.Rhs[0])
			}
		}
	}
}

func (g *goCode) readField(c *collection, file string, field, value ast.Expr) {
	for folder, names := range fields {
		if strings.HasPrefix(file, folder) && slices.Contains(names, lastName(field)) {
			c.add(file, "", g.literal(file, value))
		}
	}
}

func (g *goCode) readCall(c *collection, file string, call *ast.CallExpr) {
	for _, t := range g.takers[lastName(call.Fun)] {
		last := t.at + strings.Count(t.kind, "other")
		if last >= len(call.Args) || !t.isCalled(file, call.Fun) || g.literal(file, call.Args[last]) == "" {
			continue
		}
		one, id := "", g.literal(file, call.Args[last])
		if last > t.at {
			one = g.literal(file, call.Args[t.at])
		}
		switch {
		case t.kind == "layout":
			c.add(file, "", id+i18n.LayoutHint)
		case call.Ellipsis.IsValid() || t.kind == "message":
			c.add(file, one, id)
		default:
			c.addCall(file, one, id, len(call.Args)-last-1)
		}
		return
	}
}

// isCalled reports whether a function of t's name can be t.
func (t taker) isCalled(file string, function ast.Expr) bool {
	selector, qualified := function.(*ast.SelectorExpr)
	switch {
	case !qualified:
		return !t.method && path.Dir(file) == t.folder
	case !t.method:
		return lastName(selector.X) == path.Base(t.folder)
	case selector.Sel.Name == "Add": // which headers and forms have too
		return strings.Contains(strings.ToLower(lastName(selector.X)), "problems") || lastName(selector.X) == "conflicts"
	}
	return selector.Sel.IsExported() || path.Dir(file) == t.folder
}

func lastName(expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.Ident:
		return expression.Name
	case *ast.SelectorExpr:
		return expression.Sel.Name
	}
	return ""
}

// literal is the value of a string that is written out, perhaps in parts or as a constant, and otherwise "".
func (g *goCode) literal(file string, expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(expression.Value)
		return text
	case *ast.Ident:
		return g.literal(file, g.constants[path.Dir(file)+"."+expression.Name])
	case *ast.BinaryExpr:
		if left, right := g.literal(file, expression.X), g.literal(file, expression.Y); left != "" && right != "" {
			return left + right
		}
	}
	return ""
}
