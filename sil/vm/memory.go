package vm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/once"
	"github.com/swiftrt/swiftrt/sil"
)

// memoryRules compiles the instructions that make, find, read and write cells.
func memoryRules() map[string]rule {
	return map[string]rule{
		"alloc_stack": func(c *compiler, in *sil.Instruction) operation {
			result := c.result(in)
			return func(f *frame) { f.registers[result+1] = Value{} }
		},
		"global_addr": func(c *compiler, in *sil.Instruction) operation {
			return c.fixed(in, Value{P: &c.global(in).value})
		},
		"alloc_box":           (*compiler).allocBox,
		"alloc_ref":           (*compiler).allocRef,
		"alloc_ref_dynamic":   (*compiler).allocRef,
		"dealloc_partial_ref": (*compiler).deallocPartial,
		"dealloc_box": func(c *compiler, in *sil.Instruction) operation {
			return c.effect(in, func(v Value) { c.deallocate("swift_deallocBox", v.P.(*Object)) })
		},
		"project_box":      func(c *compiler, in *sil.Instruction) operation { return c.fieldOfObject(in, 0) },
		"ref_element_addr": (*compiler).refElement,
		"pointer_to_address": func(c *compiler, in *sil.Instruction) operation {
			return c.unary(in, func(v Value) Value {
				if elements, ok := v.P.(*Elements); ok {
					return Value{P: &elements.Fields[0]}
				}
				return v
			})
		},
		"index_addr": (*compiler).indexAddress,
		"load": func(c *compiler, in *sil.Instruction) operation {
			address, result := c.operand(in, 0), c.result(in)
			if c.isNumber(in.Operands[0].Type) {
				return func(f *frame) { f.registers[result].N = f.registers[address].Address().N }
			}
			return func(f *frame) { f.registers[result] = Load(f.registers[address].Address()) }
		},
		"store": func(c *compiler, in *sil.Instruction) operation {
			value, address := c.operand(in, 0), c.operand(in, 1)
			if c.isNumber(in.Operands[1].Type) {
				return func(f *frame) { *f.registers[address].Address() = Value{N: f.registers[value].N} }
			}
			return func(f *frame) { Store(f.registers[address].Address(), f.registers[value]) }
		},
		"copy_addr":          (*compiler).copyAddress,
		"explicit_copy_addr": (*compiler).copyAddress,
		"begin_access":       (*compiler).beginAccess,
		"end_access":         (*compiler).endAccess,
	}
}

func (c *compiler) global(in *sil.Instruction) *global {
	g := c.globals[in.Symbol]
	if g == nil {
		c.fail("unknown global %s", in.Symbol)
	}
	return g
}

func (c *compiler) allocBox(in *sil.Instruction) operation {
	name := in.Variable
	for _, user := range c.users[in.Results[0]] { // that of a weak capture has its name in the closure
		if user.Name == "partial_apply" && name == "" {
			name = c.captureNames(user)[slices.IndexFunc(user.Operands[1:], func(o sil.Operand) bool { return o.Value == in.Results[0] })]
		}
	}
	m, class, result := c.Machine, c.namedClass("box", cmp.Or(name, "value")), c.result(in)
	return func(f *frame) {
		f.registers[result] = Value{P: m.allocate("swift_allocBox", class, nil, make([]Value, 1))}
	}
}

func (c *compiler) allocRef(in *sil.Instruction) operation {
	m, static, operands, result := c.Machine, c.resolve(in.Types[0]), c.operands(in.Operands), c.result(in)
	return func(f *frame) {
		t := static
		if len(operands) > 0 {
			t = f.registers[operands[0]].P.(*Type)
		}
		class := m.runtimeClass(t)
		f.registers[result] = Value{P: m.allocate("swift_allocObject", class, t, make([]Value, len(class.fields)))}
	}
}

// deallocPartial frees an object whose init failed. The subclasses of the failing
// init's class have set their fields, and their ivar destroyers release them.
func (c *compiler) deallocPartial(in *sil.Instruction) operation {
	m, object, class := c.Machine, c.operand(in, 0), c.operand(in, 1)
	return func(f *frame) {
		self := f.registers[object]
		o := self.P.(*Object)
		for t := o.Type; t != nil && t != f.registers[class].P; t = t.Superclass() {
			if destroyer := m.special(t, "ivardestroyer"); destroyer != nil {
				g := destroyer.newFrame()
				g.registers[0] = self
				m.run(g)
			}
		}
		m.deallocate("swift_deallocPartialClassInstance", o)
	}
}

func (c *compiler) fieldOfObject(in *sil.Instruction, i int) operation {
	object, result := c.operand(in, 0), c.result(in)
	return func(f *frame) {
		o := f.registers[object].P.(*Object)
		if o.Fields == nil {
			c.Trap("Fatal error: %v is used after its last release", o)
		}
		f.registers[result] = Value{P: &o.Fields[i]}
	}
}

func (c *compiler) refElement(in *sil.Instruction) operation {
	i, _ := c.member(in.Operands[0].Type, in.Members[0])
	for _, super := range c.resolve(in.Operands[0].Type).Ancestry()[1:] {
		i += len(super.Members())
	}
	return c.fieldOfObject(in, i)
}

// indexAddress steps through the elements of an array literal, which is all the raw memory there is.
func (c *compiler) indexAddress(in *sil.Instruction) operation {
	base := c.origin(in.Operands[0].Value)
	if base.Name != "pointer_to_address" {
		c.fail("index_addr on raw memory is not supported")
	}
	pointer, index, result := c.operand(base, 0), c.operand(in, 1), c.result(in)
	return func(f *frame) {
		elements, ok := f.registers[pointer].P.(*Elements)
		if !ok {
			c.Refuse("index_addr on raw memory is not supported")
		}
		f.registers[result] = Value{P: &elements.Fields[f.registers[index].N]}
	}
}

func (c *compiler) copyAddress(in *sil.Instruction) operation {
	m, from, to, take, initialize := c.Machine, c.operand(in, 0), c.operand(in, 1), in.Has("take"), in.Has("init")
	return func(f *frame) {
		v := Load(f.registers[from].Address())
		if !take {
			v = m.Retain(v)
		}
		if initialize {
			Store(f.registers[to].Address(), v)
		} else {
			m.Assign(f.registers[to].Address(), v)
		}
	}
}

// accessIndex returns where a frame keeps the access that a begin_access opens.
func (c *compiler) accessIndex(begin *sil.Instruction) int {
	key := "access " + begin.Results[0]
	if _, ok := c.registers[key]; !ok {
		c.registers[key] = c.fn.accesses
		c.fn.accesses++
	}
	return c.registers[key]
}

// beginAccess is swift_beginAccess. The compiler has proved all but the dynamic accesses.
func (c *compiler) beginAccess(in *sil.Instruction) operation {
	if !in.Has("dynamic") {
		return nil
	}
	m, address, index, kind := c.Machine, c.operand(in, 0), c.accessIndex(in), exclusivity.Kind(!in.Has("read"))
	at := cmp.Or(in.Location, c.fn.source.Location, sil.Location{File: m.Module.File, Line: in.Line})
	position := &exclusivity.Position{Function: c.fn.source.Demangled, File: at.File, Line: at.Line}
	return c.reporting("swift_beginAccess", in, kind.String(), func(f *frame) {
		f.accesses[index] = exclusivity.BeginAt(&m.accesses, f.registers[address].Address(), kind, position)
	})
}

func (c *compiler) endAccess(in *sil.Instruction) operation {
	begin := c.fn.definitions[in.Operands[0].Value]
	if !begin.Has("dynamic") {
		return nil
	}
	m, index := c.Machine, c.accessIndex(begin)
	return c.reporting("swift_endAccess", begin, "", func(f *frame) { m.accesses.End(f.accesses[index]) })
}

// reporting adds to run an event about the variable that begin accesses.
func (c *compiler) reporting(entry string, begin *sil.Instruction, result string, run operation) operation {
	if c.Observe == nil {
		return run
	}
	variable, holder := "a variable", -1
	switch in := c.origin(begin.Operands[0].Value); in.Name {
	case "global_addr":
		variable = strings.TrimPrefix(c.global(in).source.Demangled, "static ")
	case "pointer_to_address":
		if addressor := c.Module.Function(c.fn.calleeName(c.origin(in.Operands[0].Value))); addressor != nil {
			variable = staticName(addressor)
		}
	case "ref_element_addr":
		variable, holder = strings.TrimPrefix(in.Members[0].Name, "$__lazy_storage_$_"), c.operand(in, 0)
	case "project_box":
		variable, holder = "", c.operand(in, 0)
	}
	return func(f *frame) {
		e := Event{Entry: entry, Variable: variable, Result: result}
		if holder >= 0 {
			e.Object = f.registers[holder].P.(*Object)
		}
		if variable == "" {
			e.Variable = e.Object.class.fields[0]
		}
		c.Observe(e)
		run(f)
	}
}

func staticName(addressor *sil.Function) string {
	return strings.Replace(addressor.Demangled, ".unsafeMutableAddressor", "", 1)
}

// once is swift_once. The token lives in the global that SIL declares for it.
func (c *compiler) once(in *sil.Instruction) operation {
	m, address, initializer := c.Machine, c.operand(in, 0), c.operand(in, 1)
	variable := staticName(c.fn.source)
	report := func(result string) {
		if m.Observe != nil {
			m.Observe(Event{Entry: "swift_once", Variable: variable, Result: result})
		}
	}
	return func(f *frame) {
		cell := f.registers[address].Address()
		if cell.P == nil {
			cell.P = new(once.Token)
		}
		ran := false
		cell.P.(*once.Token).Do(func() {
			ran = true
			report("runs the initializer")
			m.guard(func() { m.Invoke(f.registers[initializer], Value{}) })
		})
		if m.failure != nil {
			panic(m.failure)
		}
		if !ran {
			report("already done")
		}
	}
}

// countRules compiles the instructions that change or read a count.
func countRules() map[string]rule {
	retain := func(c *compiler, in *sil.Instruction) operation {
		m, operand := c.Machine, c.operand(in, 0)
		return func(f *frame) { m.Retain(f.registers[operand]) }
	}
	release := func(c *compiler, in *sil.Instruction) operation {
		m, operand := c.Machine, c.operand(in, 0)
		return func(f *frame) { m.Release(f.registers[operand]) }
	}
	strengthen := func(c *compiler, in *sil.Instruction) operation { return c.unary(in, c.toStrong) }
	return map[string]rule{
		"strong_retain": retain, "retain_value": retain, "unowned_retain": retain,
		"strong_release": release, "release_value": release, "unowned_release": release,
		"strong_copy_unowned_value": strengthen, "strong_copy_unmanaged_value": strengthen,
		"destroy_addr": func(c *compiler, in *sil.Instruction) operation {
			m, address := c.Machine, c.operand(in, 0)
			return func(f *frame) { m.Release(*f.registers[address].Address()) }
		},
		"ref_to_unowned":     func(c *compiler, in *sil.Instruction) operation { return c.unary(in, toUnowned) },
		"ref_to_unmanaged":   func(c *compiler, in *sil.Instruction) operation { return c.unary(in, Unmanaged) },
		"ref_to_raw_pointer": func(c *compiler, in *sil.Instruction) operation { return c.unary(in, Unmanaged) },
		"unmanaged_to_ref":   func(c *compiler, in *sil.Instruction) operation { return c.unary(in, Managed) },
		"load_weak": func(c *compiler, in *sil.Instruction) operation {
			m, take := c.Machine, in.Has("take")
			return c.unary(in, func(address Value) Value {
				strong := m.loadWeak(*address.Address())
				if take {
					m.Release(*address.Address())
				}
				return strong
			})
		},
		"store_weak": func(c *compiler, in *sil.Instruction) operation {
			m, value, address, initialize := c.Machine, c.operand(in, 0), c.operand(in, 1), in.Has("init")
			return func(f *frame) { m.storeWeak(f.registers[address].Address(), f.registers[value], initialize) }
		},
		"is_unique": func(c *compiler, in *sil.Instruction) operation { return c.unary(in, c.IsUnique) },
	}
}
