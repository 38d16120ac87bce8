package api

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// growing lists the constants that are documented to change.
var growing = []string{module + "kernels/op.NumCodes"}

// A describer writes one line for each thing in a package that a program can depend on. It leaves out
// what may change freely: the names of parameters, unexported fields, and where a hidden type lives.
type describer struct {
	pkg     *types.Package
	aliases map[*types.TypeName]*types.TypeName // the public name of each internal type that has one
	reached map[*types.TypeName]bool            // hidden types that have none
	lines   []string
}

func describe(pkg *types.Package, aliases map[*types.TypeName]*types.TypeName) []string {
	d := describer{pkg: pkg, aliases: aliases, reached: map[*types.TypeName]bool{}}
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			d.object(object)
		}
	}
	return d.lines
}

// publicNames picks, for each hidden type with aliases, the one in the package with the shortest path.
func publicNames(packages []*types.Package) map[*types.TypeName]*types.TypeName {
	names := map[*types.TypeName]*types.TypeName{}
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			alias, ok := pkg.Scope().Lookup(name).(*types.TypeName)
			if !ok || !alias.Exported() || !alias.IsAlias() {
				continue
			}
			if named, ok := types.Unalias(alias.Type()).(*types.Named); ok && isHidden(named.Obj()) {
				if old := names[named.Obj()]; old == nil || len(pkg.Path()) < len(old.Pkg().Path()) {
					names[named.Obj()] = alias
				}
			}
		}
	}
	return names
}

func isHidden(name *types.TypeName) bool {
	return name.Pkg() != nil && (!name.Exported() || strings.Contains(name.Pkg().Path()+"/", "/internal/"))
}

func (d *describer) add(format string, args ...any) {
	d.lines = append(d.lines, "pkg "+strings.TrimPrefix(d.pkg.Path(), module)+", "+fmt.Sprintf(format, args...))
}

func (d *describer) object(object types.Object) {
	name := object.Name()
	switch o := object.(type) {
	case *types.Const:
		if slices.Contains(growing, d.pkg.Path()+"."+name) {
			d.add("const %s %s", name, d.spell(o.Type()))
		} else {
			d.add("const %s %s = %s", name, d.spell(o.Type()), o.Val().ExactString())
		}
	case *types.Var:
		d.add("var %s %s", name, d.spell(o.Type()))
	case *types.Func:
		d.add("func %s%s", name, d.signature(o.Signature()))
	case *types.TypeName:
		if named, ok := types.Unalias(o.Type()).(*types.Named); ok && (!o.IsAlias() || d.aliases[named.Obj()] == o) {
			d.members(name, named)
		} else {
			d.add("type %s = %s", name, d.spell(o.Type()))
		}
	}
}

func (d *describer) members(name string, t *types.Named) {
	head := "type " + name + d.typeParams(t.TypeParams())
	d.add("%s %s", head, d.spell(t.Underlying()))
	if s, ok := t.Underlying().(*types.Struct); ok {
		if types.Comparable(t) {
			d.add("%s struct, comparable", head)
		}
		for i := range s.NumFields() {
			if s.Field(i).Exported() {
				d.add("%s struct, %s", head, d.field(s, i))
			}
		}
	}
	onValues := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		m, receiver := method.Obj().(*types.Func), name
		if !m.Exported() || !strings.HasPrefix(m.Pkg().Path(), module) { // What another module promotes is its own to change.
			continue
		}
		if onValues.Lookup(nil, m.Name()) == nil {
			receiver = "*" + name
		}
		d.add("method (%s) %s%s", receiver, m.Name(), d.signature(m.Signature()))
	}
}

func (d *describer) field(s *types.Struct, i int) string {
	f := s.Field(i)
	if f.Embedded() {
		return "embedded " + d.spell(f.Type())
	}
	return strings.TrimSpace(f.Name() + " " + d.spell(f.Type()) + " " + s.Tag(i))
}

func (d *describer) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].String() // byte is uint8
	case *types.Pointer:
		return "*" + d.spell(t.Elem())
	case *types.Slice:
		return "[]" + d.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), d.spell(t.Elem()))
	case *types.Map:
		return "map[" + d.spell(t.Key()) + "]" + d.spell(t.Elem())
	case *types.Chan:
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + d.spell(t.Elem())
	case *types.Signature:
		return "func" + d.signature(t)
	case *types.TypeParam:
		return fmt.Sprint("$", t.Index())
	case *types.Named:
		return d.named(t)
	case *types.Struct:
		return d.structure(t)
	case *types.Interface:
		return d.constraint(t)
	case *types.Union:
		var terms []string
		for term := range t.Terms() {
			terms = append(terms, map[bool]string{true: "~"}[term.Tilde()]+d.spell(term.Type()))
		}
		return strings.Join(terms, " | ")
	}
	panic(fmt.Sprintf("no spelling for %T", t))
}

func (d *describer) named(t *types.Named) string {
	object := t.Obj()
	if alias := d.aliases[object]; alias != nil {
		object = alias
	}
	name := object.Name()
	switch {
	case isHidden(object):
		if name = "hidden." + name; !d.reached[object] {
			d.reached[object] = true
			d.members(name, t.Origin())
		}
	case object.Pkg() != nil && object.Pkg() != d.pkg:
		name = strings.TrimPrefix(object.Pkg().Path(), module) + "." + name
	}
	var args []string
	for arg := range t.TypeArgs().Types() {
		args = append(args, d.spell(arg))
	}
	return name + bracketed(args)
}

// structure spells out a struct that a literal can fill by position, since a new field would break that.
func (d *describer) structure(s *types.Struct) string {
	var fields []string
	for i := range s.NumFields() {
		if !s.Field(i).Exported() {
			return "struct"
		}
	}
	for i := range s.NumFields() {
		fields = append(fields, d.field(s, i))
	}
	if fields == nil {
		return "struct"
	}
	return "struct { " + strings.Join(fields, "; ") + " }"
}

// constraint spells an interface on one line, since a new method would break its implementations.
func (d *describer) constraint(t *types.Interface) string {
	var parts []string
	for embedded := range t.EmbeddedTypes() {
		parts = append(parts, d.spell(embedded))
	}
	for m := range t.ExplicitMethods() {
		parts = append(parts, m.Name()+d.signature(m.Signature()))
	}
	switch {
	case parts == nil:
		return "any"
	case t.IsImplicit():
		return parts[0]
	}
	return "interface { " + strings.Join(parts, "; ") + " }"
}

func (d *describer) signature(s *types.Signature) string {
	params, results := d.tuple(s.Params()), d.tuple(s.Results())
	if last := len(params) - 1; s.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	text := d.typeParams(s.TypeParams()) + "(" + strings.Join(params, ", ") + ")"
	switch len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	}
	return text + " (" + strings.Join(results, ", ") + ")"
}

func (d *describer) tuple(t *types.Tuple) (spelled []string) {
	for v := range t.Variables() {
		spelled = append(spelled, d.spell(v.Type()))
	}
	return spelled
}

func (d *describer) typeParams(list *types.TypeParamList) string {
	var params []string
	for p := range list.TypeParams() {
		params = append(params, d.spell(p)+" "+d.spell(p.Constraint()))
	}
	return bracketed(params)
}

func bracketed(items []string) string {
	if items == nil {
		return ""
	}
	return "[" + strings.Join(items, ", ") + "]"
}
