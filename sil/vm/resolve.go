package vm

import (
	"maps"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/sil"
)

// A typeTable holds what a machine knows about types.
type typeTable struct {
	libraryTypes map[string]*nominal
	programTypes map[string]*nominal
	locals       map[string][]*nominal
	protocols    map[string][]string // the full names of the program's, by their last part
	types        map[string]*Type
	classes      map[string]*class
	errors       *class // of the boxes of "any Error"
	made         map[string]*int
	resolving    int // the depth of resolve
}

func (m *Machine) loadTypes() {
	m.typeTable = typeTable{
		libraryTypes: map[string]*nominal{}, programTypes: map[string]*nominal{}, locals: map[string][]*nominal{},
		types: map[string]*Type{}, classes: map[string]*class{}, made: map[string]*int{}, protocols: map[string][]string{},
	}
	library, err := sil.ParseDeclarations(m.Library.Declarations)
	if err != nil {
		panic(err)
	}
	m.declare(library, true)
	m.declare(m.Module.Declarations, false)
	m.inferLocalTypes()
	for _, t := range m.Module.VTables {
		m.tableScope(t, nil).nominal(t.Type.Path()).vtable = t
	}
	for _, t := range m.Module.WitnessTables {
		n := m.tableScope(t, nil).declaration(t.Type)
		n.conformances[m.fullProtocol(t.Protocol, func(name string) bool {
			if len(t.Entries) > 0 {
				return t.Entries[0].Owner == name
			}
			return n.conformances[name] == nil && m.refines(n, name, 0)
		})] = t
	}
	for _, t := range m.Module.Deinits {
		deinit := m.Module.Function(t.Entries[0].Function)
		m.tableScope(t, nil).declaration(deinit.Type.Arguments[0]).deinit = deinit
	}
}

// fullProtocol returns the full name of a protocol, for a witness table leaves out the
// type that it is nested in. Of several with that name, it takes the first that fits.
func (m *Machine) fullProtocol(name string, fits func(string) bool) string {
	candidates := m.protocols[name]
	if len(candidates) == 0 {
		return name
	}
	if m.libraryTypes[name] != nil && m.programTypes[name] == nil {
		candidates = append(slices.Clip(candidates), name)
	}
	i := slices.IndexFunc(candidates, fits)
	if i < 0 && len(candidates) > 1 {
		m.Refuse("cannot tell apart the protocols %v in a witness table", candidates)
	}
	return candidates[max(i, 0)]
}

func newNominal(d sil.Declaration) *nominal {
	return &nominal{Declaration: d, parameters: d.Generics, conformances: map[string]*sil.Table{}}
}

func (m *Machine) declare(declarations map[string]*sil.Declaration, library bool) {
	for _, name := range slices.Sorted(maps.Keys(declarations)) { // outer types come first
		if declarations[name].Keyword == "extension" {
			continue
		}
		n := newNominal(*declarations[name])
		n.library = library
		if i := strings.LastIndex(name, "."); i >= 0 {
			n.outer = (&scope{machine: m}).nominal(name[:i])
			n.parameters = slices.Concat(n.outer.parameters, n.Generics)
		}
		if library {
			m.libraryTypes[name] = n
		} else {
			m.programTypes[name] = n
		}
		if last := name[strings.LastIndex(name, ".")+1:]; n.Keyword == "protocol" && !library {
			m.protocols[last] = append(m.protocols[last], name)
		}
	}
}

// tableScope returns the scope that a table's types are spelled in.
func (m *Machine) tableScope(t *sil.Table, arguments []*Type) *scope {
	s := &scope{machine: m, names: t.Generics, types: arguments}
	for _, e := range t.Entries {
		if e.Function != "" && !e.Inherited {
			s.function = m.Module.Function(e.Function)
		}
	}
	return s
}

// A scope gives the meaning of the names in a type.
type scope struct {
	machine  *Machine
	names    []string // generic parameters
	types    []*Type  // and their arguments
	inside   *nominal
	function *sil.Function    // picks among local types of one name,
	line     int              // as does the line of Swift
	opened   map[string]*Type // by id
}

// dynamicSelf is the id under which a scope holds the class of self.
const dynamicSelf = "dynamic_self"

func (s *scope) with(names []string, types []*Type) *scope {
	inner := *s
	n := min(len(names), len(types))
	inner.names, inner.types = slices.Concat(names[:n], s.names), slices.Concat(types[:n], s.types)
	return &inner
}

func (s *scope) find(path string) *nominal {
	m := s.machine
	for outer := s.inside; outer != nil; outer = outer.outer {
		if n := m.programTypes[outer.Name+"."+path]; n != nil {
			return n
		}
	}
	if name, ok := strings.CutPrefix(path, "Swift."); ok {
		return m.libraryTypes[name]
	}
	path = strings.TrimPrefix(path, m.Module.Name+".")
	if n := s.findLocal(path); n != nil {
		return n
	}
	inLibrary := s.inside != nil && s.inside.library || s.function != nil && !m.Module.Defines(s.function)
	if inLibrary && m.libraryTypes[path] != nil {
		return m.libraryTypes[path]
	}
	if n := m.programTypes[path]; n != nil {
		return n
	}
	return m.libraryTypes[path]
}

// nominal is find, but takes a name that nothing declares for an opaque type of the library.
func (s *scope) nominal(path string) *nominal {
	n := s.find(path)
	if n == nil {
		n = newNominal(sil.Declaration{Name: strings.TrimPrefix(path, "Swift.")})
		n.library, s.machine.libraryTypes[n.Name] = true, n
	}
	return n
}

// declaration is nominal for a type as it is spelled. SIL prints the same name for a
// library type and for one of the program's that hides it, but their arguments may differ.
func (s *scope) declaration(t *sil.Type) *nominal {
	n, hidden := s.nominal(t.Path()), s.machine.libraryTypes[t.Path()]
	if hidden != nil && len(n.Generics) != len(t.Arguments) && len(hidden.Generics) == len(t.Arguments) {
		return hidden
	}
	return n
}

func (s *scope) resolveAll(types []*sil.Type) []*Type {
	resolved := make([]*Type, len(types))
	for i, t := range types {
		resolved[i] = s.resolve(t)
	}
	return resolved
}

func (s *scope) resolve(t *sil.Type) *Type {
	m := s.machine
	m.resolving++
	defer func() { m.resolving-- }()
	if m.resolving > 2*sil.MaxNesting {
		m.Refuse("the type %s is defined by itself", t.Name)
	}
	if self := s.opened[dynamicSelf]; self != nil && t.Has(dynamicSelf) && t.Kind == sil.Named {
		return self
	}
	if t.Pattern != nil {
		s = s.with(t.Pattern, s.resolveAll(t.Substitutions))
	}
	switch t.Kind {
	case sil.Tuple:
		return m.TupleType(t.Labels, s.resolveAll(t.Arguments)...)
	case sil.Func:
		return s.functionType(t)
	case sil.Metatype:
		if self := s.opened[dynamicSelf]; self != nil && t.Has(dynamicSelf) {
			return m.metatype(self)
		}
		return m.metatype(s.resolve(t.Base))
	case sil.Existential:
		return s.existential(t)
	case sil.Box:
		return s.resolve(t.Arguments[0])
	case sil.Opened:
		if s.opened[t.Name] == nil {
			m.Refuse("the existential %s has not been opened", t.Name)
		}
		return s.opened[t.Name]
	case sil.Opaque:
		return s.underlying(t)
	}
	return s.named(t)
}

func (s *scope) functionType(t *sil.Type) *Type {
	f := Type{Kind: FunctionKind, Arguments: s.resolveAll(t.Arguments)}
	results := slices.DeleteFunc(slices.Clone(t.Results), isError)
	if t.Has("throws") || len(results) < len(t.Results) {
		f.Labels = []string{"throws "}
	}
	f.Arguments = append(f.Arguments, s.results(results))
	return s.machine.intern(f)
}

// results returns the one type that a list of results comes to.
func (s *scope) results(results []*sil.Type) *Type {
	if len(results) == 1 {
		return s.resolve(results[0])
	}
	return s.machine.TupleType(nil, s.resolveAll(results)...)
}

func (s *scope) existential(t *sil.Type) *Type {
	e := Type{Kind: ExistentialKind}
	for _, part := range s.resolveAll(t.Arguments) {
		if part.Kind == ExistentialKind {
			e.Arguments = append(e.Arguments, part.Arguments...)
		} else {
			e.Arguments = append(e.Arguments, part)
		}
	}
	return s.machine.intern(e)
}

func (s *scope) named(t *sil.Type) *Type {
	m := s.machine
	if i := slices.Index(s.names, t.Name); t.Base == nil && i >= 0 && i < len(s.types) {
		return s.types[i]
	}
	arguments := s.resolveAll(t.Arguments)
	var n *nominal
	switch {
	case t.Base == nil && t.Name == "Any":
		return m.intern(Type{Kind: ExistentialKind})
	case t.Base == nil || t.Base.Base == nil && slices.Contains([]string{"Swift", "Builtin", m.Module.Name}, t.Base.Name):
		n = s.declaration(t)
	default:
		base := s.resolve(t.Base)
		if member := m.Associated(base, t.Name); member != nil && len(arguments) == 0 {
			return member
		}
		if base.Kind == ExistentialKind && len(base.Arguments) == 1 {
			base = base.Arguments[0]
		}
		if base.nominal == nil {
			m.Refuse("unknown type %v.%s", base, t.Name)
		}
		n, arguments = s.nominal(base.nominal.Name+"."+t.Name), slices.Concat(base.Arguments, arguments)
	}
	// A type that is named from inside a generic type has that type's arguments too.
	if missing := len(n.parameters) - len(arguments); missing > 0 && missing <= len(s.types) {
		arguments = slices.Concat(s.types[:missing], arguments)
	}
	return m.declared(n, arguments)
}

// declared returns the type that a declaration's name stands for.
func (m *Machine) declared(n *nominal, arguments []*Type) *Type {
	t := m.instance(n, arguments)
	switch {
	case n.Aliased != nil:
		return t.scope().resolve(n.Aliased)
	case t.Kind == ProtocolKind:
		return m.intern(Type{Kind: ExistentialKind, Arguments: []*Type{t}})
	}
	return t
}

// Associated returns an associated type of t, or a type alias inside it, or nil.
func (m *Machine) Associated(t *Type, name string) *Type {
	if t.nominal == nil {
		return nil
	}
	for _, t := range t.Ancestry() {
		if i := slices.Index(t.nominal.parameters, name); i >= 0 && i < len(t.Arguments) {
			return t.Arguments[i]
		}
		if n := t.scope().find(t.nominal.Name + "." + name); n != nil && n.Keyword != "" && len(n.Generics) == 0 {
			return m.declared(n, t.Arguments)
		}
		for _, table := range t.nominal.conformances {
			if associated := table.Associated[name]; associated != nil {
				return m.tableScope(table, t.Arguments).resolve(associated)
			}
		}
	}
	// The library's protocols give the types that their conforming types share.
	for _, inherited := range t.nominal.Inherits {
		if n := m.libraryTypes[inherited.Name+"."+name]; n != nil && n.Aliased != nil {
			return t.scope().with([]string{"Self"}, []*Type{t}).resolve(n.Aliased)
		}
	}
	return nil
}

// underlying returns the type behind "some P". The function that returns it spells
// it out, in the parameter that takes the result.
func (s *scope) underlying(opaque *sil.Type) *Type {
	for _, f := range s.machine.Module.Functions {
		if f.Blocks == nil {
			continue
		}
		for i, result := range f.Type.Results {
			if i >= len(f.Blocks[0].Parameters) || !result.Has("out") {
				break
			}
			if i := slices.Index(f.Type.Pattern, result.Name); i >= 0 {
				result = f.Type.Substitutions[i]
			}
			if actual := counterpart(result, f.Blocks[0].Parameters[i].Type, opaque.Name); actual != nil {
				inner := &scope{machine: s.machine, function: f, names: f.Type.Generics, types: s.resolveAll(opaque.Arguments)}
				return inner.resolve(actual)
			}
		}
	}
	s.machine.Refuse("cannot find the type behind the opaque type %s", opaque.Name)
	return nil
}

// counterpart returns the part of actual that stands where declared has an opaque type.
func counterpart(declared, actual *sil.Type, opaque string) *sil.Type {
	if declared.Kind == sil.Opaque && declared.Name == opaque && actual.Name != opaque {
		return actual
	}
	for i := range min(len(declared.Arguments), len(actual.Arguments)) {
		if found := counterpart(declared.Arguments[i], actual.Arguments[i], opaque); found != nil {
			return found
		}
	}
	return nil
}
