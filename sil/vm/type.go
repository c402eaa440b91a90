package vm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/sil"
)

// A Kind is the form of a Type.
type Kind uint8

// The forms of a type.
const (
	UnknownKind Kind = iota // a name that nothing declares
	StructKind
	EnumKind
	ClassKind
	ProtocolKind // only as an argument of an existential
	TupleKind
	FunctionKind    // Arguments are the parameters, then the result
	MetatypeKind    // Arguments[0].Type
	ExistentialKind // Arguments are the protocols and the class
)

// A Type is a Swift type with no generic parameter left in it. Equal types are one pointer.
type Type struct {
	Kind      Kind
	Library   string  // the name of a library type, such as "Array"; otherwise empty
	Arguments []*Type // the generic arguments, outermost first, or a tuple's elements
	Labels    []string
	// Data is for the library to keep what it has learnt about the type.
	Data any

	machine *Machine
	nominal *nominal
	size    int // how many types it is spelled with
	super   *Type
	class   *class
}

// A nominal is a declared type, before it has generic arguments.
type nominal struct {
	sil.Declaration
	outer      *nominal
	parameters []string // the generic ones, with those of the declarations around it
	library    bool
	local      *local // nil unless it is declared in a function

	vtable       *sil.Table
	deinit       *sil.Function // of a noncopyable struct
	conformances map[string]*sil.Table
}

var kinds = map[string]Kind{"struct": StructKind, "enum": EnumKind, "class": ClassKind, "protocol": ProtocolKind}

// isTransparent reports whether the type is represented as its only field, as Int is.
func (n *nominal) isTransparent() bool {
	return n != nil && n.library && n.Keyword == "struct" && len(n.Fields) == 1 && strings.HasPrefix(n.Fields[0].Name, "_")
}

// isOpaque reports whether only the library's natives know the type's layout.
func (n *nominal) isOpaque() bool { return n.library && n.Fields == nil }

func (n *nominal) fieldIndex(name string) int {
	if n == nil {
		return -1
	}
	return slices.IndexFunc(n.Fields, func(f sil.Field) bool { return f.Name == name })
}

// maxTypeSize stops generic recursion that builds ever larger types.
const maxTypeSize = 300

func (m *Machine) intern(t Type) *Type {
	key := fmt.Sprintf("%d %p %q %s", t.Kind, t.nominal, t.Labels, typesKey(t.Arguments))
	if known := m.types[key]; known != nil {
		return known
	}
	t.machine, t.size = m, 1
	for _, argument := range t.Arguments {
		t.size += argument.size
	}
	if t.size > maxTypeSize {
		m.Refuse("a generic type has grown past the limit of %d parts", maxTypeSize)
	}
	m.types[key] = &t
	return &t
}

func typesKey(types []*Type) string {
	var key []byte
	for _, t := range types {
		key = fmt.Appendf(key, "%p,", t)
	}
	return string(key)
}

func (m *Machine) instance(n *nominal, arguments []*Type) *Type {
	t := Type{Kind: kinds[n.Keyword], nominal: n, Arguments: arguments}
	if n.library {
		t.Library = n.Name
	}
	return m.intern(t)
}

// LibraryType returns a type that the library declares.
func (m *Machine) LibraryType(name string, arguments ...*Type) *Type {
	return m.instance(m.libraryTypes[name], arguments)
}

// TupleType returns a tuple type. labels may be nil.
func (m *Machine) TupleType(labels []string, elements ...*Type) *Type {
	if labels == nil {
		labels = make([]string, len(elements))
	}
	return m.intern(Type{Kind: TupleKind, Labels: labels, Arguments: elements})
}

func (m *Machine) metatype(t *Type) *Type {
	return m.intern(Type{Kind: MetatypeKind, Arguments: []*Type{t}})
}

// IsOptional reports whether the type is Optional.
func (t *Type) IsOptional() bool { return t.Library == "Optional" }

// scope returns the scope of the type's declaration.
func (t *Type) scope() *scope {
	s := &scope{machine: t.machine, names: t.nominal.parameters, types: t.Arguments, inside: t.nominal}
	if t.nominal.local != nil {
		s.function = t.nominal.local.function
	}
	return s
}

// Members returns the stored properties of a struct, or the cases of an enum.
func (t *Type) Members() []sil.Field { return t.nominal.Fields }

// MemberType returns the type of one of the Members, or nil for a case with no payload.
func (t *Type) MemberType(i int) *Type {
	field := t.nominal.Fields[i]
	if field.Type == nil {
		return nil
	}
	return t.scope().resolve(field.Type)
}

// Superclass returns the class that t inherits from, or nil.
func (t *Type) Superclass() *Type {
	if t.super == nil && t.Kind == ClassKind && len(t.nominal.Inherits) > 0 {
		t.super = t.scope().resolve(t.nominal.Inherits[0])
	}
	if t.super == nil || t.super.Kind != ClassKind {
		return nil
	}
	return t.super
}

// Ancestry returns t and its superclasses, the root last.
func (t *Type) Ancestry() (types []*Type) {
	for ; t != nil; t = t.Superclass() {
		types = append(types, t)
		if len(types) > sil.MaxNesting {
			t.machine.Refuse("%v has more than %d superclasses", t, sil.MaxNesting)
		}
	}
	return types
}

// Path returns the name of a declared type, with the types around it and no generic arguments.
func (t *Type) Path() string { return t.nominal.Name }

// String returns the name that Swift prints for the type.
func (t *Type) String() string { return t.Name(false) }

// Name returns the type's name, with its module and the types around it if qualified is set.
func (t *Type) Name(qualified bool) string {
	list := func(types []*Type, separator string) string {
		names := make([]string, len(types))
		for i, element := range types {
			names[i] = element.Name(qualified)
			if t.Kind == TupleKind && t.Labels[i] != "" {
				names[i] = t.Labels[i] + ": " + names[i]
			}
		}
		return strings.Join(names, separator)
	}
	switch last := len(t.Arguments) - 1; t.Kind {
	case TupleKind:
		return "(" + list(t.Arguments, ", ") + ")"
	case FunctionKind:
		return "(" + list(t.Arguments[:last], ", ") + ") " + strings.Join(t.Labels, "") + "-> " + t.Arguments[last].Name(qualified)
	case MetatypeKind:
		return t.Arguments[0].Name(qualified) + ".Type"
	case ExistentialKind:
		if last < 0 {
			return "Any"
		}
		return list(t.Arguments, " & ")
	}
	n := t.nominal
	name := n.Name[strings.LastIndex(n.Name, ".")+1:]
	inherited := max(0, len(t.Arguments)-len(n.Generics))
	if own := t.Arguments[inherited:]; len(own) > 0 {
		name += "<" + list(own, ", ") + ">"
	}
	switch {
	case !qualified:
		return name
	case n.outer != nil && n.outer.library && !n.library:
		return fmt.Sprintf("(extension in %s):%s.%s", t.machine.Module.Name, t.machine.instance(n.outer, t.Arguments[:inherited]).Name(true), name)
	case n.outer != nil:
		return t.machine.instance(n.outer, t.Arguments[:inherited]).Name(true) + "." + name
	case n.library:
		return "Swift." + name
	case n.local != nil:
		return t.machine.Module.Name + ".(unknown context)." + name
	}
	return t.machine.Module.Name + "." + name
}

// runtimeClass returns the class of the instances of t, whose fields follow its superclass's.
func (m *Machine) runtimeClass(t *Type) *class {
	if t.class != nil {
		return t.class
	}
	if t.nominal == nil || t.nominal.vtable == nil {
		m.Refuse("unknown class %v", t)
	}
	var super *class
	var fields []string
	if ancestry := t.Ancestry(); len(ancestry) > 1 {
		super = m.runtimeClass(ancestry[1])
		fields = slices.Clone(super.fields)
	}
	for _, field := range t.nominal.Fields {
		fields = append(fields, strings.TrimPrefix(field.Name, "$__lazy_storage_$_"))
	}
	c := m.defineClass(t.String(), fields, super)
	if c.deinit = m.special(t, "deallocator"); c.deinit == nil {
		m.Refuse("the vtable of %v has no deinit", t)
	}
	t.class = c
	return c
}
