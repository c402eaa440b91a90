package sil

import (
	"slices"
	"strings"
)

// A TypeKind is the form of a Type.
type TypeKind uint8

// The forms of a type. Sugar is spelled out, so that [Int] is Array<Int>.
const (
	Named       TypeKind = iota // Base.Name<Arguments>, where Base may be nil
	Tuple                       // (Labels: Arguments)
	Func                        // <Generics> (Arguments) -> Results
	Metatype                    // Base.Type
	Existential                 // any Arguments[0] & Arguments[1]
	Box                         // { var Arguments[0] }
	Opened                      // the type inside an existential; Name identifies it
	Opaque                      // "some P"; Name identifies it, and Arguments are its function's
)

// A Type is a type as the text spells it. Its names are not resolved.
type Type struct {
	Kind       TypeKind
	Address    bool     // it is written $*T
	Attributes []string // without their @, such as "owned" and "sil_weak"
	Name       string
	Base       *Type
	Arguments  []*Type
	Labels     []string
	Generics   []string
	Results    []*Type // with the yields and the error, which have attributes

	// In a function or a box, each name in Pattern stands for the type at the same
	// index of Substitutions.
	Pattern       []string
	Substitutions []*Type
}

// Has reports whether the type has an attribute.
func (t *Type) Has(attribute string) bool { return slices.Contains(t.Attributes, attribute) }

// Walk calls f for t, which may be nil, and for each type inside it.
func (t *Type) Walk(f func(*Type)) {
	if t == nil {
		return
	}
	f(t)
	t.Base.Walk(f)
	for _, list := range [...][]*Type{t.Arguments, t.Results, t.Substitutions} {
		for _, inner := range list {
			inner.Walk(f)
		}
	}
}

// Path returns the qualified name of a named type, without generic arguments.
func (t *Type) Path() string {
	if t.Base == nil {
		return t.Name
	}
	return t.Base.Path() + "." + t.Name
}

func named(name string, arguments ...*Type) *Type { return &Type{Name: name, Arguments: arguments} }

// silType reads a type that starts with a dollar sign.
func (s *scanner) silType() *Type {
	s.expect("$")
	address := s.accept("*")
	t := s.typ()
	t.Address = address
	return t
}

func (s *scanner) deeper() {
	s.depth++
	if s.depth > MaxNesting {
		s.fail("a type is nested more than %d deep", MaxNesting)
	}
}

// specifiers are the words that may stand before a type, as attributes do.
var specifiers = []string{"inout", "__owned", "__shared", "borrowing", "consuming", "sending", "isolated", "repeat", "each"}

func (s *scanner) typ() *Type {
	defer func(depth int) { s.depth = depth }(s.depth)
	s.deeper()
	var attributes, generics, pattern []string
	for {
		switch c := s.peek(); {
		case c == '<':
			generics = append(generics, s.generics()...)
			continue
		case c == '@' && !strings.HasPrefix(s.text, "@opened(") && !strings.HasPrefix(s.text, "@_opaqueReturnTypeOf("):
			attributes = append(attributes, s.attribute())
			if attributes[len(attributes)-1] == "substituted" {
				pattern = s.generics()
			}
			continue
		}
		i := slices.IndexFunc(specifiers, s.keyword)
		if i < 0 {
			break
		}
		attributes = append(attributes, specifiers[i])
	}

	var t *Type
	switch {
	case s.accept("{"):
		t = &Type{Kind: Box, Pattern: generics}
		s.list("}", func() { s.name(); t.Arguments = append(t.Arguments, s.typ()) })
		if generics != nil {
			s.expect("<")
			t.Substitutions = s.types()
		}
	case s.keyword("any") || s.keyword("some"):
		t = s.composition(s.postfix(), true)
	default:
		t = s.composition(s.postfix(), false)
	}
	if t.Kind == Func && (generics != nil || pattern != nil) {
		t.Generics, t.Pattern = generics, pattern
		if pattern != nil && s.keyword("for") {
			s.expect("<")
			t.Substitutions = s.types()
		}
	}
	t.Attributes = append(attributes, t.Attributes...)
	return t
}

// attribute reads an attribute, and skips its arguments.
func (s *scanner) attribute() string {
	s.expect("@")
	name := s.name()
	if s.touches("(") {
		s.until(")")
		s.expect(")")
	}
	return name
}

// composition reads the rest of "P & Q" or "any P.Type".
func (s *scanner) composition(first *Type, existential bool) *Type {
	if existential && first.Kind == Metatype {
		first.Base = s.composition(first.Base, true)
		return first
	}
	parts := []*Type{first}
	for s.accept("&") {
		parts = append(parts, s.postfix())
	}
	if len(parts) == 1 && (!existential || first.Kind == Existential) {
		return first
	}
	return &Type{Kind: Existential, Arguments: parts}
}

// generics reads "<T, U where ...>", and returns the names.
func (s *scanner) generics() (names []string) {
	s.expect("<")
	s.list(">", func() {
		s.keyword("each")
		names = append(names, s.name())
		if s.accept(":") {
			s.typ()
		}
		if s.keyword("where") {
			s.until(">")
		}
	})
	return names
}

// types reads generic arguments, after their opening bracket.
func (s *scanner) types() (types []*Type) {
	s.list(">", func() { types = append(types, s.typ()) })
	return types
}

func (s *scanner) postfix() *Type {
	defer func(depth int) { s.depth = depth }(s.depth)
	t := s.primary()
	for {
		switch {
		case s.touches("?") || s.touches("!"):
			t = named("Optional", t)
		case s.touches("..."):
			t = named("Array", t)
		case s.touches("."):
			t = &Type{Name: s.name(), Base: t}
			if t.Name == "Type" || t.Name == "Protocol" {
				t.Kind = Metatype
			}
		case (t.Kind == Named || t.Kind == Opaque) && s.touches("<"):
			t.Arguments = s.types()
		default:
			return t
		}
		s.deeper()
	}
}

func (s *scanner) primary() *Type {
	switch {
	case s.accept("("):
		return s.tupleOrFunction()
	case s.accept("["):
		t := named("Array", s.typ())
		if s.accept(":") {
			t = named("Dictionary", t.Arguments[0], s.typ())
		}
		s.expect("]")
		return t
	case s.accept("@opened("):
		return s.archetype(Opened)
	case s.accept("@_opaqueReturnTypeOf("):
		return s.archetype(Opaque)
	case s.accept("~"):
		s.name()
		return &Type{Kind: Existential}
	}
	return named(s.name())
}

// archetype reads the rest of `@opened("id", any P) Self`, or of an opaque type.
func (s *scanner) archetype(kind TypeKind) *Type {
	t := &Type{Kind: kind, Name: s.quoted()}
	if rest := s.until(")"); kind == Opaque {
		t.Name += rest
	}
	s.expect(")")
	s.name()
	return t
}

func (s *scanner) tupleOrFunction() *Type {
	t := &Type{Kind: Tuple}
	s.list(")", func() {
		ahead := *s
		label := ahead.word()
		if label == "_" {
			ahead.word()
		}
		if label != "" && ahead.touches(":") {
			*s = ahead
		} else {
			label = ""
		}
		t.Labels, t.Arguments = append(t.Labels, label), append(t.Arguments, s.typ())
		if s.accept("= ") {
			s.until(",)")
		}
	})
	s.keyword("async")
	if s.keyword("throws") || s.keyword("rethrows") {
		t.Attributes = []string{"throws"}
		if s.touches("(") {
			s.until(")")
			s.expect(")")
		}
	}
	if s.accept("->") {
		t.Kind, t.Results = Func, []*Type{s.typ()}
		if result := t.Results[0]; result.Kind == Tuple && result.Attributes == nil {
			t.Results = result.Arguments
		}
	}
	if t.Kind == Tuple && len(t.Arguments) == 1 && t.Labels[0] == "" {
		return t.Arguments[0]
	}
	return t
}
