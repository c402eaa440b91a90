package vm

import (
	"math/bits"
	"slices"

	"github.com/swiftrt/swiftrt/sil"
)

// A Native is a library function written in Go. It returns an owned value, which is
// a tuple if SIL has several results. A modify accessor returns an address.
type Native func(c *Call) Value

// A Call is what a Native sees of its call, whatever the calling convention.
type Call struct {
	*Machine
	// Args are borrowed, and self is the last. An inout argument is an address.
	Args   []Value
	Types  []*Type // of Args
	Result *Type
	// Finally, if an accessor sets it, runs when the access ends.
	Finally func()

	function *Function
	owned    uint64 // a bit for each argument that the call has still to release
	held     []*Value
	yields   bool
}

func newCall(fn *Function) *Call {
	t, s := fn.source.Type, fn.scope()
	s = s.with(t.Pattern, s.resolveAll(t.Substitutions))
	return &Call{
		Machine: fn.machine, function: fn, yields: t.Has("yield_once"),
		Args: make([]Value, len(t.Arguments)), Types: s.resolveAll(t.Arguments),
		Result: s.results(slices.DeleteFunc(slices.Clone(t.Results), isError)),
	}
}

// Unsupported refuses a function that the library has, but not for these types. It does not return.
func (c *Call) Unsupported() Value {
	c.Refuse("unknown function %s for the arguments %v", c.function.source.Demangled, c.Types)
	return Value{}
}

// Name returns the function's mangled name.
func (c *Call) Name() string { return c.function.source.Name }

// Self returns the last argument, borrowed, and its type. It loads an inout one.
func (c *Call) Self() (Value, *Type) {
	last := len(c.Args) - 1
	if c.function.parameters[last].inout {
		return Load(c.Args[last].Address()), c.Types[last]
	}
	return c.Args[last], c.Types[last]
}

// Inout returns the address of a mutating method's self, and its type.
func (c *Call) Inout() (*Value, *Type) {
	last := len(c.Args) - 1
	return c.Args[last].Address(), c.Types[last]
}

// Take returns an argument, owned. It retains only one that the caller lent.
func (c *Call) Take(i int) Value {
	if c.owned&(1<<i) == 0 {
		return c.Retain(c.Args[i])
	}
	c.owned &^= 1 << i
	return c.Args[i]
}

// Hold consumes v, and returns a variable that holds it. Whatever is in the variable
// is released when the call ends, even by a throw.
func (c *Call) Hold(v Value) *Value {
	c.held = append(c.held, &v)
	return &v
}

// Move empties a variable, and returns what it owned.
func Move(address *Value) Value {
	v := Load(address)
	*address = Value{}
	return v
}

// nativeDepth is what a native adds to its one level of MaxDepth, as it takes more of Go's stack.
const nativeDepth = 4

// run calls the native. An accessor is not finished until its access ends.
func (c *Call) run(f *frame) {
	fn := c.function
	for i, p := range fn.parameters {
		v := f.registers[fn.firstArgument+i]
		if p.indirect {
			v = Load(v.Address())
		}
		if c.Args[i] = v; p.owned {
			c.owned |= 1 << i
		}
	}
	var result Value
	c.depth += nativeDepth
	if fn.throws {
		result, f.threw = c.try(f)
	} else {
		result = fn.native(c)
	}
	c.depth -= nativeDepth
	if c.yields {
		c.yield(f, result)
		return
	}
	c.finish()
	f.setResult(result)
}

// thrown is the panic that carries a Swift error through the Go code of a native.
type thrown struct{ err Value }

func (c *Call) try(f *frame) (result Value, threw bool) {
	depth := c.depth
	defer func() {
		if c.top != f || c.failure != nil {
			return // only a failure comes from deeper calls
		}
		switch p := recover().(type) {
		case nil:
		case thrown:
			result, threw, c.depth = p.err, true, depth
		default:
			panic(p)
		}
	}()
	return c.function.native(c), false
}

func (c *Call) yield(f *frame, v Value) {
	switch result := c.function.results[0]; {
	case result.inout:
	case result.indirect:
		v = Value{P: c.Hold(v)}
	default:
		c.Hold(v)
	}
	f.yielded = append(f.yielded[:0], v)
}

func (c *Call) finish() {
	if c.Finally != nil {
		c.Finally()
		c.Finally = nil
	}
	for _, v := range c.held {
		c.Release(*v)
	}
	c.held = c.held[:0]
	for ; c.owned != 0; c.owned &= c.owned - 1 {
		c.Release(c.Args[bits.TrailingZeros64(c.owned)])
	}
}

// setResult spreads a native's result over the direct and indirect results of its type.
func (f *frame) setResult(v Value) {
	fn := f.function
	switch {
	case f.threw && fn.errorAddress >= 0:
		Store(f.registers[fn.errorAddress].Address(), v)
	case f.threw || fn.firstArgument == 0 || len(fn.results) == 0:
		f.result = v
	case len(fn.results) == 1 && fn.results[0].indirect:
		Store(f.registers[0].Address(), v)
	case len(fn.results) == 1:
		f.result = v
	default:
		var direct []Value
		for i, result := range fn.results {
			if result.indirect {
				Store(f.registers[i-len(direct)].Address(), v.Field(i))
			} else {
				direct = append(direct, v.Field(i))
			}
		}
		if f.result = Tuple(direct...); len(direct) == 1 {
			f.result = direct[0]
		}
	}
}

// Invoke calls a function value from a native. The arguments are borrowed, and the
// result is owned. If the function throws, so does the native.
func (m *Machine) Invoke(closure Value, args ...Value) Value {
	f, open := m.closureFrame(closure)
	fn := f.function
	if len(args) == 1 && open > 1 { // SIL passes a tuple as its elements
		args = args[0].record().fields
	}
	for i := range fn.firstArgument {
		f.registers[i] = f.cell(i, Value{})
	}
	for i, p := range fn.parameters[:open] {
		if p.owned {
			f.pass(i, m.Retain(args[i]))
		} else {
			f.pass(i, args[i])
		}
	}
	if fn.source.Type.Has("yield_once") {
		return m.read(f)
	}
	direct, threw := m.run(f)
	switch {
	case threw && fn.errorAddress >= 0:
		panic(thrown{Load(&f.scratch[fn.errorAddress])})
	case threw:
		panic(thrown{direct})
	}
	return f.gatherResults(direct)
}

// read runs a read accessor to its end, and returns a copy of what it yielded.
func (m *Machine) read(f *frame) Value {
	m.execute(f, f.function.entry)
	v := f.yielded[0]
	if f.function.results[0].indirect {
		v = *v.Address()
	}
	v = m.Retain(v)
	m.execute(f, f.resume)
	f.recycle()
	return v
}

// gatherResults undoes setResult.
func (f *frame) gatherResults(direct Value) Value {
	results := f.function.results
	indirect := f.function.firstArgument
	if f.function.errorAddress >= 0 {
		indirect--
	}
	switch {
	case indirect == 0:
		return direct
	case len(results) == 1:
		return Load(&f.scratch[0])
	case len(results) == indirect+1:
		direct = Tuple(direct)
	}
	all, next := newRecord(len(results)), 0
	for i, result := range results {
		if result.indirect {
			all.fields[i] = Load(&f.scratch[next])
			next++
		} else {
			all.fields[i] = direct.Field(i - next)
		}
	}
	return Value{P: all}
}

// nativeWitness returns a function of a requirement's type that runs a native.
func (m *Machine) nativeWitness(native Native, requirement sil.Member, t *sil.Type, arguments []*Type) *Function {
	fn := m.function(&sil.Function{Demangled: requirement.Owner + "." + requirement.Name, Type: t}, arguments)
	fn.native = native
	return fn
}

// Elements is the storage of an array literal, as the raw pointer that fills it.
type Elements Object
