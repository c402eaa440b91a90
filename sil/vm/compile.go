package vm

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/swiftrt/swiftrt/sil"
)

// A compiler turns one function's instructions into operations. Each SIL value gets
// a register, which values that are the same bits share.
type compiler struct {
	*Machine
	*scope
	fn        *Function
	registers map[string]int // by value, and by the id of an opened type
	blocks    map[string]*block
	block     *block       // the one that is being compiled
	index     int          // of the instruction that is being compiled
	constants map[int]bool // the registers that never change
	sources   map[string]*sil.Block
	users     map[string][]*sil.Instruction
}

// A rule compiles an instruction. It returns nil if there is nothing to do at run time.
type rule func(c *compiler, in *sil.Instruction) operation

var rules = map[string]rule{}

func init() {
	for _, family := range []map[string]rule{valueRules(), enumRules(), memoryRules(), countRules(), controlRules(), callRules(), castRules()} {
		maps.Copy(rules, family)
	}
	for _, name := range slices.Concat(forwarding, inert) {
		rules[name] = func(*compiler, *sil.Instruction) operation { return nil }
	}
}

// forwarding lists the instructions whose result is their first operand.
var forwarding = []string{
	"upcast", "unchecked_ref_cast", "unchecked_addr_cast", "end_init_let_ref", "end_cow_mutation", "mark_dependence",
	"convert_function", "convert_escape_to_noescape", "thin_to_thick_function", "address_to_pointer",
	"init_existential_ref", "init_existential_metatype", "begin_borrow", "move_value", "begin_dealloc_ref",
	"moveonlywrapper_to_copyable_addr", "copyable_to_moveonlywrapper_addr", "moveonlywrapper_to_copyable_box",
}

// inert lists the instructions that do nothing here. A call looks up the methods itself.
var inert = []string{
	"debug_value", "debug_step", "dealloc_stack", "dealloc_stack_ref", "dealloc_ref", "alloc_global", "fix_lifetime",
	"end_borrow", "end_lifetime", "extend_lifetime", "bind_memory", "rebind_memory", "deinit_existential_addr",
	"class_method", "super_method", "witness_method", "is_escaping_closure",
}

func instructionsOf(f *sil.Function) iter.Seq[*sil.Instruction] {
	return func(yield func(*sil.Instruction) bool) {
		for _, b := range f.Blocks {
			for _, in := range b.Instructions {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// checkInstructions refuses an unknown instruction before the program starts. The
// library's bodies may hold any, as most of them never run.
func (m *Machine) checkInstructions() {
	for _, f := range m.Module.Functions {
		if !m.Module.Defines(f) {
			continue
		}
		for in := range instructionsOf(f) {
			m.hasLines = m.hasLines || in.Location.Line != 0
			if rules[in.Name] == nil {
				panic(&sil.Error{File: m.Module.File, Line: in.Line, Message: fmt.Sprintf("unknown instruction %s in %s", in.Name, f.Demangled)})
			}
		}
	}
}

func compile(fn *Function) {
	c := &compiler{
		Machine: fn.machine, scope: fn.scope(), fn: fn,
		registers: map[string]int{}, constants: map[int]bool{}, blocks: map[string]*block{}, sources: map[string]*sil.Block{}, users: map[string][]*sil.Instruction{},
	}
	fn.instructions, fn.definitions = slices.Collect(instructionsOf(fn.source)), map[string]*sil.Instruction{}
	for _, in := range fn.instructions {
		for _, result := range in.Results {
			fn.definitions[result] = in
		}
		for operand := range operandsOf(in) {
			c.users[operand.Value] = append(c.users[operand.Value], in)
		}
	}
	for _, b := range fn.source.Blocks { // the entry block's parameters get the first registers
		c.blocks[b.Label], c.sources[b.Label] = &block{}, b
		for _, parameter := range b.Parameters {
			c.registers[parameter.Value] = c.newRegister(Value{})
		}
	}
	for _, source := range fn.source.Blocks {
		if n := len(source.Instructions); n == 0 || !isTerminator(source.Instructions[n-1]) {
			panic(&sil.Error{File: c.Module.File, Line: fn.source.Line, Message: fmt.Sprintf("%s of %s does not end", source.Label, fn.source.Demangled)})
		}
		b := c.blocks[source.Label]
		c.block = b
		for _, in := range source.Instructions {
			if run := c.instruction(in); run != nil {
				b.steps = append(b.steps, step{run, c.index})
			}
			c.index++
		}
	}
	for _, source := range fn.source.Blocks {
		c.blocks[source.Label].absorbJumps()
	}
	fn.entry = c.blocks[fn.source.Blocks[0].Label]
}

func operandsOf(in *sil.Instruction) iter.Seq[sil.Operand] {
	all := slices.Clip(in.Operands)
	for _, target := range in.Targets {
		all = append(all, target.Arguments...)
	}
	return slices.Values(all)
}

func isTerminator(in *sil.Instruction) bool {
	return len(in.Targets) > 0 || slices.Contains([]string{"return", "throw", "throw_addr", "unreachable", "unwind"}, in.Name)
}

// constant computes the initial value of a global.
func (m *Machine) constant(g *sil.Global) Value {
	instructions := g.Initializer.Instructions
	last := instructions[len(instructions)-1]
	exit := &sil.Instruction{Name: "return", Operands: []sil.Operand{{Value: last.Results[0]}}, Line: last.Line}
	source := &sil.Function{
		Demangled: g.Demangled, Linkage: "hidden", Type: &sil.Type{Kind: sil.Func},
		Blocks: []*sil.Block{{Instructions: append(slices.Clip(instructions), exit)}},
	}
	v, _ := m.run(m.function(source, nil).newFrame())
	return v
}

// instruction compiles in. What cannot be compiled stops the program only if it is reached.
func (c *compiler) instruction(in *sil.Instruction) (run operation) {
	defer func() {
		if p := recover(); p != nil {
			message := fmt.Sprintf("malformed %s instruction", in.Name)
			if err, ok := p.(*sil.Error); ok {
				message = err.Message
			}
			run = func(*frame) { c.Refuse("%s", message) }
		}
	}()
	c.line = max(in.Location.Line, c.fn.source.Location.Line)
	compile := rules[in.Name]
	if compile == nil {
		c.fail("unknown instruction %s in %s", in.Name, c.fn.source.Demangled)
	}
	if _, ok := c.shared(in); ok && in.Name != "begin_access" || c.isNeedless(in) {
		return nil
	}
	if ids := openedTypes(in); len(ids) > 0 && c.opened == nil {
		return c.deferred(in, ids)
	}
	return compile(c, in)
}

// isNeedless reports whether in clears or destroys a number, which holds nothing.
func (c *compiler) isNeedless(in *sil.Instruction) bool {
	var t *sil.Type
	switch in.Name {
	case "alloc_stack":
		t = in.Types[0]
	case "destroy_addr":
		t = in.Operands[0].Type
	default:
		return false
	}
	if c.isOptional(t) {
		t = t.Arguments[0]
	}
	return c.isNumber(t)
}

// isNumber reports whether t is one of the commonest types whose values are only an N.
func (c *compiler) isNumber(t *sil.Type) bool {
	return slices.Contains([]string{"Int", "Double", "Bool", "Builtin.Int64"}, t.Path()) && c.declaration(t).library
}

func (c *compiler) fail(format string, args ...any) {
	panic(&sil.Error{File: c.Module.File, Message: fmt.Sprintf(format, args...)})
}

// openedTypes returns the ids of the types in an instruction that only a run can tell.
func openedTypes(in *sil.Instruction) (ids []string) {
	types := slices.Concat(in.Types, in.Substitutions)
	switch in.Name {
	case "open_existential_addr", "open_existential_ref", "open_existential_box", "open_existential_metatype", "alloc_stack":
		return nil
	case "struct_element_addr", "ref_element_addr", "unchecked_trivial_bit_cast", "unchecked_take_enum_data_addr", "value_metatype", "existential_metatype":
		types = append(types, in.Operands[0].Type)
	}
	if slices.Contains(inert, in.Name) {
		return nil
	}
	for _, t := range types {
		t.Walk(func(t *sil.Type) {
			switch {
			case t.Kind == sil.Opened && !slices.Contains(ids, t.Name):
				ids = append(ids, t.Name)
			case t.Has(dynamicSelf) && !slices.Contains(ids, dynamicSelf):
				ids = append(ids, dynamicSelf)
			}
		})
	}
	return ids
}

// deferred compiles an instruction as it runs, once for each choice of its opened types.
func (c *compiler) deferred(in *sil.Instruction, ids []string) operation {
	var registers []int
	for _, id := range ids {
		registers = append(registers, c.typeRegister(id))
	}
	for operand := range operandsOf(in) { // no register can be added later
		c.register(operand.Value)
	}
	for _, result := range in.Results {
		c.register(result)
	}
	type version struct {
		types []*Type
		run   operation
	}
	var versions []version
	types := make([]*Type, len(ids))
	return func(f *frame) {
		for i, r := range registers {
			switch p := f.registers[r].P.(type) {
			case *Type:
				types[i] = p
			case *Object:
				types[i] = p.Type
			default:
				types[i] = nil
			}
		}
		i := slices.IndexFunc(versions, func(v version) bool { return slices.Equal(v.types, types) })
		if i < 0 {
			c.opened = map[string]*Type{}
			for i, id := range ids {
				c.opened[id] = types[i]
			}
			i, versions = len(versions), append(versions, version{slices.Clone(types), c.instruction(in)})
		}
		if run := versions[i].run; run != nil {
			run(f)
		}
	}
}

// fixed compiles an instruction whose result is always v.
func (c *compiler) fixed(in *sil.Instruction, v Value) operation {
	result := c.result(in)
	if c.opened != nil {
		return func(f *frame) { f.registers[result] = v }
	}
	c.fn.template[result], c.constants[result] = v, true
	return nil
}

// unary compiles an instruction whose result is a function of its first operand.
func (c *compiler) unary(in *sil.Instruction, compute func(Value) Value) operation {
	operand, result := c.operand(in, 0), c.result(in)
	return func(f *frame) { f.registers[result] = compute(f.registers[operand]) }
}

// effect compiles an instruction that acts on its first operand.
func (c *compiler) effect(in *sil.Instruction, act func(Value)) operation {
	operand := c.operand(in, 0)
	return func(f *frame) { act(f.registers[operand]) }
}
