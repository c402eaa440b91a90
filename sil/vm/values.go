package vm

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/swiftrt/swiftrt/sil"
)

// valueRules compiles literals, structs, tuples and metatypes.
func valueRules() map[string]rule {
	return map[string]rule{
		"integer_literal": (*compiler).integerLiteral,
		"float_literal":   (*compiler).floatLiteral,
		"string_literal":  func(c *compiler, in *sil.Instruction) operation { return c.fixed(in, Value{P: in.Literal}) },
		"metatype": func(c *compiler, in *sil.Instruction) operation {
			return c.fixed(in, Value{P: c.resolve(in.Types[0]).Arguments[0]})
		},
		"value_metatype":       (*compiler).typeOf,
		"existential_metatype": (*compiler).typeOf,
		"struct":               (*compiler).aggregate,
		"tuple":                (*compiler).aggregate,
		"struct_extract":       (*compiler).extract,
		"tuple_extract":        (*compiler).extract,
		"struct_element_addr":  (*compiler).elementAddress,
		"tuple_element_addr":   (*compiler).elementAddress,
		"drop_deinit": func(c *compiler, in *sil.Instruction) operation {
			return c.unary(in, func(v Value) Value {
				if address, ok := v.P.(*Value); ok {
					*address = Tuple(Load(address).record().fields...)
					return v
				}
				return Tuple(v.record().fields...)
			})
		},
		"unchecked_trivial_bit_cast": (*compiler).bitCast,
		"unchecked_bitwise_cast":     (*compiler).bitCast,
		"builtin":                    (*compiler).builtin,
	}
}

// integerLiteral keeps the low 64 bits in N. A Builtin.IntLiteral that needs more has its value in P.
func (c *compiler) integerLiteral(in *sil.Instruction) operation {
	n, err := strconv.ParseInt(in.Literal, 10, 64)
	if err == nil {
		return c.fixed(in, Value{N: wrap(n, width(in.Types[0].Name))})
	}
	large, ok := new(big.Int), len(in.Literal) < 1000
	if ok {
		_, ok = large.SetString(in.Literal, 10)
	}
	if !ok {
		c.fail("%.40q is not an integer", in.Literal)
	}
	return c.fixed(in, Value{int64(large.Uint64()), large})
}

func (c *compiler) floatLiteral(in *sil.Instruction) operation {
	digits := strings.TrimPrefix(in.Literal, "0x")
	split := max(0, len(digits)-16)
	low, err := strconv.ParseUint(digits[split:], 16, 64)
	if err != nil {
		c.fail("%q is not a float", in.Literal)
	}
	x := math.Float64frombits(low)
	switch width(in.Types[0].Name) {
	case 32:
		x = float64(math.Float32frombits(uint32(low)))
	case 80: // a sign, 15 bits of exponent and 64 of significand
		high, _ := strconv.ParseUint("0"+digits[:split], 16, 16)
		x = math.Ldexp(float64(low), int(high&0x7fff)-16383-63)
		if high&0x8000 != 0 {
			x = -x
		}
	}
	return c.fixed(in, Float(x))
}

func (c *compiler) typeOf(in *sil.Instruction) operation {
	m, static, indirect := c.Machine, c.resolve(in.Operands[0].Type), in.Operands[0].Type.Address
	opens := in.Name == "existential_metatype"
	return c.unary(in, func(v Value) Value {
		if indirect {
			v = *v.Address()
		}
		if static.Kind == ExistentialKind && !opens {
			return Value{P: static}
		}
		_, t := m.Open(v, static)
		return Value{P: t}
	})
}

// deinitOf returns the deinit of a noncopyable struct, or nil.
func (c *compiler) deinitOf(t *sil.Type) *Function {
	if n := c.declaration(t); n.deinit != nil {
		return c.Machine.function(n.deinit, c.resolve(t).Arguments)
	}
	return nil
}

func (c *compiler) aggregate(in *sil.Instruction) operation {
	var deinit *Function
	if in.Name == "struct" {
		deinit = c.deinitOf(in.Types[0])
	}
	operands, result := c.operands(in.Operands), c.result(in)
	if len(operands) == 0 && deinit == nil {
		return nil
	}
	if deinit == nil && !slices.ContainsFunc(operands, func(r int) bool { return !c.constants[r] }) {
		var fields []Value
		for _, operand := range operands {
			fields = append(fields, c.fn.template[operand])
		}
		return c.fixed(in, Tuple(fields...))
	}
	return func(f *frame) {
		r := newRecord(len(operands))
		r.deinit = deinit
		for i, operand := range operands {
			r.fields[i] = f.registers[operand]
		}
		f.registers[result] = Value{P: r}
	}
}

// member returns the index of a field or a case of t, and how many t has.
func (c *compiler) member(t *sil.Type, member sil.Member) (i, n int) {
	owner := c.declaration(t)
	if i = owner.fieldIndex(member.Name); i < 0 {
		owner = c.resolve(t).nominal
		i = owner.fieldIndex(member.Name)
	}
	if i < 0 {
		c.fail("unknown member %s.%s in %s", member.Owner, member.Name, c.fn.source.Demangled)
	}
	return i, len(owner.Fields)
}

// element returns the index of the field that an instruction picks, and how many there are.
func (c *compiler) element(in *sil.Instruction) (i, n int) {
	if len(in.Members) > 0 {
		return c.member(in.Operands[0].Type, in.Members[0])
	}
	i, err := strconv.Atoi(in.Literal)
	if err != nil {
		c.fail("%q is not an index", in.Literal)
	}
	return i, len(in.Operands[0].Type.Arguments)
}

func (c *compiler) extract(in *sil.Instruction) operation {
	i, _ := c.element(in)
	operand, result := c.operand(in, 0), c.result(in)
	return func(f *frame) { f.registers[result] = f.registers[operand].Field(i) }
}

func (c *compiler) elementAddress(in *sil.Instruction) operation {
	i, n := c.element(in)
	deinit := c.deinitOf(in.Operands[0].Type)
	operand, result := c.operand(in, 0), c.result(in)
	return func(f *frame) {
		address := f.registers[operand].Address()
		fresh := deinit != nil && address.record() == nil
		f.registers[result] = Value{P: &Cells(address, n)[i]}
		if fresh {
			address.record().deinit = deinit
		}
	}
}

// bitCast passes on the bits that the machine keeps alike for both types.
func (c *compiler) bitCast(in *sil.Instruction) operation {
	from, to := c.resolve(in.Operands[0].Type), c.resolve(in.Types[0])
	isAddress := func(t *Type) bool {
		if t.IsOptional() {
			t = t.Arguments[0]
		}
		return t.Kind == MetatypeKind || t.Kind == ClassKind || t.Library == "Unmanaged" ||
			t.Library == "ObjectIdentifier" || strings.HasSuffix(t.Library, "Pointer")
	}
	if from != to && (!isAddress(from) || !isAddress(to) && (from.Kind != MetatypeKind || to.Library != "Builtin.Word")) {
		c.fail("unsupported %s from %v to %v", in.Name, from, to)
	}
	return c.unary(in, func(v Value) Value { return v })
}
