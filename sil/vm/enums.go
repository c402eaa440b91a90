package vm

import (
	"slices"

	"github.com/swiftrt/swiftrt/sil"
)

// enumRules compiles the instructions on enums. Optional has a form of its own for each.
func enumRules() map[string]rule {
	return map[string]rule{
		"enum": (*compiler).enum,
		"unchecked_enum_data": func(c *compiler, in *sil.Instruction) operation {
			return c.unary(in, payloadOf(c.isOptional(in.Operands[0].Type)))
		},
		"init_enum_data_addr":           (*compiler).initPayload,
		"inject_enum_addr":              (*compiler).injectCase,
		"unchecked_take_enum_data_addr": (*compiler).payloadAddress,
		"select_enum":                   (*compiler).selectEnum,
		"select_enum_addr":              (*compiler).selectEnum,
		"switch_enum":                   (*compiler).switchEnum,
		"switch_enum_addr":              (*compiler).switchEnum,
	}
}

func (c *compiler) isOptional(t *sil.Type) bool {
	return c.declaration(t) == c.libraryTypes["Optional"]
}

func payloadOf(optional bool) func(Value) Value {
	if optional {
		return Value.Unwrap
	}
	return func(v Value) Value { return v.Field(0) }
}

// Case returns the value of an enum's case that has a payload, which it consumes.
func Case(index int, payload Value) Value { return Value{int64(index), Tuple(payload).P} }

// Payload returns the associated values of an enum of type t, borrowed.
func (v Value) Payload(t *Type) Value {
	payload := v.Field(0)
	if t.Members()[v.N].Indirect {
		return Load(&payload.P.(*Object).Fields[0])
	}
	return payload
}

func (c *compiler) enum(in *sil.Instruction) operation {
	index, _ := c.member(in.Types[0], in.Members[0])
	switch optional := c.isOptional(in.Types[0]); {
	case optional && len(in.Operands) == 0:
		return c.fixed(in, None)
	case optional:
		return c.unary(in, Some)
	case len(in.Operands) == 0:
		return c.fixed(in, Int(index))
	}
	return c.unary(in, func(v Value) Value { return Case(index, v) })
}

// filling, in N, marks an enum whose payload is set and whose case is not.
const filling = -2

func (c *compiler) initPayload(in *sil.Instruction) operation {
	optional := c.isOptional(in.Operands[0].Type)
	return c.unary(in, func(v Value) Value {
		if optional {
			*v.Address() = Value{}
			return v
		}
		*v.Address() = Value{N: filling}
		return Value{P: &Cells(v.Address(), 1)[0]}
	})
}

func (c *compiler) injectCase(in *sil.Instruction) operation {
	index, _ := c.member(in.Operands[0].Type, in.Members[0])
	optional := c.isOptional(in.Operands[0].Type)
	return c.effect(in, func(v Value) {
		switch address := v.Address(); {
		case optional && index == 0:
			*address = None
		case optional:
			*address = Some(Load(address))
		case address.N == filling:
			address.N = int64(index)
		default:
			*address = Int(index)
		}
	})
}

func (c *compiler) payloadAddress(in *sil.Instruction) operation {
	t := c.resolve(in.Operands[0].Type)
	optional := t.IsOptional()
	if optional && !t.Arguments[0].IsOptional() {
		return c.unary(in, func(v Value) Value { return v })
	}
	return c.unary(in, func(v Value) Value {
		address := v.Address()
		if optional && !address.isWrapped() { // the program may store nil through the address
			*address = Value{wrapped, Tuple(Load(address)).P}
		}
		return Value{P: &Cells(address, 1)[0]}
	})
}

// choices returns, for each case of the operand's enum, its place among those that
// an instruction lists. The default comes after them.
func (c *compiler) choices(in *sil.Instruction) (choose func(Value) int) {
	t := in.Operands[0].Type
	var places []int
	for place, member := range in.Members {
		index, n := c.member(t, member)
		if places == nil {
			places = slices.Repeat([]int{len(in.Members)}, n)
		}
		places[index] = place
	}
	optional, indirect := c.isOptional(t), t.Address
	return func(v Value) int {
		if indirect {
			v = *v.Address()
		}
		switch {
		case places == nil:
			return 0
		case !optional:
			return places[v.N]
		case v.IsNone():
			return places[0]
		}
		return places[1]
	}
}

func (c *compiler) selectEnum(in *sil.Instruction) operation {
	choose, operands, result := c.choices(in), c.operands(in.Operands), c.result(in)
	return func(f *frame) { f.registers[result] = f.registers[operands[1+choose(f.registers[operands[0]])]] }
}

func (c *compiler) switchEnum(in *sil.Instruction) operation {
	choose, operand, edges := c.choices(in), c.operand(in, 0), c.edges(in)
	if t := in.Operands[0].Type; c.isOptional(t) && !t.Address && len(in.Members) == 2 {
		ifNone, ifSome := edges[choose(None)], edges[choose(Value{})]
		return func(f *frame) {
			if v := f.registers[operand]; v.IsNone() {
				f.next = ifNone.block
			} else {
				ifSome.take(f, v.Unwrap())
			}
		}
	}
	payload, cases := payloadOf(c.isOptional(in.Operands[0].Type)), len(in.Members)
	return func(f *frame) {
		v := f.registers[operand]
		choice := choose(v)
		if choice < cases && edges[choice].parameter >= 0 {
			v = payload(v)
		}
		edges[choice].take(f, v)
	}
}
