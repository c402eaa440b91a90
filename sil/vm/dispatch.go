package vm

import (
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/sil"
)

// method returns the function of a table's entry. Its generic arguments are those
// of the type that has the table, then its own. A witness for a class starts with Self.
func (m *Machine) method(e sil.Entry, self, owner *Type, own []*Type) *Function {
	source := m.Module.Function(e.Function)
	if source == nil {
		m.Refuse("the compiler left out %s.%s of %v", e.Owner, e.Name, owner)
	}
	arguments := slices.Concat([]*Type{self}, owner.Arguments, own)
	return m.function(source, arguments[max(0, len(arguments)-len(source.Type.Generics)):])
}

// special returns the deinit or the ivar destroyer of a class, or nil.
func (m *Machine) special(t *Type, kind string) *Function {
	for _, e := range t.nominal.vtable.Entries {
		if e.Kind == kind && (kind == "deallocator" || strings.HasSuffix("."+t.nominal.Name, "."+e.Name)) {
			return m.method(e, t, t, nil)
		}
	}
	return nil
}

// named returns the indices of a table's entries with the name and the kind of a member.
func named(table *sil.Table, member sil.Member) (indices []int) {
	for i, e := range table.Entries {
		if e.Name == member.Name && e.Kind == member.Kind {
			indices = append(indices, i)
		}
	}
	return indices
}

// prefer keeps the candidates that pass a test, unless none does.
func prefer(candidates []int, test func(i int) bool) []int {
	if kept := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !test(i) }); len(kept) > 0 {
		return kept
	}
	return candidates
}

// entry returns the index of the entry that a call means. An override is listed
// under the name and the type of the method that it overrides.
func (c *compiler) entry(table *sil.Table, member sil.Member, call *sil.Instruction) int {
	parameters := func(formal string) string { return strings.SplitN(formal+"->->", "->", 3)[1] }
	signature := func(formal string) string { _, after, _ := strings.Cut(formal, "->"); return after }
	entries, found := table.Entries, named(table, member)
	found = prefer(found, func(i int) bool { return entries[i].Member == member })
	found = prefer(found, func(i int) bool { return signature(entries[i].Formal) == signature(member.Formal) })
	found = prefer(found, func(i int) bool { return parameters(entries[i].Formal) == parameters(member.Formal) })
	found = prefer(found, func(i int) bool { return entries[i].Owner == member.Owner || !entries[i].Inherited })
	if len(found) > 1 {
		found = c.byLabels(table, found, member, call)
	}
	switch {
	case len(found) == 0:
		c.fail("unknown method %s.%s", member.Owner, member.Name)
	case len(found) > 1:
		c.fail("cannot tell which %s.%s is called: its overloads differ only in their labels, "+
			"so it takes SIL made with -g and the Swift file beside it", member.Owner, member.Name)
	}
	return found[0]
}

func (c *compiler) classMethod(in, call *sil.Instruction, arguments []*Type) func(*frame) *Function {
	m, member, receiver := c.Machine, in.Members[0], c.operand(in, 0)
	declaring := c.find(member.Owner)
	if declaring == nil || declaring.vtable == nil {
		c.fail("unknown method %s.%s", member.Owner, member.Name)
	}
	// A subclass's vtable may add entries, but it keeps the order of those that it inherits.
	index := c.entry(declaring.vtable, member, call)
	key := declaring.vtable.Entries[index].Member
	withKey := func(table *sil.Table) []int {
		return slices.DeleteFunc(named(table, key), func(i int) bool { return table.Entries[i].Member != key })
	}
	overload := slices.Index(withKey(declaring.vtable), index)
	own := arguments[min(len(arguments), len(declaring.parameters)):]
	lookUp := func(self *Type) *Function {
		for _, t := range self.Ancestry() {
			table := t.nominal.vtable
			if e := table.Entries[withKey(table)[overload]]; !e.Inherited && (t.nominal == declaring || in.Name == "class_method" || t != self) {
				return m.method(e, self, t, own)
			}
		}
		m.Refuse("%v has no method %s", self, member.Name)
		return nil
	}
	var classes []*Type
	var methods []*Function
	return func(f *frame) *Function {
		self, ok := f.registers[receiver].P.(*Type)
		if !ok {
			self = f.registers[receiver].P.(*Object).Type
		}
		i := slices.Index(classes, self)
		if i < 0 {
			i, methods, classes = len(classes), append(methods, lookUp(self)), append(classes, self)
		}
		return methods[i]
	}
}

// conformance returns the table by which t conforms to a protocol, and the class that declares it.
func (t *Type) conformance(protocol string) (*sil.Table, *Type) {
	for owner := t; owner != nil && owner.nominal != nil; owner = owner.Superclass() {
		if table := owner.nominal.conformances[protocol]; table != nil {
			return table, owner
		}
	}
	return nil, nil
}

func (c *compiler) witnessMethod(in, call *sil.Instruction, arguments []*Type) *Function {
	self, requirement := arguments[0], in.Members[0]
	table, owner := self.conformance(requirement.Owner)
	if table == nil || self.Library != "" && c.programTypes[requirement.Owner] == nil {
		if native := c.Library.Requirement(self, requirement); native != nil {
			return c.nativeWitness(native, requirement, call.Types[0], arguments)
		}
	}
	if table == nil {
		c.fail("unknown function %s.%s for %v", requirement.Owner, requirement.Name, self)
	}
	return c.method(table.Entries[c.entry(table, requirement, call)], self, owner, arguments[1:])
}

// Witness returns the function by which one of the program's types meets a
// requirement, or false. name is such as "description!getter". Of overloads, it
// picks the first whose Swift type holds the text formal.
func (m *Machine) Witness(t *Type, protocol, name, formal string, arguments ...*Type) (Value, bool) {
	table, owner := t.conformance(protocol)
	if table == nil || !m.Conforms(t, protocol) {
		return Value{}, false
	}
	name, kind, _ := strings.Cut(name, "!")
	for _, i := range named(table, sil.Member{Name: name, Kind: kind}) {
		e := table.Entries[i]
		if source := m.Module.Function(e.Function); source != nil && m.Module.Defines(source) && strings.Contains(e.Formal, formal) {
			return Value{P: m.method(e, t, owner, arguments)}, true
		}
	}
	return Value{}, false
}

// Conforms reports whether t conforms to a protocol. It is swift_conformsToProtocol.
func (m *Machine) Conforms(t *Type, protocol string) bool {
	switch protocol {
	case "Sendable", "Copyable", "Escapable":
		return true
	case "AnyObject":
		return t.Kind == ClassKind
	}
	if table, owner := t.conformance(protocol); table != nil {
		return !slices.ContainsFunc(table.Conditions, func(c sil.Condition) bool {
			return !m.Conforms(m.tableScope(table, owner.Arguments).resolve(c.Type), m.fullProtocol(c.Protocol, func(string) bool { return false }))
		})
	}
	if t.Library == "" || !m.refines(t.nominal, protocol, 0) {
		return false
	}
	conditional := protocol == "Equatable" || protocol == "Hashable"
	return !conditional || !slices.ContainsFunc(t.Arguments, func(a *Type) bool { return !m.Conforms(a, protocol) })
}

// refines reports whether a declaration inherits from a protocol, at any remove. Every class is an AnyObject.
func (m *Machine) refines(n *nominal, protocol string, depth int) bool {
	if n == nil || depth > sil.MaxNesting {
		return false
	}
	if n.Name == protocol || protocol == "AnyObject" && n.Keyword == "class" {
		return true
	}
	var leads func(t *sil.Type) bool
	leads = func(t *sil.Type) bool {
		if t != nil && t.Kind == sil.Existential {
			return slices.ContainsFunc(t.Arguments, leads)
		}
		return t != nil && t.Kind == sil.Named && m.refines((&scope{machine: m, inside: n}).find(t.Path()), protocol, depth+1)
	}
	return leads(n.Aliased) || slices.ContainsFunc(n.Inherits, leads)
}
