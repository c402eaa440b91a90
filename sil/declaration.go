package sil

import (
	"slices"
	"strings"
)

// A declarationReader reads the Swift declarations that come before the SIL. They
// are printed one to a line, and it skips all but the types and their storage.
type declarationReader struct {
	declarations map[string]*Declaration
	open         []openBrace
}

type openBrace struct {
	declaration *Declaration // nil for a brace that starts no type
	indirect    bool
}

// ParseDeclarations parses Swift declarations in the form that a SIL file starts with.
func ParseDeclarations(text string) (declarations map[string]*Declaration, err error) {
	defer recoverError("declarations", &err)
	r := declarationReader{declarations: map[string]*Declaration{}}
	for i, line := range strings.Split(text, "\n") {
		r.line(&scanner{text: line, line: i + 1})
	}
	return r.declarations, nil
}

func (r *declarationReader) line(s *scanner) {
	text := strings.TrimSpace(s.text)
	if strings.HasPrefix(text, "}") && len(r.open) > 0 {
		r.open = r.open[:len(r.open)-1]
	}
	var opened openBrace
	switch {
	case len(r.open) == 0:
		opened = r.declaration(s, openBrace{})
	case r.open[len(r.open)-1].declaration != nil:
		opened = r.declaration(s, r.open[len(r.open)-1])
	}
	if strings.HasSuffix(text, "{") {
		r.open = append(r.open, opened)
	}
	if len(r.open) > MaxNesting {
		s.fail("declarations are nested more than %d deep", MaxNesting)
	}
}

func (r *declarationReader) declaration(s *scanner, outer openBrace) openBrace {
	var modifiers []string
	has := func(word string) bool { return slices.Contains(modifiers, word) }
	for {
		if s.peek() == '@' {
			s.expect("@")
			modifiers = append(modifiers, s.name())
			s.until(" \t@abcdefghijklmnopqrstuvwxyz") // the attribute's arguments
			continue
		}
		switch word := s.word(); word {
		case "", "func", "init", "subscript", "import", "associatedtype", "operator":
			return openBrace{}
		case "var", "let":
			if outer.declaration != nil && has("_hasStorage") && !has("static") {
				name := s.name()
				s.expect(":")
				outer.declaration.Fields = append(outer.declaration.Fields, Field{Name: name, Type: s.typ()})
			}
			return openBrace{}
		case "case":
			for more := outer.declaration != nil; more; more = s.accept(",") {
				outer.declaration.Fields = append(outer.declaration.Fields, s.enumCase(outer.indirect || has("indirect")))
			}
			return openBrace{}
		case "class", "struct", "enum", "protocol", "actor", "extension", "typealias":
			if word != "class" || strings.HasSuffix(strings.TrimSpace(s.text), "{") && !strings.Contains(s.text, "var ") {
				return openBrace{r.typeDeclaration(s, word, outer.declaration), has("indirect")}
			}
		default:
			modifiers = append(modifiers, word)
			if s.touches("(") { // as in private(set)
				s.until(")")
				s.accept(")")
			}
		}
	}
}

func (s *scanner) enumCase(indirect bool) Field {
	field := Field{Name: s.name()}
	if s.touches("(") {
		field.Type, field.Indirect = s.tupleOrFunction(), indirect
	}
	s.until(",")
	return field
}

func (r *declarationReader) typeDeclaration(s *scanner, keyword string, outer *Declaration) *Declaration {
	var name string
	switch {
	case keyword == "extension":
		name = s.typ().Path()
	case outer != nil:
		name = outer.Name + "." + s.name()
	default:
		name = s.name()
	}
	d := r.declarations[name]
	if d == nil {
		d = &Declaration{Name: name, Keyword: keyword}
		r.declarations[name] = d
	}
	if keyword != "extension" {
		d.Keyword = keyword
	}
	if s.peek() == '<' {
		d.Generics = s.generics()
	}
	if keyword == "typealias" && s.accept("=") {
		d.Aliased = s.typ()
	}
	for more := s.accept(":"); more; more = s.accept(",") {
		d.Inherits = append(d.Inherits, s.typ())
	}
	if keyword == "protocol" && s.accept("where Self :") {
		d.Inherits = append(d.Inherits, s.typ())
	}
	return d
}
