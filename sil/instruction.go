package sil

import "strings"

func (s *scanner) value() string {
	start := s.text
	s.expect("%")
	s.name()
	return strings.TrimSpace(start[:len(start)-len(s.text)])
}

func (s *scanner) operand() (o Operand) {
	if s.keyword("undef") {
		o.Value = "undef"
	} else {
		o.Value = s.value()
	}
	if s.touches(" : ") {
		for s.peek() == '@' { // such as @closureCapture
			s.attribute()
		}
		o.Type = s.silType()
	}
	return o
}

func (s *scanner) operands() (operands []Operand) {
	s.list(")", func() { operands = append(operands, s.operand()) })
	return operands
}

// member reads `#Owner.name!kind`.
func (s *scanner) member() (m Member) {
	s.expect("#")
	var path []string
	for more := true; more; more = s.touches(".") {
		for s.touches("<") { // a type inside a function starts with "<abstract function>"
			s.until(">")
			s.expect(">")
			path, m.Local = nil, true
		}
		if s.peek() == '"' {
			path = append(path, s.quoted())
		} else {
			path = append(path, s.name())
		}
	}
	m.Owner, m.Name = strings.Join(path[:len(path)-1], "."), path[len(path)-1]
	for more := s.touches("!"); more; more = s.touches(".") {
		m.Kind += s.name()
	}
	return m
}

func (s *scanner) instruction() *Instruction {
	in := &Instruction{Line: s.line}
	switch {
	case s.accept("("):
		s.list(")", func() { in.Results = append(in.Results, s.value()) })
		s.expect("=")
	case s.peek() == '%':
		in.Results = []string{s.value()}
		s.expect("=")
	}
	in.Name = s.name()
	switch in.Name { // skip what has a grammar of its own
	case "debug_value":
		s.text, _, _ = strings.Cut(s.text, ", expr ")
	case "keypath":
		s.text = ""
	}
	if strings.Contains(in.Name, "checked_cast") && !strings.HasPrefix(in.Name, "unchecked") {
		s.cast(in)
	}
	for s.peek() != 0 {
		s.part(in)
	}
	return in
}

// cast reads the start of a checked cast, whose Swift types have no dollar sign.
// It leaves the source type and the target type in in.Types.
func (s *scanner) cast(in *Instruction) {
	if in.Name == "checked_cast_addr_br" {
		in.Attributes = append(in.Attributes, s.name())
	}
	for s.peek() == '[' && strings.HasPrefix(s.text, "[exact]") {
		s.part(in)
	}
	var source *Type
	if s.peek() != '%' {
		source = s.typ()
		s.expect("in")
	}
	in.Operands = []Operand{s.operand()}
	if source == nil {
		source = in.Operands[0].Type
	}
	s.expect("to")
	in.Types = []*Type{source, s.typ()}
}

// part reads the next piece of an instruction, whatever its kind.
func (s *scanner) part(in *Instruction) {
	switch c := s.peek(); {
	case c == '%' || strings.HasPrefix(s.text, "undef"):
		in.Operands = append(in.Operands, s.operand())
	case c == '$':
		in.Types = append(in.Types, s.silType())
	case c == '"':
		in.Literal = s.quoted()
	case c == '#':
		m := s.member()
		if strings.HasSuffix(in.Name, "_method") && s.accept(":") {
			m.Formal = s.until(",:")
		}
		in.Members = append(in.Members, m)
	case s.accept("<"):
		in.Substitutions = s.types()
	case s.accept("@"):
		in.Symbol = s.name()
	case s.accept("["):
		in.Attributes = append(in.Attributes, s.until("]"))
		s.expect("]")
	case s.accept("-"):
		in.Literal = "-" + s.name()
	case '0' <= c && c <= '9':
		in.Literal = s.name()
	case strings.IndexByte("(),:", c) >= 0:
		s.text = s.text[1:]
	default:
		s.wordPart(in, s.name())
	}
}

func (s *scanner) wordPart(in *Instruction, word string) {
	switch {
	case word == "loc":
		in.Location = s.location()
	case word == "scope" || word == "argno":
		s.number()
	case word == "name":
		in.Variable = s.quoted()
	case strings.HasPrefix(word, "bb"):
		target := Target{Label: word}
		if s.touches("(") {
			target.Arguments = s.operands()
		}
		in.Targets = append(in.Targets, target)
	default:
		in.Attributes = append(in.Attributes, word)
	}
}
