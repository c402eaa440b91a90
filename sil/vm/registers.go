package vm

import (
	"slices"

	"github.com/swiftrt/swiftrt/sil"
)

// typeRegister returns the register that holds an opened type. Self comes from the last parameter.
func (c *compiler) typeRegister(id string) int {
	if id == dynamicSelf {
		return len(c.fn.source.Blocks[0].Parameters) - 1
	}
	if _, ok := c.registers[id]; !ok {
		c.registers[id] = c.newRegister(Value{})
	}
	return c.registers[id]
}

func (c *compiler) newRegister(initial Value) int {
	c.fn.template = append(c.fn.template, initial)
	return len(c.fn.template) - 1
}

// shared returns the operand whose register the result of an instruction shares.
func (c *compiler) shared(in *sil.Instruction) (value string, ok bool) {
	switch in.Name {
	case "struct":
		n := c.declaration(in.Types[0])
		ok = n.isTransparent() || n.isOpaque() && len(in.Operands) > 0
	case "struct_extract", "struct_element_addr":
		n := c.declaration(in.Operands[0].Type)
		ok = n.isTransparent() || n.isOpaque() && c.staysPart(in.Results[0], map[string]bool{})
	case "tuple_extract":
		ok = c.isSplit(c.fn.definitions[in.Operands[0].Value])
	default:
		ok = in.Name == "begin_access" || slices.Contains(forwarding, in.Name)
	}
	if !ok {
		return "", false
	}
	return in.Operands[0].Value, true
}

// staysPart reports whether a part of an opaque value is only counted, or put together
// again. The compiler does both with strings and collections. The whole value then
// stands for each of its parts, of which only one is ever a reference.
func (c *compiler) staysPart(value string, seen map[string]bool) bool {
	if seen[value] {
		return true
	}
	seen[value] = true
	return !slices.ContainsFunc(c.users[value], func(user *sil.Instruction) bool {
		switch user.Name {
		case "strong_retain", "strong_release", "retain_value", "release_value":
			return false
		case "struct":
			n := c.declaration(user.Types[0])
			return (!n.isOpaque() || n.Keyword == "") && !c.staysPart(user.Results[0], seen)
		case "struct_extract", "struct_element_addr", "load":
			return !c.staysPart(user.Results[0], seen)
		case "br":
			i := slices.IndexFunc(user.Targets[0].Arguments, func(o sil.Operand) bool { return o.Value == value })
			return !c.staysPart(c.sources[user.Targets[0].Label].Parameters[i].Value, seen)
		}
		return true
	})
}

// register returns the register of a value. Blocks are in no useful order, so the
// first mention makes it.
func (c *compiler) register(value string) int {
	if r, ok := c.registers[value]; ok {
		if r < 0 {
			c.fail("%s is defined by itself", value)
		}
		return r
	}
	in := c.fn.definitions[value]
	if in == nil && value != "undef" {
		c.fail("%s is not defined", value)
	}
	c.registers[value] = -1
	c.Descend()
	defer c.Ascend()
	r := len(c.fn.template)
	if in == nil {
		c.newRegister(Value{})
	} else if operand, ok := c.shared(in); ok {
		if r = c.register(operand); in.Name == "tuple_extract" && in.Literal == "1" {
			r++
		}
	} else {
		c.newRegister(Value{})
		switch in.Name { // these need a second, for the cell or for the other half of a pair
		case "alloc_stack":
			c.fn.stackCells = append(c.fn.stackCells, c.newRegister(Value{})-1)
		case "builtin":
			c.newRegister(Value{})
		}
	}
	c.registers[value] = r
	return r
}

func (c *compiler) operand(in *sil.Instruction, i int) int { return c.register(in.Operands[i].Value) }

func (c *compiler) operands(operands []sil.Operand) []int {
	registers := make([]int, len(operands))
	for i, operand := range operands {
		registers[i] = c.register(operand.Value)
	}
	return registers
}

func (c *compiler) result(in *sil.Instruction) int { return c.register(in.Results[0]) }

// origin returns the instruction that made a value, looking through those that pass it on.
func (c *compiler) origin(value string) *sil.Instruction {
	c.register(value) // refuses a cycle
	for {
		in := c.fn.definitions[value]
		if in == nil {
			return &noInstruction
		}
		operand, ok := c.shared(in)
		if !ok {
			return in
		}
		value = operand
	}
}
