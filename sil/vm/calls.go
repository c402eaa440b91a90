package vm

import (
	"fmt"
	"slices"

	"github.com/swiftrt/swiftrt/sil"
)

// callRules compiles calls, coroutines and the making of closures.
func callRules() map[string]rule {
	return map[string]rule{
		"function_ref": func(c *compiler, in *sil.Instruction) operation {
			return c.fixed(in, Value{P: c.Machine.function(c.Module.Function(in.Symbol), nil)})
		},
		"apply": func(c *compiler, in *sil.Instruction) operation {
			m, enter, result := c.Machine, c.enter(in), c.result(in)
			return func(f *frame) { f.registers[result], _ = m.run(enter(f)) }
		},
		"try_apply": func(c *compiler, in *sil.Instruction) operation {
			m, enter, edges := c.Machine, c.enter(in), c.edges(in)
			return func(f *frame) {
				if v, threw := m.run(enter(f)); threw {
					edges[1].take(f, v)
				} else {
					edges[0].take(f, v)
				}
			}
		},
		"begin_apply":   (*compiler).beginApply,
		"end_apply":     (*compiler).endApply,
		"abort_apply":   (*compiler).endApply,
		"partial_apply": (*compiler).partialApply,
	}
}

// calleeName returns the mangled name of the function that in calls directly, or nothing.
func (fn *Function) calleeName(in *sil.Instruction) string {
	if in.Name != "apply" || fn.definitions[in.Operands[0].Value] == nil {
		return ""
	}
	return fn.definitions[in.Operands[0].Value].Symbol
}

// callee returns the function of a call, or else how to find it, or neither for a closure.
func (c *compiler) callee(call *sil.Instruction) (*Function, func(*frame) *Function) {
	switch in, arguments := c.origin(call.Operands[0].Value), c.resolveAll(call.Substitutions); in.Name {
	case "function_ref":
		return c.Machine.function(c.Module.Function(in.Symbol), arguments), nil
	case "witness_method":
		return c.witnessMethod(in, call, arguments), nil
	case "class_method", "super_method":
		return nil, c.classMethod(in, call, arguments)
	}
	return nil, nil
}

// enter compiles the first half of a call, which makes the callee's frame.
func (c *compiler) enter(in *sil.Instruction) func(*frame) *frame {
	m, closure, arguments := c.Machine, c.operand(in, 0), c.operands(in.Operands[1:])
	fn, dispatch := c.callee(in)
	return func(f *frame) (g *frame) {
		switch {
		case fn != nil:
			g = fn.newFrame()
		case dispatch != nil:
			g = dispatch(f).newFrame()
		default:
			g, _ = m.closureFrame(f.registers[closure])
		}
		for i, argument := range arguments {
			g.registers[i] = f.registers[argument]
		}
		return g
	}
}

func (c *compiler) beginApply(in *sil.Instruction) operation {
	m, enter := c.Machine, c.enter(in)
	var results []int
	for _, result := range in.Results {
		results = append(results, c.register(result))
	}
	yields, token := results[:len(results)-1], results[len(results)-1]
	return func(f *frame) {
		g := enter(f)
		m.execute(g, g.function.entry)
		for i, result := range yields {
			f.registers[result] = g.yielded[i]
		}
		f.registers[token] = Value{P: g}
	}
}

func (c *compiler) endApply(in *sil.Instruction) operation {
	m, token, abort := c.Machine, c.operand(in, 0), in.Name == "abort_apply"
	return func(f *frame) {
		g := f.registers[token].P.(*frame)
		f.registers[token] = Value{}
		switch {
		case g.call != nil:
			g.call.finish()
		case abort:
			m.execute(g, g.unwind)
		default:
			m.execute(g, g.resume)
		}
		g.recycle()
	}
}

// partialApply binds a function's last parameters. A context on the heap owns them.
func (c *compiler) partialApply(in *sil.Instruction) operation {
	m, captures, result := c.Machine, c.operands(in.Operands[1:]), c.result(in)
	static, callee := c.callee(in)
	if static != nil {
		callee = func(*frame) *Function { return static }
	}
	if callee == nil {
		c.fail("partial_apply of a closure is not supported")
	}
	class, onStack := c.namedClass("closure", c.captureNames(in)...), in.Has("on_stack")
	return func(f *frame) {
		fn, fields := callee(f), make([]Value, len(captures))
		parameters := fn.parameters[len(fn.parameters)-len(captures):]
		for i, capture := range captures {
			if fields[i] = f.registers[capture]; parameters[i].indirect && !onStack {
				fields[i] = Load(fields[i].Address())
			}
		}
		if onStack {
			f.registers[result] = Value{P: &stackContext{Fields: fields, Data: fn}}
			return
		}
		context := m.allocate("swift_allocObject", class, nil, fields)
		context.Data = fn
		f.registers[result] = Value{P: context}
	}
}

// captureNames returns the names that a closure's body gives to what it captures.
func (c *compiler) captureNames(in *sil.Instruction) []string {
	names := make([]string, len(in.Operands)-1)
	for i := range names {
		names[i] = fmt.Sprintf("capture%d", i)
	}
	body := c.Module.Function(c.origin(in.Operands[0].Value).Symbol)
	if body == nil || body.Blocks == nil {
		return names
	}
	var values []string
	for _, p := range body.Blocks[0].Parameters[len(body.Blocks[0].Parameters)-len(names):] {
		values = append(values, p.Value)
	}
	for _, use := range body.Blocks[0].Instructions {
		if len(use.Operands) == 0 {
			continue
		}
		switch i := slices.Index(values, use.Operands[0].Value); {
		case i >= 0 && use.Name == "project_box":
			values[i] = use.Results[0]
		case i >= 0 && use.Variable != "":
			names[i] = use.Variable
		}
	}
	return names
}
