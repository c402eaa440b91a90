package vm

import (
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

func (m *Machine) inferLocalTypes() {
	for _, f := range m.Module.Functions {
		m.noteLocalMethod(f)
	}
	// The instruction that builds a whole struct gives the order of its fields, so it goes first.
	for _, note := range []func(*scope, *sil.Instruction){m.noteLocalStruct, m.noteLocalMember} {
		for _, f := range m.Module.Functions {
			s := &scope{machine: m, function: f}
			for in := range instructionsOf(f) {
				s.line = max(in.Location.Line, f.Location.Line)
				note(s, in)
			}
		}
	}
	for _, table := range m.Module.VTables {
		s := m.tableScope(table, nil)
		if s.find(table.Type.Path()) == nil && s.function != nil {
			m.addLocal(table.Type.Path(), "", s.function)
		}
		if n := m.owner(table); n.local != nil {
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
			n.parameters = f.Type.Generics
		}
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

// noteLocalStruct reads a memberwise init. Fields that are not its parameters get no name yet.
func (m *Machine) noteLocalStruct(s *scope, in *sil.Instruction) {
	if in.Name != "struct" || len(in.Types) == 0 {
		return
	}
	n := s.visibleLocal(in.Types[0].Path())
	if n == nil || n.Fields != nil {
		return
	}
	labels, parameters := argumentLabels(s.function.Demangled), s.function.Blocks[0].Parameters
	for _, operand := range in.Operands {
		field := sil.Field{Type: operand.Type}
		i := slices.IndexFunc(parameters, func(p sil.Operand) bool { return p.Value == operand.Value })
		if i >= 0 && i < len(labels) && len(s.function.Blocks) == 1 && isMemberwise(s.function) {
			field.Name = labels[i]
		}
		n.Fields = append(n.Fields, field)
	}
	m.nameInitialisedFields(n)
}

// isMemberwise reports whether the compiler wrote an init. One that the program wrote keeps self on the stack.
func isMemberwise(f *sil.Function) bool {
	return !slices.ContainsFunc(f.Blocks[0].Instructions, func(in *sil.Instruction) bool { return in.Variable == "self" })
}

// nameInitialisedFields names the remaining fields after the functions that compute
// their initial values, which are in the order of the declarations.
func (m *Machine) nameInitialisedFields(n *nominal) {
	for _, f := range m.Module.Functions {
		name, ok := strings.CutPrefix(f.Demangled, "variable initialization expression of ")
		name, found := strings.CutSuffix(name, " in "+n.local.context)
		if unnamed := n.fieldIndex(""); ok && found && unnamed >= 0 && n.fieldIndex(name) < 0 {
			n.Fields[unnamed].Name = name
		}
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
			i = n.fieldIndex("") // an init that the program wrote sets the fields first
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
