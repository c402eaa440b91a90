package vm

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/sil"
)

// SIL does not declare the types that a function declares. This file rebuilds their
// declarations from the names of their methods and the uses of their members.

// A local says where a type is declared.
type local struct {
	context   string        // such as "Log #1 in visit()"
	outermost string        // such as "visit()"
	line      int           // of its first method, or 0
	function  *sil.Function // one that can see it
}

var localName = regexp.MustCompile(`([^ ]+) #\d+ in`)

// outermost returns the name of the global function that f is, or lies inside.
func outermost(f *sil.Function) string {
	if f.Name == "main" {
		return ""
	}
	parts := strings.Split(f.Demangled+" ", " in ")
	return strings.TrimSpace(parts[len(parts)-1])
}

func (s *scope) findLocal(path string) (found *nominal) {
	candidates := s.machine.locals[path]
	if len(candidates) > 0 && s.machine.programTypes[path] == nil && s.machine.libraryTypes[path] == nil {
		found = candidates[0] // as seen by a thunk
	}
	if n := s.visibleLocal(path); n != nil {
		return n
	}
	return found
}

func (s *scope) visibleLocal(path string) (found *nominal) {
	for _, n := range s.machine.locals[path] {
		switch {
		case s.function == nil || n.local.outermost != outermost(s.function):
		case strings.HasSuffix(s.function.Demangled, " "+n.local.context):
			return n
		case found == nil:
			found = n
		case n.local.line == 0:
			s.machine.Refuse("cannot tell apart two types called %s without the lines that -g adds", path)
		case n.local.line <= s.line && (n.local.line > found.local.line || found.local.line > s.line):
			found = n
		}
	}
	return found
}

func (m *Machine) addLocal(path, context string, f *sil.Function) *nominal {
	n := newNominal(sil.Declaration{Name: path, Keyword: "struct"})
	n.local = &local{context: context, outermost: outermost(f), function: f}
	m.locals[path] = append(m.locals[path], n)
	return n
}

func isInit(f *sil.Function) bool {
	return strings.HasSuffix(f.Name, "fC") || strings.HasSuffix(f.Name, "fc")
}

func (m *Machine) inferLocalTypes() {
	for _, f := range m.Module.Functions {
		m.noteLocalMethod(f)
	}
	each := func(inits bool, note func(*scope, *sil.Instruction)) {
		for _, f := range m.Module.Functions {
			if isInit(f) != inits {
				continue
			}
			s := &scope{machine: m, function: f}
			for in := range instructionsOf(f) {
				s.line = max(in.Location.Line, f.Location.Line)
				note(s, in)
			}
		}
	}
	// The best evidence for the order of a struct's fields goes first.
	each(true, m.noteLocalStruct)
	each(false, m.noteLocalStruct)
	for _, f := range m.Module.Functions {
		m.noteInitialValue(f)
	}
	each(true, m.noteLocalMember)
	each(false, m.noteLocalMember)
	for _, table := range m.Module.VTables {
		s := m.tableScope(table, nil)
		if s.find(table.Type.Path()) == nil && s.function != nil {
			m.addLocal(table.Type.Path(), "", s.function)
		}
		if n := s.nominal(table.Type.Path()); n.local != nil {
			m.noteLocalClass(n, s.function)
		}
	}
}

// noteLocalMethod learns of a type from a name such as "init() in Log #1 in visit()".
func (m *Machine) noteLocalMethod(f *sil.Function) {
	for _, match := range localName.FindAllStringSubmatchIndex(f.Demangled, -1) {
		name, context := f.Demangled[match[2]:match[3]], f.Demangled[match[0]:]
		if name == "closure" || match[0] == 0 {
			continue
		}
		i := slices.IndexFunc(m.locals[name], func(n *nominal) bool { return n.local.context == context })
		if i < 0 {
			i = len(m.locals[name])
			m.addLocal(name, context, f).parameters = f.Type.Generics
		}
		n := m.locals[name][i]
		if len(f.Type.Generics) < len(n.parameters) && !strings.HasSuffix(f.Name, "TW") {
			n.parameters = f.Type.Generics // the fewest are the type's own
		}
		n.Generics = n.parameters
		if line := f.Location.Line; line != 0 && (n.local.line == 0 || line < n.local.line) {
			n.local.line = line
		}
	}
}

// noteLocalClass finds the superclass in the deinit, which ends by calling that class's.
func (m *Machine) noteLocalClass(n *nominal, method *sil.Function) {
	n.Keyword = "class"
	if deinit := m.Module.Function(method.Name[:len(method.Name)-1] + "d"); deinit != nil {
		n.parameters = deinit.Type.Generics
		for in := range instructionsOf(deinit) {
			if in.Name == "upcast" && in.Operands[0].Value == "%0" {
				n.Inherits = in.Types
			}
		}
	}
}

// noteLocalStruct names the fields of a struct after the operands that build it.
func (m *Machine) noteLocalStruct(s *scope, in *sil.Instruction) {
	if in.Name != "struct" || len(in.Types) == 0 {
		return
	}
	path := in.Types[0].Path()
	n := s.visibleLocal(path)
	if outer, _, nested := strings.Cut(path, "."); n == nil && nested && s.visibleLocal(outer) != nil {
		n = m.addLocal(path, "", s.function)
	}
	if n == nil {
		return
	}
	for _, operand := range in.Operands[min(len(n.Fields), len(in.Operands)):] {
		n.Fields = append(n.Fields, sil.Field{Type: operand.Type})
	}
	if n.fieldIndex("") < 0 {
		return
	}
	for _, source := range fieldSources(s.function, in) {
		for i, operand := range in.Operands {
			if operand.Value == source.value && n.Fields[i].Name == "" && n.fieldIndex(source.name) < 0 {
				n.Fields[i].Name = source.name
			}
		}
	}
}

type fieldSource struct{ name, value string }

// fieldSources returns the values that f has for the fields of the struct that it
// builds with an instruction, the surest first: the last that it stored in each, then
// the parameters of a memberwise init, then what it took from another such struct.
func fieldSources(f *sil.Function, build *sil.Instruction) []fieldSource {
	var stored, labelled, extracted []fieldSource
	fields := map[string]string{} // by the values that are their addresses or their parts
	for in := range instructionsOf(f) {
		if in == build {
			break
		}
		switch {
		case len(in.Operands) == 0:
		case len(in.Members) > 0 && in.Members[0].Owner == build.Types[0].Path() && len(in.Results) > 0:
			fields[in.Results[0]] = in.Members[0].Name
		case in.Name == "store" && fields[in.Operands[1].Value] != "":
			name := fields[in.Operands[1].Value]
			stored = slices.DeleteFunc(stored, func(s fieldSource) bool { return s.name == name })
			stored = append(stored, fieldSource{name, in.Operands[0].Value})
		case slices.Contains([]string{"struct", "struct_extract", "load", "begin_access"}, in.Name):
			fields[in.Results[0]] = fields[in.Operands[0].Value]
		}
	}
	if isInit(f) && len(stored) == 0 {
		for i, label := range argumentLabels(f.Demangled) {
			labelled = append(labelled, fieldSource{label, fmt.Sprint("%", i)})
		}
	}
	for _, operand := range build.Operands {
		if name := fields[operand.Value]; name != "" {
			extracted = append(extracted, fieldSource{name, operand.Value})
		}
	}
	return slices.Concat(stored, labelled, extracted)
}

// noteInitialValue names a field that a memberwise init does not take, after the
// function that computes its value. Those come in the order of the declarations.
func (m *Machine) noteInitialValue(f *sil.Function) {
	rest, ok := strings.CutPrefix(f.Demangled, "variable initialization expression of ")
	name, context, _ := strings.Cut(rest, " in ")
	owner, _, _ := strings.Cut(context, " ")
	if i := strings.LastIndex(name, "."); i >= 0 {
		owner, name = owner+"."+name[:i], name[i+1:]
	}
	n := (&scope{machine: m, function: f}).visibleLocal(owner)
	if unnamed := n.fieldIndex(""); ok && unnamed >= 0 && n.fieldIndex(name) < 0 {
		n.Fields[unnamed].Name = name
	}
}

func (m *Machine) noteLocalMember(s *scope, in *sil.Instruction) {
	for _, member := range in.Members {
		if !member.Local || strings.HasSuffix(in.Name, "_method") {
			continue
		}
		n := s.visibleLocal(member.Owner)
		if n == nil && strings.HasSuffix(s.function.Name, "TR") {
			n = s.findLocal(member.Owner)
		}
		if n == nil {
			n = m.addLocal(member.Owner, "", s.function)
		}
		if member.Kind == "enumelt" {
			n.Keyword = "enum"
		}
		i := n.fieldIndex(member.Name)
		if i < 0 {
			i = n.fieldIndex("")
		}
		if i >= 0 && n.Fields[i].Name == "" && slices.ContainsFunc(n.Fields[i+1:], func(f sil.Field) bool { return f.Name == "" }) {
			continue // it could be any of several, so the program is refused if it uses this one
		}
		if i < 0 {
			i, n.Fields = len(n.Fields), append(n.Fields, sil.Field{})
		}
		field := &n.Fields[i]
		field.Name = member.Name
		switch {
		case field.Type != nil:
		case in.Name == "enum" && len(in.Operands) > 0:
			field.Type, field.Indirect = in.Operands[0].Type, in.Operands[0].Type.Kind == sil.Box
		case in.Name == "struct_element_addr" || in.Name == "init_enum_data_addr":
			field.Type = typeOfUse(s.function, in.Results[0])
		}
	}
}

// typeOfUse returns the type that some instruction of f gives for a value, or nil.
func typeOfUse(f *sil.Function, value string) *sil.Type {
	for in := range instructionsOf(f) {
		for _, operand := range in.Operands {
			if operand.Value == value && operand.Type != nil {
				return operand.Type
			}
		}
	}
	return nil
}
