package vm

import (
	"slices"

	"github.com/swiftrt/swiftrt/sil"
)

// controlRules compiles branches, and the ways out of a function.
func controlRules() map[string]rule {
	leave := func(threw bool) rule {
		return func(c *compiler, in *sil.Instruction) operation {
			if len(in.Operands) == 0 {
				return func(f *frame) { f.threw, f.next = threw, nil }
			}
			operand := c.operand(in, 0)
			return func(f *frame) { f.result, f.threw, f.next = f.registers[operand], threw, nil }
		}
	}
	return map[string]rule{
		"return": leave(false), "unwind": leave(false), "throw": leave(true), "throw_addr": leave(true),
		"br":           func(c *compiler, in *sil.Instruction) operation { return c.always(in.Targets[0]) },
		"cond_br":      (*compiler).branch,
		"switch_value": (*compiler).switchValue,
		"yield":        (*compiler).yield,
		"unreachable": func(c *compiler, _ *sil.Instruction) operation {
			return func(*frame) { c.Trap("Fatal error: unreachable code was reached") }
		},
		"cond_fail": func(c *compiler, in *sil.Instruction) operation {
			condition := c.operand(in, 0)
			if c.constants[condition] && c.fn.template[condition].N == 0 {
				return nil
			}
			return func(f *frame) {
				if f.registers[condition].N != 0 {
					c.Trap("Swift runtime failure: %s", in.Literal)
				}
			}
		},
	}
}

// An edge leads to a block that takes at most one value.
type edge struct {
	block     *block
	parameter int // its register, or -1
}

func (e edge) take(f *frame, v Value) {
	if e.parameter >= 0 {
		f.registers[e.parameter] = v
	}
	f.next = e.block
}

func (c *compiler) target(t sil.Target) (b *block, parameters []int) {
	if c.blocks[t.Label] == nil {
		c.fail("unknown block %s", t.Label)
	}
	return c.blocks[t.Label], c.operands(c.sources[t.Label].Parameters)
}

func (c *compiler) edges(in *sil.Instruction) (edges []edge) {
	for _, t := range in.Targets {
		b, parameters := c.target(t)
		edges = append(edges, edge{b, append(parameters, -1)[0]})
	}
	return edges
}

func (c *compiler) jump(t sil.Target) operation {
	b, parameters := c.target(t)
	arguments := c.operands(t.Arguments)
	if len(arguments) != len(parameters) {
		c.fail("%s takes %d arguments", t.Label, len(parameters))
	}
	values := make([]Value, len(arguments)) // an argument may be one of the parameters
	return func(f *frame) {
		for i, argument := range arguments {
			values[i] = f.registers[argument]
		}
		for i, parameter := range parameters {
			f.registers[parameter] = values[i]
		}
		f.next = b
	}
}

// always is jump for the only way out of the block.
func (c *compiler) always(t sil.Target) operation {
	run := c.jump(t)
	if len(t.Arguments) == 0 {
		c.block.then = c.blocks[t.Label]
	}
	return run
}

func (c *compiler) branch(in *sil.Instruction) operation {
	if r := c.operand(in, 0); c.constants[r] { // as in the checks of a constant divisor
		return c.always(in.Targets[1-c.fn.template[r].N&1])
	}
	condition, yes, no := c.operand(in, 0), c.jump(in.Targets[0]), c.jump(in.Targets[1])
	if len(in.Targets[0].Arguments)+len(in.Targets[1].Arguments) == 0 {
		blocks := [2]*block{c.blocks[in.Targets[1].Label], c.blocks[in.Targets[0].Label]}
		return func(f *frame) { f.next = blocks[f.registers[condition].N&1] }
	}
	return func(f *frame) {
		if f.registers[condition].N != 0 {
			yes(f)
		} else {
			no(f)
		}
	}
}

func (c *compiler) switchValue(in *sil.Instruction) operation {
	operand, cases, edges := c.operand(in, 0), c.operands(in.Operands[1:]), c.edges(in)
	return func(f *frame) {
		i := slices.IndexFunc(cases, func(r int) bool { return f.registers[r].N == f.registers[operand].N })
		if i < 0 {
			i = len(cases)
		}
		f.next = edges[i].block
	}
}

// yield leaves a coroutine, whose frame waits for end_apply or abort_apply.
func (c *compiler) yield(in *sil.Instruction) operation {
	operands, edges := c.operands(in.Operands), c.edges(in)
	return func(f *frame) {
		f.yielded = f.yielded[:0]
		for _, operand := range operands {
			f.yielded = append(f.yielded, f.registers[operand])
		}
		f.resume, f.unwind, f.next = edges[0].block, edges[1].block, nil
	}
}
