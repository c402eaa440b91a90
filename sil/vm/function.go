package vm

import (
	"slices"

	"github.com/swiftrt/swiftrt/exclusivity"
	"github.com/swiftrt/swiftrt/sil"
)

// A Function is a SIL function with its generic arguments. As a Value, it is a
// function that captures nothing.
type Function struct {
	machine   *Machine
	source    *sil.Function
	arguments []*Type

	// The first registers hold the addresses for the indirect results, the address for
	// an indirect error, and the parameters.
	results       []convention
	errorAddress  int // its register, or -1
	firstArgument int
	parameters    []convention
	throws        bool

	// The rest is set by the first call.
	prepared     bool
	native       Native
	entry        *block
	instructions []*sil.Instruction
	definitions  map[string]*sil.Instruction
	template     []Value // the registers of a new frame, with the constants in place
	stackCells   []int   // registers that hold the address of the next one
	accesses     int
	free         *frame // frames for reuse, linked by caller
}

// A convention says how a parameter or a result is passed.
type convention struct {
	indirect bool // by the address of a value
	inout    bool // as an address that is itself the argument
	owned    bool
}

func conventionOf(t *sil.Type) convention {
	return convention{
		indirect: t.Has("in") || t.Has("in_guaranteed") || t.Has("out"),
		inout:    t.Has("inout") || t.Has("inout_aliasable"),
		owned:    t.Has("in") || t.Has("owned"),
	}
}

func isError(t *sil.Type) bool { return t.Has("error") || t.Has("error_indirect") }

type functionKey struct {
	source    *sil.Function
	arguments string
}

func (m *Machine) function(source *sil.Function, arguments []*Type) *Function {
	key := functionKey{source, typesKey(arguments)}
	if fn := m.functions[key]; fn != nil {
		return fn
	}
	fn := &Function{machine: m, source: source, arguments: arguments, errorAddress: -1}
	for _, t := range source.Type.Results {
		switch {
		case t.Has("error_indirect"):
			fn.errorAddress = fn.firstArgument
		case !t.Has("error"):
			fn.results = append(fn.results, conventionOf(t))
		}
		if t.Has("out") || t.Has("error_indirect") {
			fn.firstArgument++
		}
	}
	fn.throws = slices.ContainsFunc(source.Type.Results, isError)
	for _, t := range source.Type.Arguments {
		fn.parameters = append(fn.parameters, conventionOf(t))
	}
	m.functions[key] = fn
	return fn
}

func (fn *Function) scope() *scope {
	return &scope{machine: fn.machine, function: fn.source, names: fn.source.Type.Generics, types: fn.arguments}
}

func (fn *Function) prepare() {
	m := fn.machine
	if fn.native == nil && !m.Module.Defines(fn.source) {
		fn.native = m.Library.Function(fn.source)
	}
	switch {
	case fn.native != nil:
		fn.template = make([]Value, fn.firstArgument+len(fn.parameters))
	case fn.source.Blocks != nil:
		compile(fn)
	default:
		m.Refuse("unknown function %s (%s)", fn.source.Demangled, fn.source.Name)
	}
	fn.prepared = true
}

// A block is a compiled basic block. Its last step sets the frame's next block.
type block struct {
	steps []step
	then  *block // where the last step goes, if that is all that it does
}

// absorbJumps puts the steps of the next few blocks in place of plain jumps to them.
func (b *block) absorbJumps() {
	for i := 0; i < 8 && b.then != nil && len(b.then.steps) < 64; i++ {
		b.steps, b.then = slices.Concat(b.steps[:len(b.steps)-1], b.then.steps), b.then.then
	}
}

type step struct {
	run   operation
	index int // of the instruction
}

// An operation does the work of one instruction.
type operation func(f *frame)

// A frame is one call of a function.
type frame struct {
	registers []Value
	function  *Function
	caller    *frame
	at        int    // the index of the running instruction
	next      *block // nil once the function returns or yields
	result    Value
	threw     bool

	accesses []exclusivity.Access
	scratch  []Value // cells for what a native passes by address
	call     *Call   // of a native

	yielded        []Value
	resume, unwind *block
}

var noInstruction sil.Instruction

func (f *frame) instruction() *sil.Instruction {
	if f.at >= len(f.function.instructions) {
		return &noInstruction
	}
	return f.function.instructions[f.at]
}

// newFrame returns a frame for the caller to put the arguments in.
func (fn *Function) newFrame() *frame {
	if f := fn.free; f != nil {
		fn.free = f.caller
		return f
	}
	return fn.newFrameSlow()
}

func (fn *Function) newFrameSlow() *frame {
	if !fn.prepared {
		fn.prepare()
	}
	f := &frame{function: fn, registers: slices.Clone(fn.template), accesses: make([]exclusivity.Access, fn.accesses)}
	for _, r := range fn.stackCells {
		f.registers[r].P = &f.registers[r+1]
	}
	if fn.native != nil {
		f.call = newCall(fn)
	}
	return f
}

func (f *frame) recycle() { f.caller, f.function.free = f.function.free, f }

// run calls f's function, and returns its result or its error.
func (m *Machine) run(f *frame) (result Value, threw bool) {
	m.execute(f, f.function.entry)
	f.recycle()
	return f.result, f.threw
}

// execute runs from a block until the function returns or yields.
func (m *Machine) execute(f *frame, b *block) {
	m.Descend()
	f.caller, m.top, f.threw = m.top, f, false
	if f.call != nil {
		f.call.run(f)
	}
	for ; b != nil; b = f.next {
		for _, s := range b.steps {
			f.at = s.index
			s.run(f)
		}
	}
	m.top = f.caller
	m.Ascend()
}

// stackContext is the context of a closure that cannot escape. It is not on the
// heap, and it borrows its captures.
type stackContext Object

// closureFrame returns a frame for a call of a function value, with the captures in
// place as its last parameters, and the number of parameters before them.
func (m *Machine) closureFrame(closure Value) (f *frame, open int) {
	var context *Object
	onStack := false
	switch p := closure.P.(type) {
	case *Function:
		return p.newFrame(), len(p.parameters)
	case *stackContext:
		context, onStack = (*Object)(p), true
	default:
		context = p.(*Object)
	}
	fn := context.Data.(*Function)
	f, open = fn.newFrame(), len(fn.parameters)-len(context.Fields)
	for i := range context.Fields {
		capture, register := &context.Fields[i], &f.registers[fn.firstArgument+open+i]
		switch p := fn.parameters[open+i]; {
		case p.owned && p.indirect && onStack:
			f.pass(open+i, m.Retain(*capture.Address()))
		case p.owned:
			f.pass(open+i, m.Retain(*capture))
		case p.indirect && !onStack:
			*register = Value{P: capture}
		default:
			*register = *capture
		}
	}
	return f, open
}

// pass sets a parameter to v, or to the address of a cell that holds it.
func (f *frame) pass(parameter int, v Value) {
	register := f.function.firstArgument + parameter
	if f.function.parameters[parameter].indirect {
		v = f.cell(register, v)
	}
	f.registers[register] = v
}

func (f *frame) cell(register int, v Value) Value {
	if f.scratch == nil {
		f.scratch = make([]Value, f.function.firstArgument+len(f.function.parameters))
	}
	f.scratch[register] = v
	return Value{P: &f.scratch[register]}
}
