package vm

import (
	"slices"

	"github.com/swiftrt/swiftrt/sil"
)

// castRules compiles the instructions on existentials, and dynamic casts.
func castRules() map[string]rule {
	return map[string]rule{
		"init_existential_addr": func(c *compiler, in *sil.Instruction) operation {
			t := c.resolve(in.Types[0])
			return c.unary(in, func(v Value) Value {
				*v.Address() = Value{}
				Cells(v.Address(), 2)[1].P = t
				return Value{P: &Cells(v.Address(), 2)[0]}
			})
		},
		"alloc_existential_box": func(c *compiler, in *sil.Instruction) operation {
			t, result := c.resolve(in.Types[1]), c.result(in)
			return func(f *frame) { f.registers[result] = c.newError(Value{}, t) }
		},
		"dealloc_existential_box": func(c *compiler, in *sil.Instruction) operation {
			return c.effect(in, func(v Value) { c.deallocate("swift_deallocError", v.P.(*Object)) })
		},
		"project_existential_box": func(c *compiler, in *sil.Instruction) operation { return c.fieldOfObject(in, 0) },
		"open_existential_addr": opening(func(v Value) (Value, *Type) {
			return Value{P: &Cells(v.Address(), 2)[0]}, v.Address().Field(1).P.(*Type)
		}),
		"open_existential_box": opening(func(v Value) (Value, *Type) {
			return Value{P: &v.P.(*Object).Fields[0]}, v.P.(*Object).Type
		}),
		"open_existential_ref":            opening(func(v Value) (Value, *Type) { return v, v.P.(*Object).Type }),
		"open_existential_metatype":       opening(func(v Value) (Value, *Type) { return v, v.P.(*Type) }),
		"checked_cast_br":                 (*compiler).castValue,
		"unconditional_checked_cast":      (*compiler).castValue,
		"checked_cast_addr_br":            (*compiler).castAddress,
		"unconditional_checked_cast_addr": (*compiler).castAddress,
	}
}

// opening compiles an instruction that gives an existential's payload, and names its type.
func opening(open func(Value) (Value, *Type)) rule {
	return func(c *compiler, in *sil.Instruction) operation {
		opened := -1
		in.Types[0].Walk(func(t *sil.Type) {
			if t.Kind == sil.Opened {
				opened = c.typeRegister(t.Name)
			}
		})
		operand, result := c.operand(in, 0), c.result(in)
		return func(f *frame) { f.registers[result], f.registers[opened].P = open(f.registers[operand]) }
	}
}

// castValue casts a reference or a metatype, which keeps its count.
func (c *compiler) castValue(in *sil.Instruction) operation {
	m, from, to, operand, edges := c.Machine, c.resolve(in.Types[0]), c.resolve(in.Types[1]), c.operand(in, 0), c.edges(in)
	succeeds := func(v Value) bool {
		t := from
		if t.IsOptional() && !v.IsNone() {
			t = t.Arguments[0]
		}
		_, t = m.Open(v, t)
		return m.isSubtype(t, to)
	}
	if edges == nil {
		return c.unary(in, func(v Value) Value {
			if !succeeds(v) {
				m.FailCast(v, from, to)
			}
			return v
		})
	}
	return func(f *frame) {
		if v := f.registers[operand]; succeeds(v) {
			edges[0].take(f, v)
		} else {
			edges[1].take(f, v)
		}
	}
}

func (c *compiler) castAddress(in *sil.Instruction) operation {
	m, from, to, edges := c.Machine, c.resolve(in.Types[0]), c.resolve(in.Types[1]), c.edges(in)
	source, destination := c.operand(in, 0), c.operand(in, 1)
	takesOnSuccess, takesOnFailure := !in.Has("copy_on_success"), in.Has("take_always")
	return func(f *frame) {
		v := Load(f.registers[source].Address())
		result, ok := m.Cast(v, from, to)
		switch {
		case ok:
			Store(f.registers[destination].Address(), result)
		case edges == nil:
			m.FailCast(v, from, to)
		}
		if ok && takesOnSuccess || takesOnFailure {
			m.Release(v)
		}
		if edges != nil {
			f.next = edges[1-Bool(ok).N].block
		}
	}
}

// FailCast traps for a forced cast that has failed.
func (m *Machine) FailCast(v Value, from, to *Type) {
	_, from = m.Open(v, from)
	m.Trap("Could not cast value of type '%s' (%p) to '%s' (%p).", from.Name(true), from, to.Name(true), to)
}

// newError consumes v, and returns an owned "any Error" that holds it. It is swift_allocError.
func (m *Machine) newError(v Value, t *Type) Value {
	if m.errors == nil {
		m.errors = m.namedClass("error", "value")
	}
	return Value{P: m.allocate("swift_allocError", m.errors, t, []Value{v})}
}

// Open returns the value inside any existentials, borrowed, and its dynamic type.
func (m *Machine) Open(v Value, t *Type) (Value, *Type) {
	for t.Kind == ExistentialKind {
		switch o, _ := v.P.(*Object); {
		case o == nil:
			v, t = v.Field(0), v.Field(1).P.(*Type)
		case o.class == m.errors:
			v, t = Load(&o.Fields[0]), o.Type
		default:
			return v, o.Type
		}
	}
	switch t.Kind {
	case ClassKind:
		t = v.P.(*Object).Type
	case MetatypeKind:
		t = m.metatype(v.P.(*Type))
	}
	return v, t
}

func (m *Machine) isSubtype(t, of *Type) bool {
	switch of.Kind {
	case ClassKind:
		for t != nil && t != of {
			t = t.Superclass()
		}
		return t != nil
	case MetatypeKind:
		return t.Kind == MetatypeKind && m.isSubtype(t.Arguments[0], of.Arguments[0])
	case ExistentialKind:
		return t == of || !slices.ContainsFunc(of.Arguments, func(part *Type) bool { return !m.isSubtype(t, part) })
	case ProtocolKind:
		return m.Conforms(t, of.nominal.Name)
	}
	return t == of
}

// wrap consumes v, and returns it as a value of an existential type.
func (m *Machine) wrap(v Value, t, existential *Type) Value {
	switch parts := existential.Arguments; {
	case len(parts) == 1 && parts[0].Library == "Error":
		return m.newError(v, t)
	case slices.ContainsFunc(parts, func(part *Type) bool { return m.refines(part.nominal, "AnyObject", 0) }):
		return v
	}
	return Tuple(v, Value{P: t})
}

// Cast is Swift's "as?". v is borrowed, and the result is owned. It is swift_dynamicCast.
func (m *Machine) Cast(v Value, from, to *Type) (Value, bool) {
	if from == to {
		return m.Retain(v), true
	}
	v, from = m.Open(v, from)
	switch {
	case to.IsOptional() && from.IsOptional() && v.IsNone():
		return None, true
	case to.IsOptional():
		if from.IsOptional() {
			v, from = v.Unwrap(), from.Arguments[0]
		}
		result, ok := m.Cast(v, from, to.Arguments[0])
		return Some(result), ok
	case m.isSubtype(from, to) && to.Kind == ExistentialKind:
		return m.wrap(m.Retain(v), from, to), true
	case m.isSubtype(from, to):
		return m.Retain(v), true
	case from.IsOptional() && !v.IsNone():
		return m.Cast(v.Unwrap(), from.Arguments[0], to)
	case from.Kind == TupleKind && to.Kind == TupleKind && len(from.Arguments) == len(to.Arguments):
		return m.castTuple(v, from, to)
	case from.Library != "" && from.Library == to.Library:
		return m.Library.Cast(m, v, from, to)
	case from.Kind == UnknownKind || to.Kind == UnknownKind || len(to.Arguments) == 1 && to.Arguments[0].Library == "AnyObject" && to.Kind == ExistentialKind:
		m.Refuse("unsupported cast from %v to %v", from, to)
	}
	return Value{}, false
}

func (m *Machine) castTuple(v Value, from, to *Type) (Value, bool) {
	result := Value{P: newRecord(len(to.Arguments))}
	for i, element := range to.Arguments {
		ok := from.Labels[i] == to.Labels[i] || from.Labels[i] == "" || to.Labels[i] == ""
		if ok {
			result.record().fields[i], ok = m.Cast(v.Field(i), from.Arguments[i], element)
		}
		if !ok {
			m.Release(result)
			return Value{}, false
		}
	}
	return result, true
}
